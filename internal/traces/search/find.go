package search

import (
	"slices"
	"strings"

	"divergent/internal/ingest/genai"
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
	if strings.Contains(Fold(genai.Readable(text)), folded) {
		return true
	}
	plain, hasEscapes := unescaped(text)
	return hasEscapes && strings.Contains(Fold(plain), folded)
}
