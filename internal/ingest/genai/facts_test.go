package genai_test

import (
	"math"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

func TestTokens(t *testing.T) {
	const in, out, read = "gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens", "gen_ai.usage.cache_read.input_tokens"
	const metadata = "ai.response.providerMetadata"
	for _, test := range []struct {
		name, scope   string
		attributes    attrs
		input, output int64
	}{
		{"no usage is unknown", "", attrs{"gen_ai.operation.name": "chat", "output.value": "a long answer"}, -1, -1},
		{"zero is known", "", attrs{in: 0, out: 0}, 0, 0},
		{"NaN is unknown", "", attrs{in: math.NaN(), out: "NaN"}, -1, -1},
		{"null is unknown", "", attrs{in: nil, out: math.Inf(1)}, -1, -1},
		{"absurd is unknown", "", attrs{in: int64(math.MaxInt64), out: -3}, -1, -1},
		{"NaN hides no other count", "", attrs{"ai.usage.promptTokens": math.NaN(), in: 7}, 7, -1},
		{"text and doubles", "", attrs{in: "12", out: 3.0}, 12, 3},
		{
			"old and new names count once",
			"",
			attrs{in: 5, "gen_ai.usage.prompt_tokens": 5, "gen_ai.usage.completion_tokens": 2},
			5,
			2,
		},
		{"embeddings", "", attrs{"ai.usage.tokens": 9}, 9, -1},
		{"cache is included", "gen_ai", attrs{in: 100, read: 30}, 100, -1},
		{
			"a small cache is added by scope",
			"@traceloop/instrumentation-anthropic",
			attrs{in: 100, read: 30, "gen_ai.usage.cache_creation.input_tokens": 5},
			135,
			-1,
		},
		{
			"writes are spelled two ways",
			"@traceloop/instrumentation-anthropic",
			attrs{in: 100, "gen_ai.usage.cache_write.input_tokens": 5},
			105,
			-1,
		},
		{
			"Python's OpenLLMetry includes it",
			"opentelemetry.instrumentation.anthropic",
			attrs{in: 100, read: 30},
			100,
			-1,
		},
		{"a cache larger than the input wasn't in it", "", attrs{in: 10, read: 30}, 40, -1},
		{
			"nor was one that the total adds",
			"",
			attrs{in: 100, out: 1, read: 30, "gen_ai.usage.total_tokens": 131},
			130,
			1,
		},
		{
			"Langfuse's buckets add up",
			"",
			attrs{
				"langfuse.observation.usage_details": `{"input":10,"input_cached_tokens":5,"cache_creation_input_tokens":1,"output":2,"output_reasoning_tokens":3,"total":21}`,
			},
			16,
			5,
		},
		{
			"Langfuse with OpenAI's names",
			"",
			attrs{
				"langfuse.observation.usage_details": `{"prompt_tokens":10,"completion_tokens":2,"prompt_tokens_details":{"cached_tokens":5}}`,
			},
			10,
			2,
		},
		{"MLflow with Anthropic", "", attrs{
			"mlflow.message.format":  `"anthropic"`,
			"mlflow.chat.tokenUsage": `{"input_tokens": 10, "output_tokens": 2}`,
			"mlflow.spanOutputs":     `{"usage": {"input_tokens": 10, "cache_read_input_tokens": 4}}`,
		}, 14, 2},
		{
			"AI SDK 4 with Anthropic",
			"",
			attrs{
				"ai.usage.promptTokens": 10,
				metadata:                `{"anthropic":{"cacheCreationInputTokens":1,"cacheReadInputTokens":4}}`,
			},
			15,
			-1,
		},
		{
			"AI SDK 5 with Anthropic",
			"",
			attrs{
				"ai.usage.inputTokens": 10,
				metadata:               `{"anthropic":{"usage":{"input_tokens":10,"cache_read_input_tokens":4}}}`,
			},
			14,
			-1,
		},
		{
			"AI SDK 6 has added it",
			"",
			attrs{
				"ai.usage.inputTokens": 14,
				metadata:               `{"anthropic":{"usage":{"input_tokens":10,"cache_read_input_tokens":4}}}`,
			},
			14,
			-1,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			span := spanWith(t, test.attributes)
			span.Source.ScopeName = test.scope
			if facts := genai.Read(span); facts.InputTokens != test.input || facts.OutputTokens != test.output {
				t.Errorf("got %d and %d, want %d and %d", facts.InputTokens, facts.OutputTokens, test.input, test.output)
			}
		})
	}
}

