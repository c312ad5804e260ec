package chat

import (
	"strings"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// How far a story looks for other text. The spans have all of it.
const (
	searchedSpans   = 100
	otherTexts      = 40
	otherTextLength = 20_000
)

// lacksASide reports whether the trace's question or its answer wasn't found.
func lacksASide(conversation domain.Conversation) bool {
	hasQuestion := genai.Question(conversation.Input) != "" || len(conversation.Media) > 0
	return !hasQuestion || conversation.Output == nil
}

// findOtherText looks through a trace's spans for text that no convention explains, and gives each text once.
// It also counts the spans that it didn't get to.
func findOtherText(
	conversation domain.Conversation,
	spans []domain.SpanRow,
	load func(spanID string) (domain.Span, error),
) (found []domain.OtherText, notSearched int, err error) {
	seen := map[string]bool{
		strings.TrimSpace(genai.Question(conversation.Input)): true,
		strings.TrimSpace(genai.Answer(conversation.Output)):  true,
	}
	for i, row := range spans {
		if i == searchedSpans {
			return found, len(spans) - i, nil
		}
		span, err := load(row.ID)
		if err != nil {
			return nil, 0, err
		}
		for _, other := range genai.OtherText(span) {
			whole := strings.TrimSpace(other.Text)
			if seen[whole] {
				continue
			}
			if len(found) == otherTexts {
				return found, len(spans) - i, nil
			}
			seen[whole] = true
			other.Text = strings.Clone(domain.Clip(whole, otherTextLength))
			other.Truncated = len(other.Text) < len(whole)
			found = append(found, other)
		}
	}
	return found, 0, nil
}
