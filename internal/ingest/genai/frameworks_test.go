package genai_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

var (
	askedHi    = chat(hello)
	answersYes = chat(turn("assistant", says("Yes")))
)

// frameworkSpans are forms that the captures don't have. A side that is left out must be absent.
var frameworkSpans = map[string]struct {
	scope         string
	attributes    attrs
	kind          domain.SpanKind
	input, output string
}{
	"ADK in Python": {
		attributes: attrs{
			"gcp.vertex.agent.llm_request": `{"config":{"system_instruction":"Be brief."},
				"contents":[{"parts":[{"text":"Hi"}],"role":"user"}]}`,
			"gcp.vertex.agent.llm_response": `{"model_version":"g","content":{"parts":[{"text":"Yes"}],"role":"model"},
				"finish_reason":"STOP"}`,
		},
		kind: domain.KindGeneration, input: chat(system, hello), output: answersYes,
	},
	"ADK with content off": {
		attributes: attrs{"gcp.vertex.agent.llm_request": `{}`, "gcp.vertex.agent.llm_response": `{}`},
		kind:       domain.KindGeneration,
	},
	"an app's content that has parts": {
		attributes: attrs{"output.value": `{"content":{"role":"user","parts":["bolt"]},"stock":0}`},
		output:     `{"value":{"content":{"role":"user","parts":["bolt"]},"stock":0}}`,
	},
	"Genkit's media and reasoning": {
		attributes: attrs{
			"genkit:metadata:subtype": "model",
			"genkit:input": `{"messages":[{"role":"user","content":[{"text":"Hi","metadata":{}},
				{"media":{"url":"data:image/png;base64,AAAA"}}]}]}`,
			"genkit:output": `{"message":{"role":"model","content":[{"reasoning":"Hm"},{"text":"Yes"}]}}`,
		},
		kind: domain.KindGeneration,
		input: chat(turn("user", says("Hi"),
			`{"type":"blob","modality":"image","mime_type":"image/png","content":"AAAA"}`)),
		output: chat(turn("assistant", `{"type":"reasoning","content":"Hm"}`, says("Yes"))),
	},
	"a Mastra result with more than a message": {
		attributes: attrs{"mastra.span.type": "agent_run", "mastra.agent_run.output": `{"text":"Yes","tripwire":true}`},
		output:     `{"value":{"text":"Yes","tripwire":true}}`,
	},
	"LiteLLM's text beside its calls": {
		attributes: attrs{
			"llm.request.type":                       "acompletion",
			"gen_ai.output.messages":                 `[` + turn("assistant", says("Yes")) + `]`,
			"gen_ai.completion.0.function_call.name": "a",
			"gen_ai.completion.1.function_call.name": "b",
		},
		kind: domain.KindGeneration,
		output: chat(
			turn("assistant", says("Yes"), `{"type":"tool_call","name":"a"}`, `{"type":"tool_call","name":"b"}`),
		),
	},
	"a pydantic-ai run that was retried and streamed": {
		attributes: attrs{"pydantic_ai.all_messages": `[` + join([]string{
			hello, turn("assistant", says("No")), turn("user", says("Bad. Fix the errors and try again.")),
			turn("assistant", says("Yes")),
		}) + `]`},
		kind: domain.KindAgent, input: askedHi, output: answersYes,
	},
	"a pydantic-ai run that failed": {
		attributes: attrs{"pydantic_ai.all_messages": `[` + hello + `,` + turn("assistant", says("Wait"), call) + `]`},
		kind:       domain.KindAgent, input: askedHi,
	},
	"pydantic-ai's files": {
		attributes: attrs{"gen_ai.input.messages": `[{"role":"user","parts":[{"type":"image-url","url":"https://a.test/b"},
			{"type":"binary","media_type":"audio/wav","content":"AAAA"}]}]`},
		input: chat(turn("user", `{"type":"uri","modality":"image","uri":"https://a.test/b"}`,
			`{"type":"blob","modality":"audio","mime_type":"audio/wav","content":"AAAA"}`)),
	},
	"pydantic-ai's events with content off": {
		attributes: attrs{
			"gen_ai.operation.name": "chat",
			"events": `[{"role":"user","gen_ai.message.index":0,"event.name":"gen_ai.user.message"},
				{"index":0,"message":{"role":"assistant"},"event.name":"gen_ai.choice"}]`,
		},
		kind: domain.KindGeneration,
	},
	"LiveKit's older names": {
		attributes: attrs{
			"lk.chat_ctx":                `{"items":[{"type":"agent_handoff"},{"type":"message","role":"user","content":["Hi"]}]}`,
			"lk.response.function_calls": `[{"id":"i1","call_id":"c1","name":"find","arguments":"{\"n\":9007199254740993}"}]`,
		},
		input: askedHi, output: chat(turn("assistant", call)),
	},
	"LiveKit's older tool": {
		attributes: attrs{
			"lk.function_tool.name":      "f",
			"lk.function_tool.arguments": `{"n":1}`,
			"lk.function_tool.output":    "ok",
		},
		kind:   domain.KindTool,
		input:  `{"value":{"n":1}}`,
		output: `{"value":"ok"}`,
	},
	"Pipecat hears a user": {scope: "pipecat", attributes: attrs{"transcript": "Hi"}, input: askedHi},
	"Pipecat hears itself": {
		scope: "pipecat", attributes: attrs{"transcript": "Yes", "transcript.is_input": false}, output: answersYes,
	},
	"Pipecat's names on another app's span": {attributes: attrs{"input": "a.csv", "output": "b.csv", "text": "c"}},
	"Claude Code's detailed model call": {
		attributes: attrs{
			"span.type":             "llm_request",
			"user_system_prompt":    "Be brief.",
			"new_context":           "[TOOL RESULT: c1]\nok\n\n---\n\n[USER]\nHi",
			"response.model_output": "Yes",
		},
		kind:   domain.KindGeneration,
		input:  chat(system, turn("tool", `{"type":"tool_call_response","id":"c1","response":"ok"}`), hello),
		output: answersYes,
	},
	"Claude Code's detailed tool": {
		attributes: attrs{
			"span.type":   "tool",
			"tool_input":  "[TOOL INPUT: f]\n{\"n\":1}",
			"new_context": "[TOOL RESULT: f]\nok",
		},
		kind:   domain.KindTool,
		input:  `{"value":{"n":1}}`,
		output: `{"value":"ok"}`,
	},
	"Claude Code with content off": {
		attributes: attrs{"span.type": "interaction", "user_prompt": "<REDACTED>"}, kind: domain.KindAgent,
	},
	"Spring AI escapes nothing": {
		scope:      "org.springframework.boot",
		attributes: attrs{"gen_ai.prompt": "[\"Be\nbrief.\", \"Say \"yes\"\"]", "gen_ai.completion": `["Yes"]`},
		input:      chat(turn("prompt", says("Be\nbrief.")), turn("prompt", says(`Say "yes"`))), output: answersYes,
	},
	"a CrewAI task, as Langfuse copied it": {
		attributes: attrs{
			"task_key": "b465", "langfuse.observation.input": `{"agent":"role='Writer'"}`,
			"output.value": `{"description":"Hi","raw":"Yes"}`,
		},
		input: askedHi, output: answersYes,
	},
	"a CrewAI crew's own inputs": {
		attributes: attrs{
			"crew_tasks": `[{"description":"Hi"}]`, "input.value": `{"topic":"tides"}`, "crew_output": "Yes",
		},
		input: `{"value":{"topic":"tides"}}`, output: answersYes,
	},

	"messages encoded twice": {attributes: attrs{"gen_ai.input.messages": strconv.Quote(hiAsJSON)}, input: askedHi},
	"messages encoded three times": {
		attributes: attrs{"langfuse.observation.input": strconv.Quote(strconv.Quote(hiAsJSON))}, input: askedHi,
	},
	"messages encoded inside a request": {
		attributes: attrs{"input.value": `{"messages":` + strconv.Quote(hiAsJSON) + `}`}, input: askedHi,
	},
	"each message encoded": {
		attributes: attrs{"gen_ai.input.messages": []any{system, hello}},
		input:      chat(system, hello),
	},
	"a tool's arguments encoded twice": {
		attributes: attrs{
			"gen_ai.tool.call.arguments": `"{\"n\":9007199254740993}"`, "gen_ai.tool.call.result": `"[1"`,
		},
		kind: domain.KindTool, input: `{"value":{"n":9007199254740993}}`, output: `{"value":"[1"}`,
	},
	"a user's quotes": {
		attributes: attrs{"input.value": `"Hi"`, "output.value": `"Yes" or "no"`},
		input:      `{"value":"\"Hi\""}`, output: `{"value":"\"Yes\" or \"no\""}`,
	},
	"JSON that a user typed": {
		attributes: attrs{"gen_ai.input.messages": `{"prompt":"{\"text\":\"Hi\"}"}`},
		input:      chat(turn("user", says(`{"text":"Hi"}`))),
	},
}

