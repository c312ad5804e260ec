// Package filters holds the fields and chips that choose traces, wherever a screen asks for some.
package filters

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/importer"
	"divergent/views/layout"
)

// Field is a filter that takes text. Its suggestions are the datalist "suggest-" + source.
type Field struct {
	Name, Label, Source, Example string
}

var filterFields = []Field{
	{"name", "Trace name", "name", ""},
	{"environment", "Environment", "environment", ""},
	{"model", "Model", "model", ""},
	{"service", "Service", "service", ""},
	{"version", "Version", "version", ""},
	{"session", "Session", "session", ""},
	{"user", "User", "user", ""},
	{"min_duration", "Took at least", "duration", "2s"},
	{"min_tokens", "Tokens at least", "tokens", "10k"},
	{"scored_by", "Scored by", "author", "me, or a name"},
	{"unscored_by", "Not scored by", "author", "me, or a name"},
	{"mode", "Failure mode", "mode", ""},
	{"since", "Since", "time", "7d, 14:30 or 2027-01-31"},
	{"until", "Until", "time", "7d, 14:30 or 2027-01-31"},
	{"started_since", "Started since", "time", "7d, 14:30 or 2027-01-31"},
	{"started_until", "Started until", "time", "7d, 14:30 or 2027-01-31"},
}

const scoreLabel = "Score"

// repeatedFields can be given several times, so each has one more input than values.
var repeatedFields = []Field{
	{"tag", "Tag", "tag", ""},
	{"attr", "Attribute", "attr", "tenant=acme"},
	{"score", scoreLabel, "score", "helpfulness>=4"},
}

// Shown is a query's parameters as the viewer reads them, with times in their zone.
func Shown(ctx context.Context, query any) url.Values {
	values := domain.EncodeQuery(query)
	for _, prefix := range []string{"", "started_"} {
		since, until := ShowTimes(values.Get(prefix+"since"), values.Get(prefix+"until"), layout.ViewerOf(ctx).Zone)
		for name, shown := range map[string]string{prefix + "since": since, prefix + "until": until} {
			if shown != "" {
				values.Set(name, shown)
			}
		}
	}
	return values
}

// Chip is a filter in force, with the filter that is left without it.
type Chip struct {
	Label, Value string
	Without      domain.Filter
}

// labelSaysAll lists the filters whose chips show no value.
var labelSaysAll = []string{"q_in", "errors", "disputed", "not_in_queue"}

// Chips lists a filter's parts. queueName, if known, stands for the queue's id.
func Chips(ctx context.Context, filter domain.Filter, queueName string) (all []Chip) {
	shown := Shown(ctx, filter)
	fields := slices.Concat([]Field{{Name: "q", Label: "Has the words"}}, filterFields, repeatedFields, []Field{
		{Name: "q_in", Label: "Searches only the question and answer"},
		{Name: "score_by", Label: "That score is by"},
		{Name: "mode_by", Label: "That mode is by"},
		{Name: "queue", Label: "In queue"},
		{Name: "not_in_queue", Label: "Leaves out a queue"},
		{Name: "errors", Label: "With errors"},
		{Name: "disputed", Label: "Disputed"},
	})
	for _, field := range fields {
		for i, value := range shown[field.Name] {
			rest := domain.EncodeQuery(filter)
			rest[field.Name] = slices.Delete(rest[field.Name], i, i+1)
			if slices.Contains(labelSaysAll, field.Name) {
				value = ""
			} else if field.Name == "queue" && queueName != "" {
				value = queueName
			}
			chip := Chip{field.Label, value, domain.DecodeFilter(rest)}
			if file, isImport := strings.CutPrefix(value, importer.MarkKey+"="); isImport && field.Name == "attr" {
				chip.Label = "Imported from"
				chip.Value = file
			}
			all = append(all, chip)
		}
	}
	return all
}

// InWords writes a filter's parts on one line.
func InWords(ctx context.Context, filter domain.Filter) string {
	var parts []string
	for _, chip := range Chips(ctx, filter, "") {
		parts = append(parts, chip.inWords())
	}
	return strings.Join(parts, "; ")
}

func (c Chip) inWords() string {
	test, err := domain.ParseScoreTest(c.Value)
	if c.Label == scoreLabel && err == nil && test.Op == domain.OpType {
		return "Has a score for " + test.Name
	}
	return strings.TrimSpace(c.Label + " " + c.Value)
}

func scoreExamples(name domain.ScoreName) (tests []string) {
	values := name.Values
	if name.Criterion != nil && len(name.Criterion.Choices()) > 0 {
		values = name.Criterion.Choices()
	}
	if name.DataType == domain.Numeric && len(values) > 0 {
		middle := values[len(values)/2].String()
		return []string{name.Name + ">=" + middle, name.Name + "<" + middle}
	}
	for _, value := range values {
		if value.Type == domain.Boolean {
			tests = append(tests, name.Name+"=="+layout.ValueLabel(value))
		} else {
			tests = append(tests, domain.ScoreTest{Name: name.Name, Op: "==", Value: value}.String())
		}
	}
	return tests
}
