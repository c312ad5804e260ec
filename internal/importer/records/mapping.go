package records

import (
	"slices"
	"strings"
	"time"
)

// Mapping says which field of a record holds what. A field inside an object is named like info.task.user_id.
type Mapping struct {
	// The content: Input and Output, or Messages. Several fields are shown together, each under its name.
	// With none, the file holds only labels, for records that were imported earlier with the same ID.
	Input, Output []string
	Messages      string
	Role          string // where each record is one message: who said it. Messages is then its text.

	ID, Session, Time string
	Attrs             []string // values to filter by
	Labels            []Label

	// DateOrder says how to read 01/02/2026 where the file leaves it open.
	DateOrder DateOrder

	// Zone is that of the times that don't give their own. Nil is UTC.
	Zone *time.Location

	// Encoding is the text's, like windows-1252, if that isn't UTF-8 and it has no byte-order mark.
	Encoding string

	// HasNoHeader says that a table's first row is a record. Its fields are then "column 1", "column 2" and so on.
	HasNoHeader bool

	// IsLabelsOnly says that no content is to be guessed.
	IsLabelsOnly bool

	// LabelsFor names the imported file whose records a file of labels is about. Any will do if it is empty.
	LabelsFor string

	// IsComplete says that what is left empty is meant to be, and mustn't be guessed.
	IsComplete bool
}

// HasContent reports whether records become traces, and don't only label those that are there.
func (m Mapping) HasContent() bool { return m.Messages != "" || len(m.Input)+len(m.Output) > 0 }

// OfFile keeps only what says how the file was saved, and so leaves every field to be guessed.
func (m Mapping) OfFile() Mapping {
	return Mapping{Encoding: m.Encoding, Zone: m.Zone, HasNoHeader: m.HasNoHeader}
}

// Fields lists every field that the mapping names.
func (m Mapping) Fields() []string {
	names := slices.Concat(m.Input, m.Output, []string{m.Messages, m.Role, m.ID, m.Session, m.Time}, m.Attrs)
	for _, label := range m.Labels {
		names = append(names, label.Field, label.NameField, label.AuthorField, label.CommentField, label.TimeField)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// Within leaves out what names a field that a file doesn't have, for a mapping that is shared by several.
func (m Mapping) Within(layout Layout) Mapping {
	lacks := func(name string) bool { return !layout.Has(name) }
	for _, names := range []*[]string{&m.Input, &m.Output, &m.Attrs} {
		*names = slices.DeleteFunc(slices.Clone(*names), lacks)
	}
	for _, name := range []*string{&m.Messages, &m.Role, &m.ID, &m.Session, &m.Time} {
		if lacks(*name) {
			*name = ""
		}
	}
	m.Labels = slices.DeleteFunc(slices.Clone(m.Labels), func(label Label) bool { return lacks(label.Field) })
	return m
}

// Label is a field that holds a score.
type Label struct {
	Name      string // any text; the field's name by default
	NameField string // in place of Name, where each record says what its score is of
	Field     string

	IsJudge     bool   // a machine's score, and not a person's
	Author      string // whose it is; the field's name by default
	AuthorField string // in place of Author, where each record says whose it is

	CommentField, TimeField string // optional
}

// DateOrder is the order of a date's numbers when the year is last.
type DateOrder string

// The orders of a date.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// Layout is what a file's first records show.
type Layout struct {
	Fields  []Field
	Mapping Mapping // complete
}

// Has reports whether a name is that of a field, or of something inside one.
func (l Layout) Has(name string) bool {
	return slices.ContainsFunc(l.Fields, func(field Field) bool { return isWithin(name, field.Name) })
}

// Unused lists the outermost fields of which the mapping takes nothing.
func (l Layout) Unused() (names []string) {
	used := l.Mapping.Fields()
	for _, field := range l.Fields {
		isTouched := func(name string) bool { return isWithin(name, field.Name) || isWithin(field.Name, name) }
		if !slices.ContainsFunc(used, isTouched) && !slices.ContainsFunc(names, isTouched) {
			names = append(names, field.Name)
		}
	}
	return names
}

func isWithin(inner, outer string) bool { return strings.HasPrefix(fold(inner)+".", fold(outer)+".") }

// Field is a column of a table, or a field of JSON records.
type Field struct {
	Name     string
	Examples []string // its first few distinct values, cut short
	IsShort  bool     // whether all its first values are short enough for a label or an attribute
}