func TestFrameworks(t *testing.T) {
	for name, test := range frameworkSpans {
		t.Run(name, func(t *testing.T) {
			span := spanWith(t, test.attributes)
			span.Source = &otlp.Source{ScopeName: test.scope}
			if kind := genai.Read(span).Kind; kind != cmp.Or(test.kind, domain.KindSpan) {
				t.Errorf("the kind is %s", kind)
			}
			wantJSON(t, genai.Input(span), cmp.Or(test.input, "null"))
			wantJSON(t, genai.Output(span), cmp.Or(test.output, "null"))
		})
	}
}

func TestFrameworksTokens(t *testing.T) {
	for name, test := range map[string]struct {
		attributes    attrs
		input, output int64
	}{
		"ADK's thoughts and tool prompts": {attrs{
			"gen_ai.usage.input_tokens": 10, "gen_ai.usage.output_tokens": 3,
			"gcp.vertex.agent.llm_response": `{"usage_metadata":{"prompt_token_count":10,"candidates_token_count":3,
				"thoughts_token_count":2,"tool_use_prompt_token_count":7,"total_token_count":22}}`,
		}, 17, 5},
		"ADK over a model whose output includes its thoughts": {attrs{
			"gcp.vertex.agent.llm_response": `{"usageMetadata":{"promptTokenCount":10,"candidatesTokenCount":5,
				"thoughtsTokenCount":2,"totalTokenCount":15}}`,
		}, 10, 5},
		"Genkit's thoughts": {attrs{
			"genkit:metadata:subtype": "model",
			"genkit:output":           `{"usage":{"inputTokens":10,"outputTokens":3,"thoughtsTokens":2,"totalTokens":15}}`,
		}, 10, 5},
		"Claude Code's own counts": {attrs{
			"span.type": "llm_request", "input_tokens": 1, "cache_read_tokens": 20, "cache_creation_tokens": 300,
			"output_tokens": 4,
		}, 321, 4},
		"those names on another app's span": {attrs{"span.type": "web", "input_tokens": 1}, -1, -1},
	} {
		if facts := genai.Read(spanWith(t, test.attributes)); facts.InputTokens != test.input ||
			facts.OutputTokens != test.output {
			t.Errorf("%s: %d in and %d out", name, facts.InputTokens, facts.OutputTokens)
		}
	}
}

