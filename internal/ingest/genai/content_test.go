package genai_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

const hiAsJSON = `[{"role":"user","parts":[{"type":"text","content":"Hi"}]}]`

func TestInput(t *testing.T) {
	const instructions, messages = "gen_ai.system_instructions", "gen_ai.input.messages"
	deep := strings.Repeat("[", 5000) + strings.Repeat("]", 5000)
	for name, test := range map[string]struct {
		attributes attrs
		want       string
	}{
		"none":             {attrs{"http.route": "/", "input.value": nil}, `null`},
		"plain text":       {attrs{"input.value": "42"}, `{"value":"42"}`},
		"JSON called text": {attrs{"input.value": "[1]", "input.mime_type": "text/plain"}, `{"value":"[1]"}`},
		"large integers": {
			attrs{"input.value": `{"n": 12345678901234567890123}`}, `{"value":{"n":12345678901234567890123}}`,
		},
		"a large attribute":        {attrs{"input.value": int64(1<<53 + 1)}, `{"value":9007199254740993}`},
		"NaN in an attribute":      {attrs{"input.value": []any{math.NaN()}}, `{"value":["NaN"]}`},
		"bare NaN stays text":      {attrs{"mlflow.spanInputs": `{"n": NaN}`}, `{"value":"{\"n\": NaN}"}`},
		"broken JSON stays text":   {attrs{messages: `[{"role":"us`}, `{"value":"[{\"role\":\"us"}`},
		"repeated keys stay text":  {attrs{"input.value": `{"a":1,"a":2}`}, `{"value":"{\"a\":1,\"a\":2}"}`},
		"deep JSON stays text":     {attrs{"input.value": deep}, `{"value":"` + deep + `"}`},
		"NUL and a lone surrogate": {attrs{"input.value": `["\u0000\ud83d"]`}, "{\"value\":[\"\\u0000\ufffd\"]}"},
		"bytes":                    {attrs{"input.value": []byte("a\xff")}, "{\"value\":\"a\ufffd\"}"},
		"messages as bytes":        {attrs{"gen_ai.prompt": []byte(hiAsJSON)}, chat(hello)},
		"structured messages": {
			attrs{messages: []any{attrs{"role": "user", "parts": []any{attrs{"type": "text", "content": "Hi"}}}}},
			chat(hello),
		},
		"a request on any span": {
			attrs{"input.value": `{"model":"m","messages":[{"role":"user","content":"Hi"}]}`}, chat(hello),
		},
		"an app's state is kept": {
			attrs{"input.value": `{"messages":[["user","Hi"]],"step":2}`},
			`{"value":{"messages":[["user","Hi"]],"step":2}}`,
		},
		"a tool's are arguments": {
			attrs{"openinference.span.kind": "TOOL", "input.value": hiAsJSON}, `{"value":` + hiAsJSON + `}`,
		},
		"embedded texts": {attrs{"ai.values": []any{`"a"`, `"b"`}}, `{"value":["a","b"]}`},

		"system as text": {attrs{instructions: "Be brief.", messages: hiAsJSON}, chat(system, hello)},
		"system as parts": {
			attrs{instructions: `[{"type":"text","content":"Be brief."}]`, messages: hiAsJSON}, chat(system, hello),
		},
		"system as messages": {
			attrs{instructions: `[` + system + `,{"role":"system","content":"Be kind."}]`},
			chat(turn("system", says("Be brief."), says("Be kind."))),
		},
		"system twice": {
			attrs{instructions: "Be brief.", messages: `[` + system + `,` + hello + `]`}, chat(system, hello),
		},
		"two system prompts": {
			attrs{instructions: "Be kind.", messages: `[` + system + `]`},
			chat(turn("system", says("Be kind."), says("Be brief."))),
		},
		"system beside a text": {attrs{instructions: "Be brief.", "input.value": "Hi"}, chat(system, hello)},
		"system only in the request": {
			attrs{
				"input.value":                          `{"system":"Be brief."}`,
				"llm.input_messages.0.message.role":    "user",
				"llm.input_messages.0.message.content": "Hi",
			},
			chat(system, hello),
		},

		"indexes are numbers, however sparse": {
			attrs{
				"gen_ai.prompt.10.content":                  "b",
				"gen_ai.prompt.9.content":                   "a",
				"gen_ai.prompt.9000000000000000000.content": "c",
				"gen_ai.prompt.name":                        "x",
			},
			chat(turn("user", says("a")), turn("user", says("b")), turn("user", says("c"))),
		},
		"OpenLLMetry's null and blocks": {
			attrs{
				"gen_ai.prompt.0.content": `[{"type":"text","text":"Hi"}]`,
				"gen_ai.prompt.1.role":    "assistant",
				"gen_ai.prompt.1.content": "null",
				"gen_ai.prompt.2.content": `[{"typed":"by a user"}]`,
			},
			chat(hello, turn("assistant"), turn("user", says(`[{"typed":"by a user"}]`))),
		},
		"a call listed twice": {
			attrs{
				"llm.input_messages.0.message.role":                                 "assistant",
				"llm.input_messages.0.message.contents.0.tool_call.function.name":   "find",
				"llm.input_messages.0.message.contents.0.tool_call.id":              "c1",
				"llm.input_messages.0.message.tool_calls.0.tool_call.function.name": "find",
				"llm.input_messages.0.message.tool_calls.0.tool_call.id":            "c1",
			},
			chat(turn("assistant", `{"type":"tool_call","id":"c1","name":"find"}`)),
		},
	} {
		t.Run(name, func(t *testing.T) { wantJSON(t, genai.Input(spanWith(t, test.attributes)), test.want) })
	}
}

