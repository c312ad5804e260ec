package imports

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"divergent/internal/importer/records"
	"divergent/views/layout"
)

// What a column can be used as.
const (
	asInput    = "input"
	asOutput   = "output"
	asMessages = "messages"
	asRole     = "role"
	asID       = "id"
	asSession  = "session"
	asTime     = "time"
	asLabel    = "label"
)

var uses = []layout.Option{
	{Value: "", Label: "None"},
	{Value: asInput, Label: "Input"},
	{Value: asOutput, Label: "Output"},
	{Value: asMessages, Label: "Messages"},
	{Value: asRole, Label: "Who said it"},
	{Value: asLabel, Label: "Label"},
	{Value: asID, Label: "Id"},
	{Value: asSession, Label: "Session"},
	{Value: asTime, Label: "Time"},
}

// replaces says which uses other columns must give up once a column is given a use.
var replaces = map[string]string{
	asInput:    asMessages + " " + asRole,
	asMessages: asMessages + " " + asInput,
	asRole:     asRole + " " + asInput + " " + asOutput,
	asID:       asID,
	asSession:  asSession,
	asTime:     asTime,
}

// The encodings are those that spreadsheets save in.
var encodings = []layout.Option{
	{Value: "", Label: "UTF-8"},
	{Value: "windows-1252", Label: "Western (windows-1252)"},
	{Value: "macintosh", Label: "Western (Mac)"},
	{Value: "windows-1250", Label: "Central European"},
	{Value: "windows-1251", Label: "Cyrillic"},
	{Value: "windows-1253", Label: "Greek"},
	{Value: "windows-1254", Label: "Turkish"},
	{Value: "windows-1255", Label: "Hebrew"},
	{Value: "windows-1256", Label: "Arabic"},
	{Value: "shift_jis", Label: "Japanese"},
	{Value: "euc-kr", Label: "Korean"},
	{Value: "gbk", Label: "Chinese (simplified)"},
	{Value: "big5", Label: "Chinese (traditional)"},
	{Value: "utf-16le", Label: "UTF-16"},
}

const firstRowIsRecord = "record"

var firstRows = []layout.Option{
	{Value: "", Label: "Names the columns"},
	{Value: firstRowIsRecord, Label: "Is a record"},
}

var givers = []layout.Option{{Value: "person", Label: "A person"}, {Value: "machine", Label: "A machine"}}

var dateOrders = []layout.Option{
	{Value: "", Label: "As the other dates suggest"},
	{Value: string(records.DayFirst), Label: "Day first (dmy)"},
	{Value: string(records.MonthFirst), Label: "Month first (mdy)"},
}

// zones are the viewer's, as in a sheet that people filled in, and UTC, as in most logs.
func zones(viewers *time.Location) []layout.Option {
	return []layout.Option{{Value: "", Label: viewers.String()}, {Value: time.UTC.String(), Label: "UTC"}}
}

// useOf says what a mapping makes of a column and, if that is a label, which.
func useOf(mapping records.Mapping, column string) (use string, label records.Label) {
	for _, label := range mapping.Labels {
		if label.Field == column {
			return asLabel, label
		}
	}
	switch {
	case slices.Contains(mapping.Input, column):
		use = asInput
	case slices.Contains(mapping.Output, column):
		use = asOutput
	case column == mapping.Messages:
		use = asMessages
	case column == mapping.Role:
		use = asRole
	case column == mapping.ID:
		use = asID
	case column == mapping.Session:
		use = asSession
	case column == mapping.Time:
		use = asTime
	}
	return use, label
}

// inForm escapes a column's name, since a browser would change the line breaks that a heading may have.
func inForm(column string) string { return url.QueryEscape(column) }

func fromForm(value string) string {
	column, _ := url.QueryUnescape(value) // what isn't escaped names no column
	return column
}

func columnOptions(fields []records.Field, none string) []layout.Option {
	options := []layout.Option{{Label: none}}
	for _, field := range fields {
		options = append(options, layout.Option{Value: inForm(field.Name), Label: field.Name})
	}
	return options
}

// IsFormFor reports whether a form was made for a file with just these columns.
func IsFormFor(form url.Values, fields []records.Field) bool {
	isSame := func(value string, field records.Field) bool { return fromForm(value) == field.Name }
	return slices.EqualFunc(form["column"], fields, isSame)
}

// MappingIn reads the form of columns. It has one use for each column, and a set of label fields for each label.
func MappingIn(form url.Values, viewers *time.Location) records.Mapping {
	nth := func(name string, n int) string {
		if n >= len(form[name]) {
			return ""
		}
		return strings.TrimSpace(form[name][n])
	}
	mapping := records.Mapping{
		IsComplete: form.Has("column"),
		DateOrder:  records.DateOrder(form.Get("dates")),
		Encoding:   form.Get("encoding"),
		Zone:       viewers,

		LabelsFor:   strings.TrimSpace(form.Get("labels_for")),
		HasNoHeader: form.Get("first_row") == firstRowIsRecord,
	}
	if form.Get("zone") == time.UTC.String() {
		mapping.Zone = time.UTC
	}
	for _, value := range form["filter"] {
		mapping.Attrs = append(mapping.Attrs, fromForm(value))
	}
	for i, value := range form["column"] {
		column := fromForm(value)
		switch nth("use", i) {
		case asInput:
			mapping.Input = append(mapping.Input, column)
		case asOutput:
			mapping.Output = append(mapping.Output, column)
		case asMessages:
			mapping.Messages = column
		case asRole:
			mapping.Role = column
		case asID:
			mapping.ID = column
		case asSession:
			mapping.Session = column
		case asTime:
			mapping.Time = column
		case asLabel:
			n := len(mapping.Labels)
			mapping.Labels = append(mapping.Labels, records.Label{
				Field:        column,
				Name:         nth("label_name", n),
				NameField:    fromForm(nth("label_name_column", n)),
				IsJudge:      nth("label_giver", n) == "machine",
				Author:       nth("label_author", n),
				AuthorField:  fromForm(nth("label_author_column", n)),
				CommentField: fromForm(nth("label_comment_column", n)),
				TimeField:    fromForm(nth("label_time_column", n)),
			})
		}
	}
	return mapping
}
