package genai_test

import (
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

var fuzzedKeys = []string{
	"input.value",
	"output.value",
	"gen_ai.input.messages",
	"gen_ai.system_instructions",
	"gen_ai.retrieval.documents",
	"gen_ai.prompt.0.content",
	"gen_ai.completion",
	"llm.input_messages.0.message.contents.0.message_content.image.image.url",
	"llm.invocation_parameters",
	"ai.response.toolCalls",
	"ai.response.providerMetadata",
	"langfuse.observation.usage_details",
	"mlflow.llm.model",
	"mlflow.chat.tokenUsage",
	"mlflow.spanOutputs",
	"content",
}

func FuzzSpan(f *testing.F) {
	for _, test := range requests {
		f.Add(uint8(0), uint8(0), []byte(test[0]), uint16(300))
	}
	for _, test := range responses {
		f.Add(uint8(1), uint8(0), []byte(test[0]), uint16(90))
	}
	for key := range fuzzedKeys {
		f.Add(uint8(key), uint8(key), []byte(`[{"text":"a\ud83d","id":1,"score":2,"input":3}]`), uint16(40))
	}
	f.Fuzz(func(t *testing.T, key, kind uint8, value []byte, limit uint16) {
		kinds := []string{"chat", "execute_tool", "retrieval", ""}
		// Bytes, unlike strings, reach the readers uncleaned.
		span := spanWith(
			t,
			attrs{
				fuzzedKeys[int(key)%len(fuzzedKeys)]: value,
				"gen_ai.operation.name":              kinds[int(kind)%len(kinds)],
				"ai.usage.inputTokens":               1,
			},
		)
		span.Events = []otlp.Event{
			{Name: "gen_ai.tool.message", Attributes: span.Attributes},
			{Name: "gen_ai.choice", Body: span.Attributes.Get("content")},
		}
		facts := genai.Read(span)
		if min(facts.InputTokens, facts.OutputTokens) < -1 || max(facts.InputTokens, facts.OutputTokens) > 1e12 ||
			!utf8.ValidString(facts.Model) {
			t.Errorf("facts %+v", facts)
		}
		for _, content := range []*domain.Content{genai.Input(span), genai.Output(span)} {
			whole := encode(t, content)
			if slices.ContainsFunc(
				gjson.Get(whole, "messages.#.parts|@flatten").Array(),
				func(part gjson.Result) bool { return !part.IsObject() },
			) {
				t.Errorf("a part isn't an object: %s", whole)
			}
			if !utf8.ValidString(genai.Question(content)) || !utf8.ValidString(genai.Answer(content)) {
				t.Errorf("a preview isn't UTF-8: %s", whole)
			}
			encode(t, new(genai.Attachments).Link(content, ""))
			if cut, _ := genai.Cut(content, int(limit)); len(encode(t, cut)) > max(int(limit), len("null")) {
				t.Errorf("%s is over %d bytes", encode(t, cut), limit)
			}
		}
	})
}