func TestKind(t *testing.T) {
	for name, test := range map[string]struct {
		attributes attrs
		want       domain.SpanKind
	}{
		"a vendor beats the operation": {
			attrs{"langsmith.span.kind": "retriever", "gen_ai.operation.name": "embeddings"}, domain.KindRetrieval,
		},
		"even to say it is a plain span": {
			attrs{"langsmith.span.kind": "chain", "gen_ai.operation.name": "chat"}, domain.KindSpan,
		},
		"but not when it doesn't know": {
			attrs{"openinference.span.kind": "UNKNOWN", "gen_ai.operation.name": "chat"}, domain.KindGeneration,
		},
		"a tool's name is no kind": {
			attrs{"gen_ai.operation.name": "chat", "gen_ai.tool.name": "x"}, domain.KindGeneration,
		},
		"nor are an agent, a model or usage": {
			attrs{"gen_ai.agent.name": "x", "gen_ai.request.model": "m", "gen_ai.usage.input_tokens": 1},
			domain.KindSpan,
		},
		"MLflow's is quoted": {attrs{"mlflow.spanType": `"TOOL"`}, domain.KindTool},
		"in any letter case": {attrs{"openinference.span.kind": "Agent"}, domain.KindAgent},
	} {
		if got := genai.Read(spanWith(t, test.attributes)).Kind; got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestLabels(t *testing.T) {
	resource := attrs{
		"service.name":                "shop",
		"deployment.environment":      "old",
		"deployment.environment.name": "prod",
		"session.id":                  "shared",
	}
	type labels struct{ model, requested, session, user, environment string }
	for name, test := range map[string]struct {
		attributes attrs
		want       labels
	}{
		"the resource fills in": {
			attrs{"session.id": "", "model": "a car"}, labels{"", "", "shared", "", "prod"},
		},
		"the span wins": {
			attrs{"gen_ai.conversation.id": "c", "enduser.id": 42, "langfuse.environment": "dev"},
			labels{"", "", "c", "42", "dev"},
		},
		"a project is no session": {
			attrs{"langsmith.trace.session_name": "harbour"}, labels{"", "", "shared", "", "prod"},
		},
		"metadata comes last": {
			attrs{"session.id": "s", "ai.telemetry.metadata.sessionId": "m"}, labels{"", "", "s", "", "prod"},
		},
		"the answering model shows": {
			attrs{"llm.model_name": "m-1", "llm.invocation_parameters": `{"model":"m"}`},
			labels{"m-1", "m", "shared", "", "prod"},
		},
		"a failed MLflow call": {
			attrs{"mlflow.spanType": `"CHAT_MODEL"`, "model": `"m"`, "user.id": `"u"`},
			labels{"m", "m", "shared", "u", "prod"},
		},
		"bytes are made valid UTF-8":  {attrs{"user.id": []byte("a\xff")}, labels{"", "", "shared", "a\ufffd", "prod"}},
		"a list is nobody's identity": {attrs{"user.id": []any{"a"}}, labels{"", "", "shared", "", "prod"}},
	} {
		span := spanWith(t, test.attributes)
		span.Source.Resource = spanWith(t, resource).Attributes
		facts := genai.Read(span)
		if got := (labels{facts.Model, facts.RequestModel, facts.SessionID, facts.UserID, facts.Environment}); got != test.want ||
			facts.Service != "shop" {
			t.Errorf("%s: got %+v", name, facts)
		}
	}
}

func TestStatus(t *testing.T) {
	exception := []otlp.Event{spanEvent(t, "exception", attrs{"exception.message": "boom", "exception.type": "Error"})}
	errorType := spanWith(t, attrs{"error.type": "api_error"}).Attributes
	langfuse := spanWith(t,
		attrs{"langfuse.observation.level": "ERROR", "langfuse.observation.status_message": "overloaded"})
	for _, test := range []struct {
		span    otlp.Span
		status  domain.SpanStatus
		message string
	}{
		{otlp.Span{}, domain.StatusUnset, ""},
		{*langfuse, domain.StatusError, "overloaded"},
		{otlp.Span{StatusCode: otlp.StatusError, StatusMessage: "own", Events: exception}, domain.StatusError, "own"},
		{otlp.Span{StatusCode: otlp.StatusError, Events: exception, Attributes: errorType}, domain.StatusError, "boom"},
		{otlp.Span{StatusCode: otlp.StatusError, Attributes: errorType}, domain.StatusError, "api_error"},
		{otlp.Span{StatusCode: otlp.StatusOK, Events: exception}, domain.StatusOK, ""},
	} {
		if status, message := genai.Read(
			&test.span,
		).Status, genai.StatusMessage(
			&test.span,
		); status != test.status ||
			message != test.message {
			t.Errorf("got %s %q, want %s %q", status, message, test.status, test.message)
		}
	}
}
