package genai_test

import (
	"testing"

	"divergent/internal/ingest/genai"
)

const (
	call      = `{"type":"tool_call","id":"c1","name":"find","arguments":{"n":9007199254740993}}`
	response  = `{"type":"tool_call_response","id":"c1","response":"found"}`
	picture   = `{"type":"blob","modality":"image","mime_type":"image/png","content":"AAAA"}`
	remote    = `{"type":"uri","modality":"image","uri":"https://example.com/a.png"}`
	reasoning = `{"type":"reasoning","content":"hm"}`
)

var (
	system = turn("system", says("Be brief."))
	hello  = turn("user", says("Hi"))
)

// requests and responses map each provider's own JSON to its normal form.
var requests = map[string][2]string{
	"OpenAI chat": {
		`{"model":"m","messages":[{"role":"developer","content":"Be brief."},
		{"role":"user","name":"ada","content":[{"type":"image_url","image_url":{"url":"data:image/png;base64,AAAA"}},
			{"type":"image_url","image_url":{"url":"https://example.com/a.png"}},{"type":"input_audio","input_audio":{"data":"AAAA","format":"wav"}},
			{"type":"file","file":{"file_id":"f1"}},{"type":"hologram","depth":3}]},
		{"role":"assistant","content":null,"tool_calls":[{"id":"c1","type":"function","function":{"name":"find","arguments":"{\"n\": 9007199254740993}"}}]},
		{"role":"tool","tool_call_id":"c1","content":"found"}]}`,
		chat(turn("developer", says("Be brief.")), `{"role":"user","name":"ada","parts":[`+picture+`,`+remote+
			`,{"type":"blob","modality":"audio","mime_type":"audio/wav","content":"AAAA"},{"type":"file","modality":"document","file_id":"f1"},{"type":"hologram","depth":3}]}`,
			turn("assistant", call), turn("tool", response)),
	},
	"OpenAI Responses": {
		`{"instructions":"Be brief.","input":[{"role":"user","content":[{"type":"input_text","text":"Hi"},{"type":"input_image","image_url":"https://example.com/a.png"}]},
		{"type":"reasoning","summary":[{"type":"summary_text","text":"hm"}]},
		{"type":"function_call","id":"fc","call_id":"c1","name":"find","arguments":"{\"n\":9007199254740993}"},
		{"type":"function_call_output","call_id":"c1","output":"found"}]}`,
		chat(system, turn("user", says("Hi"), remote), turn("assistant", reasoning, call), turn("tool", response)),
	},
	"OpenAI Responses with text": {`{"model":"m","instructions":"Be brief.","input":"Hi"}`, chat(system, hello)},
	"Anthropic": {
		`{"system":[{"type":"text","text":"Be brief."}],"messages":[
		{"role":"user","content":[{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAA"}},{"type":"image","source":{"type":"url","url":"https://example.com/a.png"}}]},
		{"role":"assistant","content":[{"type":"thinking","thinking":"hm"},{"type":"tool_use","id":"c1","name":"find","input":{"n":9007199254740993}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"no","is_error":true}]}]}`,
		chat(system, turn("user", picture, remote), turn("assistant", reasoning, call),
			turn("user", `{"type":"tool_call_response","id":"c1","response":"no","is_error":true}`)),
	},
	"Bedrock": {
		`{"system":[{"text":"Be brief."}],"messages":[{"role":"user","content":[{"text":"Hi"},{"image":{"format":"png","source":{"bytes":"AAAA"}}}]},
		{"role":"assistant","content":[{"reasoningContent":{"reasoningText":{"text":"hm"}}},{"toolUse":{"toolUseId":"c1","name":"find","input":{"n":9007199254740993}}}]},
		{"role":"user","content":[{"toolResult":{"toolUseId":"c1","status":"success","content":[{"text":"found"}]}}]}]}`,
		chat(system, turn("user", says("Hi"), picture), turn("assistant", reasoning, call), turn("user", response)),
	},
	"Gemini": {
		`{"config":{"system_instruction":"Be brief."},"contents":[{"role":"user","parts":[{"inline_data":null,"text":"Hi"},{"inlineData":{"mimeType":"image/png","data":"AAAA"}}]},
		{"role":"model","parts":[{"text":"hm","thought":true},{"functionCall":{"id":"c1","name":"find","args":{"n":9007199254740993}}}]},
		{"role":"user","parts":[{"function_response":{"id":"c1","response":"found"}}]}]}`,
		chat(system, turn("user", says("Hi"), picture), turn("assistant", reasoning, call), turn("user", response)),
	},
	"LangChain": {
		`{"messages":[[{"lc":1,"type":"constructor","id":["langchain","schema","messages","SystemMessage"],"kwargs":{"content":"Be brief."}},["human","Hi"],
		{"type":"ai","content":[{"type":"tool_use","id":"c1","name":"find","input":{"n":9007199254740993}}],"tool_calls":[{"id":"c1","name":"find","args":{"n":9007199254740993}}]},
		{"type":"tool","data":{"content":"found","tool_call_id":"c1"}}]]}`,
		chat(system, hello, turn("assistant", call), turn("tool", response)),
	},
	"AI SDK 4 and 5": {
		`[{"role":"user","content":[{"type":"image","image":"AAAA","mimeType":"image/png"},{"type":"file","data":"data:image/png;base64,AAAA"}]},
		{"role":"assistant","content":[{"type":"tool-call","toolCallId":"c1","toolName":"find","args":{"n":9007199254740993}}]},
		{"role":"tool","content":[{"type":"tool-result","toolCallId":"c1","result":"found"},{"type":"tool-result","toolCallId":"c1","output":{"type":"error-text","value":"no"}}]}]`,
		chat(turn("user", picture, picture), turn("assistant", call),
			turn("tool", response, `{"type":"tool_call_response","id":"c1","response":"no","is_error":true}`)),
	},
	"unknown roles and parts": {
		`[{"role":"critic","parts":[{"type":"custom","kind":"x"},7]},{"role":"user","says":"Hi"}]`,
		chat(turn("critic", `{"type":"custom","kind":"x"}`, says("7")), turn("user", `{"role":"user","says":"Hi"}`)),
	},
	"arguments that aren't JSON": {
		`[{"role":"assistant","parts":[{"type":"tool_call","name":"find","arguments":"{\"n\": NaN}"}]}]`,
		chat(turn("assistant", `{"type":"tool_call","name":"find","arguments":"{\"n\": NaN}"}`)),
	},
	"a data URL without base64": {
		`[{"role":"user","parts":[{"type":"uri","uri":"data:text/plain,a%20b"}]}]`,
		chat(turn("user", `{"type":"blob","modality":"document","mime_type":"text/plain","content":"YSBi"}`)),
	},
}

