// Package filters holds the fields and chips that choose traces, wherever a screen asks for some.
package filters

import (
	"context"
	"net/url"

	"divergent/internal/domain"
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

// repeatedFields can be given several times, so each has one more input than values.
var repeatedFields = []Field{
	{"tag", "Tag", "tag", ""},
	{"attr", "Attribute", "attr", "tenant=acme"},
	{"score", "Score", "score", "helpfulness>=4"},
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
