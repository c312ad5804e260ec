package search

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/ingest/otlp"
)

// SpanHolds reports whether a span's own text has folded in it.
func SpanHolds(span *otlp.Span, folded string) bool {
	return holds(span.Name, folded) || holds(span.StatusMessage, folded) || attributesHold(span.Attributes, folded) ||
		slices.ContainsFunc(span.Events, func(event otlp.Event) bool { return eventHolds(event, folded) })
}

func eventHolds(event otlp.Event, folded string) bool {
	return holds(event.Name, folded) || attributesHold(event.Attributes, folded) || holds(event.Body.Text(), folded)
}

func attributesHold(attributes otlp.Attributes, folded string) bool {
	return slices.ContainsFunc(attributes, func(attribute otlp.Attribute) bool {
		return holds(attribute.Key, folded) || holds(attribute.Value.Text(), folded)
	})
}

func holds(text, folded string) bool {
	if strings.Contains(Fold(text), folded) {
		return true
	}
	if !strings.Contains(text, `\`) {
		return false
	}
	// Inside JSON, quotes are escaped, and Python escapes all but ASCII.
	for decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '"' && strings.Contains(Fold(token.String()), folded) {
			return true
		}
	}
}