func TestAMillionValuesStayText(t *testing.T) {
	list := "[" + strings.Repeat("1,", 1_000_000) + "1]"
	wantJSON(t, genai.Input(spanWith(t, attrs{"gen_ai.input.messages": list})), `{"value":"`+list+`"}`)
}

func TestTheWholeRequestStandsInForDroppedMessages(t *testing.T) {
	span := spanWith(t,
		attrs{"input.value": `{"messages":[` + system + `,` + hello + `]}`, "llm.input_messages.0.message.role": "system"})
	span.DroppedAttributes = 3
	wantJSON(t, genai.Input(span), chat(system, hello))
}

func TestEmptyTextBesideToolCalls(t *testing.T) {
	span := spanWith(
		t,
		attrs{
			"ai.response.text":      "",
			"ai.response.toolCalls": `[{"toolCallId":"c1","toolName":"find","input":{"n":9007199254740993}}]`,
		},
	)
	wantJSON(t, genai.Output(span), chat(turn("assistant", call)))
}

func TestEvents(t *testing.T) {
	const details = "gen_ai.client.inference.operation.details"
	yes := turn("assistant", says("Yes"))
	calls := []any{
		attrs{"id": "c1", "type": "function", "function": attrs{"name": "find", "arguments": `{"n":9007199254740993}`}},
	}
	for name, test := range map[string]struct {
		operation     string
		events        []otlp.Event
		input, output string
	}{
		"log records": {"chat", []otlp.Event{
			logRecord(t, "gen_ai.system.message", attrs{"content": "Be brief."}),
			logRecord(t, "gen_ai.user.message", `{"content":"Hi"}`),
			logRecord(t, "gen_ai.assistant.message", attrs{"tool_calls": calls}),
			logRecord(t, "gen_ai.tool.message", attrs{"id": "c1", "content": "found"}),
			logRecord(
				t, "gen_ai.choice", attrs{"index": 1, "finish_reason": "stop", "message": attrs{"content": "Yes"}},
			),
			logRecord(
				t, "gen_ai.choice", attrs{"index": 0, "message": attrs{"role": "assistant", "tool_calls": calls}},
			),
		}, chat(system, hello, turn("assistant", call), turn("tool", response)), chat(turn("assistant", call), yes)},
		"content capture off": {"chat", []otlp.Event{
			logRecord(t, "gen_ai.user.message", attrs{}),
			logRecord(t, "gen_ai.choice", attrs{"index": 0, "finish_reason": "stop", "message": attrs{}}),
		}, "null", "null"},
		"details spread over events": {"chat", []otlp.Event{
			spanEvent(t, details, attrs{"gen_ai.input.messages": hiAsJSON}),
			spanEvent(t, details, attrs{"gen_ai.system_instructions": `[{"type":"text","content":"Be brief."}]`}),
			spanEvent(t, details, attrs{"gen_ai.input.messages": hiAsJSON}),
			logRecord(t, details, attrs{"gen_ai.output.messages": []any{attrs{"role": "assistant", "content": "Yes"}}}),
		}, chat(system, hello, hello), chat(yes)},
		"the oldest events": {"chat", []otlp.Event{
			spanEvent(t, "gen_ai.content.prompt", attrs{"gen_ai.prompt": "Hi"}),
			spanEvent(t, "gen_ai.content.completion", attrs{"gen_ai.completion": "Yes"}),
		}, chat(hello), chat(yes)},
		"a Strands tool": {"execute_tool", []otlp.Event{
			spanEvent(t, "gen_ai.tool.message", attrs{"role": "tool", "id": "c1", "content": `{"n":1}`}),
			spanEvent(t, "gen_ai.choice", attrs{"id": "c1", "message": `[{"text":"found"}]`}),
		}, `{"value":{"n":1}}`, `{"value":"found"}`},
	} {
		t.Run(name, func(t *testing.T) {
			span := spanWith(t, attrs{"gen_ai.operation.name": test.operation})
			span.Events = test.events
			wantJSON(t, genai.Input(span), test.input)
			wantJSON(t, genai.Output(span), test.output)
			for _, event := range test.events {
				if !genai.IsEvent(event.Name) {
					t.Errorf("%s would not be joined", event.Name)
				}
			}
		})
	}
	if genai.IsEvent("") || genai.IsEvent("browser.page_view") {
		t.Error("an ordinary log record would be joined")
	}
}

// Quadratic work on these would outlast the test's timeout.
func TestManyMessages(t *testing.T) {
	const count = 100_000
	flattened := &otlp.Span{}
	events := &otlp.Span{}
	hi := valueOf(t, "Hi")
	event := logRecord(t, "gen_ai.user.message", attrs{"content": "Hi"})
	for i := range count {
		flattened.Attributes = append(flattened.Attributes,
			otlp.Attribute{Key: fmt.Sprintf("llm.input_messages.%d.message.content", count-i), Value: hi})
		events.Events = append(events.Events, event)
	}
	listed := spanWith(t, attrs{"gen_ai.input.messages": "[" + strings.Repeat(hello+",", count-1) + hello + "]"})
	for _, span := range []*otlp.Span{listed, flattened, events} {
		input := genai.Input(span)
		if len(input.Messages) != count {
			t.Fatalf("read %d messages", len(input.Messages))
		}
		if cut, _ := genai.Cut(input, 1<<20); len(encode(t, cut)) > 1<<20 || len(cut.Messages) < 15_000 {
			t.Errorf("kept %d messages", len(cut.Messages))
		}
	}
}