func TestAToolThatSaysItFailedIsAnError(t *testing.T) {
	for _, attributes := range []attrs{
		{"lk.function_tool.name": "find", "lk.function_tool.is_error": true},
		{"tool.function_name": "find", "tool.result_status": "error"},
	} {
		if facts := genai.Read(spanWith(t, attributes)); facts.Status != domain.StatusError {
			t.Errorf("%v has the status %s", attributes, facts.Status)
		}
		if name := genai.ToolName(shown(t, attributes).Attributes); name != "find" {
			t.Errorf("%v is named %q", attributes, name)
		}
	}
}

func TestClaudeCodesAnswerComesInALogRecord(t *testing.T) {
	span := spanWith(t, attrs{"span.type": "interaction"})
	span.Events = []otlp.Event{
		spanEvent(t, "assistant_response", attrs{"response": "Yes", "query_source": "sdk"}),
		spanEvent(t, "assistant_response", attrs{"response": "<REDACTED>", "query_source": "sdk"}),
		spanEvent(t, "assistant_response", attrs{"response": "A title", "query_source": "generate_session_title"}),
	}
	if !genai.IsEvent("assistant_response") {
		t.Error("the record would be refused")
	}
	wantJSON(t, genai.Output(span), answersYes)
}

// shown is a span as the API gives it.
func shown(t testing.TB, attributes attrs) domain.Span {
	span := spanWith(t, attributes)
	return domain.Span{Attributes: span.Attributes.AppendJSON(nil), Input: genai.Input(span), Output: genai.Output(span)}
}

func TestOtherText(t *testing.T) {
	for name, test := range map[string]struct {
		attributes attrs
		keys       []string
	}{
		"prose": {
			attrs{"a": "Is it open?", "b": "开门了吗", "c": `{"d":"\u5f00\u95e8"}`}, []string{"a", "b", "c"},
		},
		"a list of texts": {attrs{"a": []any{"Is it open?"}, "b": []any{"x", "y"}}, []string{"a"}},
		"one word, by its key": {
			attrs{"app.answer": "Yes", "app.context": "prod", "app.region": "eu"}, []string{"app.answer"},
		},
		"ids, numbers and files": {
			attrs{"a": "f81d-4fae", "b": `{"n": 1, "m": 2}`, "input": "data:image/png;base64,AAAA"}, nil,
		},
		"plumbing": {
			attrs{"db.statement": "SELECT a FROM b", "gen_ai.tool.description": "Finds it"}, nil,
		},
		"a known fact":         {attrs{"user.id": "Mira Costa"}, nil},
		"a placeholder":        {attrs{"user_prompt": "<REDACTED>"}, nil},
		"what was read":        {attrs{"input.value": "Is it open?"}, nil},
		"the side that wasn't": {attrs{"input.value": "Is it open?", "output": "Yes"}, []string{"output"}},
	} {
		var keys []string
		for _, other := range genai.OtherText(shown(t, test.attributes)) {
			keys = append(keys, other.Key)
		}
		if !slices.Equal(keys, test.keys) {
			t.Errorf("%s: found %v, want %v", name, keys, test.keys)
		}
	}
}
