package genai_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit/captures"
)

// caseSpan is the only span of a case.
func caseSpan(t *testing.T, name string) *otlp.Span {
	t.Helper()
	return capturedSpans(t, captures.Case(t, name))["0000000000000001"]
}

func modelSaid(t *testing.T, response string) *domain.Content {
	t.Helper()
	return genai.Output(spanWith(t, attrs{"openinference.span.kind": "LLM", "output.value": response}))
}

func TestCitations(t *testing.T) {
	const link = "https://example.org/timetable"
	timetable := genai.Citation{Title: "Timetable", URL: link}
	for name, test := range map[string]struct {
		output *domain.Content
		want   genai.Citation
	}{
		"OpenAI chat": {genai.Output(caseSpan(t, "citations-dropped")), timetable},
		"OpenAI Responses": {modelSaid(t, `{"output":[{"role":"assistant","content":[{"type":"output_text",
			"text":"At nine.","annotations":[{"type":"url_citation","title":"Timetable","url":"`+link+`"}]}]}]}`), timetable},
		"Anthropic": {modelSaid(t, `[{"type":"text","text":"At nine.",
			"citations":[{"document_title":"Timetable","cited_text":"09:00"}]}]`),
			genai.Citation{Title: "Timetable", Quote: "09:00"}},
		"Bedrock": {modelSaid(t, `[{"citationsContent":{"content":[{"text":"At nine."}],
			"citations":[{"title":"Timetable","sourceContent":[{"text":"09:00"}]}]}}]`),
			genai.Citation{Title: "Timetable", Quote: "09:00"}},
		"Gemini": {modelSaid(t, `{"candidates":[{"content":{"parts":[{"text":"At nine."}]},
			"groundingMetadata":{"groundingChunks":[{"web":{"title":"Timetable","uri":"`+link+`"}}]}}]}`), timetable},
		"Perplexity": {
			modelSaid(t, `{"citations":["`+link+`"],"choices":[{"message":{"content":"At nine."}}]}`),
			genai.Citation{URL: link},
		},
		"unknown": {
			modelSaid(t, `{"role":"assistant","content":"At nine.","citations":[{"page":3}]}`),
			genai.Citation{Title: `{"page":3}`},
		},
	} {
		got := genai.Citations(test.output.Messages[0].Parts[0])
		if !slices.Equal(got, []genai.Citation{test.want}) || genai.Answer(test.output) != "At nine." {
			t.Errorf("%s: cites %+v in %s", name, got, encode(t, test.output))
		}
	}
}

func TestToolsOnOffer(t *testing.T) {
	const find = `{"name":"find","description":"Finds","parameters":{"type":"object"}}`
	const anthropic = `{"name":"find","description":"Finds","input_schema":{"type":"object"}}`
	request := func(tools string) attrs { return attrs{"input.value": `{"messages":` + hiAsJSON + `,` + tools + `}`} }
	for name, attributes := range map[string]attrs{
		"OpenAI":        request(`"tools":[{"type":"function","function":` + find + `}]`),
		"Anthropic":     request(`"tools":[` + anthropic + `]`),
		"Bedrock":       request(`"toolConfig":{"tools":[{"toolSpec":` + find + `}]}`),
		"Gemini":        request(`"config":{"tools":[{"function_declarations":[` + find + `]}]}`),
		"OpenTelemetry": {"gen_ai.input.messages": hiAsJSON, "gen_ai.tool.definitions": `[` + find + `]`},
		"AI SDK":        {"ai.prompt.messages": hiAsJSON, "ai.prompt.tools": []any{find}},
		"OpenInference": {"llm.input_messages.0.message.content": "Hi", "llm.tools.0.tool.json_schema": find},
		"settings": {
			"llm.input_messages.0.message.content": "Hi",
			"llm.invocation_parameters":            `{"tools":[` + find + `]}`,
		},
		"OpenLLMetry": {
			"gen_ai.prompt.0.content":             "Hi",
			"llm.request.functions.0.name":        "find",
			"llm.request.functions.0.description": "Finds",
			"llm.request.functions.0.parameters":  `{"type":"object"}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			attributes["gen_ai.operation.name"] = "chat"
			wantJSON(t, genai.Input(spanWith(t, attributes)), `{"messages":[`+hello+`],"tools":[`+find+`]}`)
		})
	}
	input := genai.Input(caseSpan(t, "tool-definitions"))
	if len(input.Tools) != 1 || !strings.HasPrefix(string(input.Tools[0]), `{"name":"book_table",`) {
		t.Errorf("the tool is missing from %s", encode(t, input))
	}
	for limit := 2; limit < len(encode(t, input)); limit++ {
		if cut, _ := genai.Cut(input, limit); len(encode(t, cut)) > limit {
			t.Fatalf("%s is over %d bytes", encode(t, cut), limit)
		}
	}
}

func TestEncryptedReasoningSaysSo(t *testing.T) {
	const encrypted = `{"type":"reasoning","content":"","encrypted":true}`
	wantJSON(t, genai.Output(caseSpan(t, "reasoning-openinference")),
		chat(turn("assistant", `{"type":"reasoning","content":"Seven times thirteen."}`, encrypted, says("No."))))
	for _, response := range []string{
		`[{"type":"redacted_thinking","data":"AAAA"}]`,
		`[{"reasoningContent":{"redactedContent":"AAAA"}}]`,
		`{"output":[{"type":"reasoning","summary":[],"encrypted_content":"AAAA"}]}`,
		`{"role":"assistant","reasoning_details":[{"type":"reasoning.encrypted","data":"AAAA"}]}`,
	} {
		wantJSON(t, modelSaid(t, response), chat(turn("assistant", encrypted)))
	}
}

func TestThinkingIsNotTheAnswer(t *testing.T) {
	if got := genai.Answer(genai.Output(caseSpan(t, "reasoning-think-tags"))); got != "No." {
		t.Errorf("the answer is %q", got)
	}
	for text, want := range map[string]string{
		" <thinking>Hm</thinking>No.":    "No.",
		"Hm.\n</think>\n\nNo.":           "No.",
		"Write <think> and </think>.":    "Write <think> and </think>.",
		"So:\n<think>\nHm\n</think>\nOK": "So:\n<think>\nHm\n</think>\nOK",
	} {
		if _, got := genai.SplitThinking(text); got != want {
			t.Errorf("the answer in %q is %q", text, got)
		}
	}
	pieces := rapid.SampledFrom([]string{"<think>", "</think>", "<thought>", "\n", " ", "a"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		if thinking, answer := genai.SplitThinking(text); thinking+answer != text {
			t.Fatalf("%q became %q and %q", text, thinking, answer)
		}
	})
}

func TestEscapedAnswersReadAsLetters(t *testing.T) {
	if got := genai.Answer(genai.Output(caseSpan(t, "escaped-tool-result"))); got != `{"reply": "大雪です"}` {
		t.Errorf("the answer is %q", got)
	}
}
