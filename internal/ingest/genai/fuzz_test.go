package genai_test

import (
	"fmt"
	"maps"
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
	"gcp.vertex.agent.llm_request",
	"gcp.vertex.agent.llm_response",
	"gcp.vertex.agent.tool_response",
	"genkit:input",
	"genkit:output",
	"pydantic_ai.all_messages",
	"all_messages_events",
	"events",
	"final_result",
	"model_request_parameters",
	"lk.chat_ctx",
	"lk.response.function_calls",
	"input",
	"output",
	"tools",
	"transcript",
	"new_context",
	"tool_input",
	"gen_ai.prompt",
	"db.vector.query.response.documents",
	"crew_tasks",
	"mastra.agent_run.output",
	"gen_ai.output.messages",
	"traceloop.entity.input",
	"traceloop.entity.output",
	"unknown",
}

// fuzzedScopes are those that change how a span is read.
var fuzzedScopes = []string{"", "pipecat", "org.springframework.boot", "@traceloop/instrumentation-llamaindex"}

// fuzzedCompany are attributes that send a span to another reader.
var fuzzedCompany = []attrs{
	{},
	{"genkit:metadata:subtype": "flow", "genkit:name": "generate"},
	{"genkit:metadata:subtype": "model"},
	{"span.type": "llm_request"},
	{"task_key": "k"},
	{"mastra.span.type": "agent_run"},
	{"gen_ai.completion.0.function_call.name": "find"},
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
	for _, test := range frameworkSpans {
		for key, value := range test.attributes {
			if at := slices.Index(fuzzedKeys, key); at >= 0 {
				f.Add(uint8(at), uint8(at), fmt.Append(nil, value), uint16(200))
			}
		}
	}
	f.Fuzz(func(t *testing.T, key, variant uint8, value []byte, limit uint16) {
		kinds := []string{"chat", "execute_tool", "retrieval", "invoke_agent", ""}
		// The three lists' lengths share no factor, so that variant reaches every mix of them.
		attributes := maps.Clone(fuzzedCompany[int(variant)%len(fuzzedCompany)])
		attributes["gen_ai.operation.name"] = kinds[int(variant)%len(kinds)]
		attributes["ai.usage.inputTokens"] = 1
		// Bytes, unlike strings, reach the readers uncleaned.
		attributes[fuzzedKeys[int(key)%len(fuzzedKeys)]] = value
		span := spanWith(t, attributes)
		span.Name = "retriever.retrieve"
		span.Source = &otlp.Source{ScopeName: fuzzedScopes[int(variant)%len(fuzzedScopes)]}
		span.Events = []otlp.Event{
			{Name: "gen_ai.tool.message", Attributes: span.Attributes},
			{Name: "gen_ai.choice", Body: span.Attributes.Get("content")},
			{Name: "assistant_response", Attributes: otlp.Attributes{{Key: "response", Value: valueOf(t, value)}}},
		}
		for _, other := range genai.OtherText(shown(t, attrs{"unknown": string(value)})) {
			if other.Text == "" || !utf8.ValidString(other.Text) {
				t.Errorf("other text %q", other.Text)
			}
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
