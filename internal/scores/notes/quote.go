package notes

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// checkQuote refuses a note whose quote isn't in its span or, for a note on the trace, in the trace's own text.
func checkQuote(tx *store.Tx, trace *traces.Row, note domain.Note) error {
	quote := note.Quote
	if err := quote.Check(); quote == nil || err != nil {
		return err
	}
	input, output, whose := trace.Input.Span, trace.Output.Span, "trace's own"
	if note.SpanID != nil {
		span := rollup.ParseID(*note.SpanID)
		input, output, whose = span, span, "span's"
	}
	wanted := asShown(quote.Prefix + quote.Exact + quote.Suffix)
	spans := traces.SpansOf(tx, trace)
	// A caller may have read the content with its media as links, as the dashboard does, or inline.
	for _, form := range []domain.ContentQuery{{Media: domain.MediaLinked}, {}} {
		conversation := spans.Conversation(input, output, form)
		content := conversation.Input
		if quote.Side == domain.SideOutput {
			content = conversation.Output
		}
		if contentHolds(content, wanted) {
			return nil
		}
	}
	return domain.Invalid("quote", "is not in the %s %s: prefix, exact and suffix must follow one another in one text, "+
		"as it was sent", whose, quote.Side)
}

// asShown is text as a browser has it, which is without NUL.
func asShown(text string) string { return strings.ReplaceAll(text, "\x00", "\ufffd") }

func contentHolds(content *domain.Content, wanted string) bool {
	// The API rewrites JSON's spaces and escapes, and what was quoted is what it gave.
	encoded, err := json.Marshal(content, domain.JSONOutput)
	if err != nil {
		return false
	}
	sent := gjson.ParseBytes(encoded)
	if valueHolds(sent.Get("value"), wanted) || valueHolds(sent.Get("tools"), wanted) {
		return true
	}
	for _, message := range sent.Get("messages").ForEach {
		for _, part := range message.Get("parts").ForEach {
			if partHolds(part, wanted) {
				return true
			}
		}
	}
	return false
}

func partHolds(part gjson.Result, wanted string) bool {
	switch part.Get("type").Str {
	case domain.PartText, domain.PartReasoning, domain.PartToolCall, domain.PartToolResponse:
		for field, value := range part.ForEach {
			if field.Str != "type" && valueHolds(value, wanted) {
				return true
			}
		}
		return false
	default: // which is shown whole, as JSON
		return valueHolds(part, wanted)
	}
}

// valueHolds looks in a value's JSON, and in each string inside it, where more JSON may be wrapped.
func valueHolds(value gjson.Result, wanted string) bool {
	if value.Type == gjson.String {
		return stringHolds(value.Str, wanted, wrappingsAtMost)
	}
	return jsonHolds(value.Raw, wanted, wrappingsAtMost)
}

// wrappingsAtMost is how many times over a string is read as JSON.
const wrappingsAtMost = 3

func stringHolds(text, wanted string, wrappings int) bool {
	if strings.Contains(asShown(text), wanted) {
		return true
	}
	// Without an escape, the strings inside it are there just as they read.
	return wrappings > 0 && strings.Contains(text, `\`) && jsonHolds(text, wanted, wrappings-1)
}

func jsonHolds(raw, wanted string, wrappings int) bool {
	if strings.Contains(raw, wanted) {
		return true
	}
	decoder := jsontext.NewDecoder(strings.NewReader(raw), domain.JSONOutput)
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if token.Kind() == '"' && stringHolds(token.String(), wanted, wrappings) {
			return true
		}
	}
}