var responses = map[string][2]string{
	"OpenAI chat": {
		`{"choices":[{"message":{"role":"assistant","reasoning_content":"hm","content":"Yes"}},{"message":{"role":"assistant","content":null,"refusal":"No"}}]}`,
		chat(turn("assistant", reasoning, says("Yes")), turn("assistant", says("No"))),
	},
	"OpenAI completions": {`{"choices":[{"text":"Yes"}]}`, chat(turn("assistant", says("Yes")))},
	"OpenAI Responses": {
		`{"instructions":"Be brief.","output":[{"type":"web_search_call","id":"w"},{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Yes","annotations":[]}]}]}`,
		chat(turn("assistant", `{"type":"web_search_call","id":"w"}`, says("Yes"))),
	},
	"Anthropic": {
		`{"type":"message","role":"assistant","content":[{"type":"text","text":"Yes","citations":null}]}`,
		chat(turn("assistant", says("Yes"))),
	},
	"blocks with no role": {
		`[{"type":"text","text":"Yes"},{"type":"tool_use","id":"c1","name":"find","input":{"n":9007199254740993}}]`,
		chat(turn("assistant", says("Yes"), call)),
	},
	"Bedrock": {
		`{"output":{"message":{"role":"assistant","content":[{"text":"Yes"}]}},"stopReason":"end_turn"}`,
		chat(turn("assistant", says("Yes"))),
	},
	"Gemini": {
		`{"candidates":[{"content":{"role":"model","parts":[{"text":"Yes"}]}}]}`,
		chat(turn("assistant", says("Yes"))),
	},
	"LangChain": {
		`{"generations":[[{"text":"Yes","message":{"type":"ai","content":"Yes"}}]]}`,
		chat(turn("assistant", says("Yes"))),
	},
	"a structured answer":   {`{"content":"Yes","confidence":0.9}`, `{"value":{"content":"Yes","confidence":0.9}}`},
	"an answer with a list": {`{"choices":["red","blue"]}`, `{"value":{"choices":["red","blue"]}}`},
	"an answer with a role": {`{"name":"Ada","role":"engineer"}`, `{"value":{"name":"Ada","role":"engineer"}}`},
}

func TestRequestFormats(t *testing.T) {
	for name, test := range requests {
		t.Run(name, func(t *testing.T) {
			wantJSON(t, genai.Input(spanWith(t, attrs{"openinference.span.kind": "LLM", "input.value": test[0]})), test[1])
		})
	}
}

func TestResponseFormats(t *testing.T) {
	for name, test := range responses {
		t.Run(name, func(t *testing.T) {
			wantJSON(t, genai.Output(spanWith(t, attrs{"mlflow.spanType": `"LLM"`, "mlflow.spanOutputs": test[0]})), test[1])
		})
	}
}

func TestDocuments(t *testing.T) {
	const card = `{"value":[{"content":"A","id":"d1","score":0.5,"metadata":{"page":2}}]}`
	retrieved := func(output string) attrs {
		return attrs{"langfuse.observation.type": "retriever", "langfuse.observation.output": output}
	}
	for name, test := range map[string]struct {
		attributes attrs
		want       string
	}{
		"OpenInference": {attrs{
			"retrieval.documents.0.document.content": "A", "retrieval.documents.0.document.id": "d1",
			"retrieval.documents.0.document.score": 0.5, "retrieval.documents.0.document.metadata": `{"page": 2}`,
		}, card},
		"OpenTelemetry": {
			attrs{"gen_ai.retrieval.documents": []any{attrs{"content": "A", "id": "d1", "score": 0.5, "page": 2}}},
			card,
		},
		"only id and score": {
			attrs{"gen_ai.retrieval.documents": `[{"id":"d1","score":1}]`},
			`{"value":[{"content":"","id":"d1","score":1}]}`,
		},
		"LangChain's pairs": {
			retrieved(`{"output":[[{"page_content":"A","type":"Document","id":"d1","metadata":{"page":2}},0.5]]}`),
			card,
		},
		"LlamaIndex's nodes": {retrieved(`[{"node":{"text":"A","id_":"d1","metadata":{"page":2}},"score":0.5}]`), card},
		"strings":            {retrieved(`["A","B"]`), `{"value":[{"content":"A"},{"content":"B"}]}`},
		"none":               {retrieved(`[]`), `{"value":[]}`},
		"rows stay rows":     {retrieved(`[{"price":3}]`), `{"value":[{"price":3}]}`},
	} {
		t.Run(name, func(t *testing.T) { wantJSON(t, genai.Output(spanWith(t, test.attributes)), test.want) })
	}
}
