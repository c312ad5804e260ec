package genai_test

import (
	"strings"
	"testing"
	"unicode"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

func searchedWords(span *otlp.Span) map[string]bool {
	words := map[string]bool{}
	genai.EachText(span, func(where domain.MatchPlace, text string) bool {
		for _, word := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
			words[string(where)+" "+word] = true
		}
		return true
	})
	return words
}

// A span that has dropped attributes is never read the quick way, so the two ways can be compared.
func TestTheQuickReadingOfStandardSpansMissesNoWord(t *testing.T) {
	// These are keys that the full reading makes up for a retrieved document.
	madeUp := map[string]bool{"output content": true, "output id": true, "output score": true, "output metadata": true}
	compared := 0
	for _, capture := range captures.All(t) {
		for _, span := range capturedSpans(t, capture) {
			quick := searchedWords(span)
			span.DroppedAttributes++
			for word := range searchedWords(span) {
				compared++
				if !quick[word] && !madeUp[word] {
					t.Errorf("%s, %s: missed %q", capture.Name, span.Name, word)
				}
			}
		}
	}
	testkit.Equal(t, "many words were compared", compared > 1000, true)
}

func TestASystemPromptIsNotSearchedInAnyForm(t *testing.T) {
	const system, asked = "penguins", "parcel"
	request := `{"messages":[{"role":"system","content":"penguins"},{"role":"user","content":"parcel"}]}`
	for name, attributes := range map[string]attrs{
		"messages":  {"gen_ai.input.messages": testkit.Messages("system", system, "user", asked)},
		"cut short": {"gen_ai.input.messages": strings.TrimRight(testkit.Messages("developer", system, "user", asked), `"}]`)},
		"apart":     {"gen_ai.system_instructions": system, "gen_ai.input.messages": testkit.Messages("user", asked)},
		"request":   {"input.value": request},
		"langfuse":  {"langfuse.observation.input": request},
		"numbered": {
			"llm.input_messages.0.message.content": system, "llm.input_messages.0.message.role": "system",
			"llm.input_messages.1.message.content": asked, "input.value": request,
		},
	} {
		words := searchedWords(spanWith(t, attributes))
		testkit.Equal(t, name, []bool{words["input "+system], words["input "+asked]}, []bool{false, true})
	}
}

func FuzzEachText(f *testing.F) {
	f.Add(`[{"role":"user","parts":[{"type":"text","content":"a \"b\\"},{"x":[1,{"y":null}]}]}]`)
	f.Add(`[{"role":"user","parts":[{"":`)
	f.Add(`[,,{"a"`)
	f.Fuzz(func(t *testing.T, value string) {
		for _, key := range []string{"gen_ai.input.messages", "output.value", "gen_ai.tool.call.result"} {
			size := 0
			genai.EachText(spanWith(t, attrs{key: value}), func(_ domain.MatchPlace, text string) bool {
				size += len(text)
				return true
			})
			if size > 20*len(value)+100 {
				t.Fatalf("%d bytes in %s gave %d of text", len(value), key, size)
			}
		}
	})
}
