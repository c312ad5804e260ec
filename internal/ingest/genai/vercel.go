package genai

import (
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// vercel is the AI SDK's own convention, up to version 6. Version 7 follows otelAttributes.
var vercel = convention{
	keys: factKeys{
		kindName:       {"ai.operationId"},
		responseModel:  {"ai.response.model"},
		requestModel:   {"ai.model.id"},
		inputTokens:    {"ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"},
		outputTokens:   {"ai.usage.outputTokens", "ai.usage.completionTokens"},
		totalTokens:    {"ai.usage.totalTokens"},
		thinkingTokens: {"ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"},
	},
	kind:   vercelKind,
	amend:  vercelAnthropicCache,
	input:  vercelInput,
	output: vercelOutput,
}

func vercelKind(operation string) domain.SpanKind {
	switch {
	case strings.HasSuffix(operation, ".doGenerate") || strings.HasSuffix(operation, ".doStream"):
		return domain.KindGeneration
	case operation == "ai.toolCall":
		return domain.KindTool
	default:
		return ""
	}
}

// vercelAnthropicCache adds the cache that versions 4 and 5 leave out of Anthropic's input.
func vercelAnthropicCache(span *otlp.Span, facts Facts) Facts {
	metadata := span.Attributes.Text("ai.response.providerMetadata")
	if facts.InputTokens == unknown || !strings.HasPrefix(metadata, `{"anthropic"`) {
		return facts
	}
	anthropic := gjson.Get(metadata, "anthropic")
	if usage := anthropic.Get("usage"); usage.IsObject() {
		facts.InputTokens = withAnthropicCache(facts.InputTokens, usage)
		return facts
	}
	read := max(jsonCount(anthropic.Get("cacheReadInputTokens")),
		tokenCount(span.Attributes.Get("ai.usage.cachedInputTokens")))
	facts.InputTokens = addCounts(facts.InputTokens,
		addCounts(read, jsonCount(anthropic.Get("cacheCreationInputTokens"))))
	return facts
}

func vercelInput(span source) *domain.Content {
	if content := messagesIn(
		loose(first(span.Attributes, "ai.prompt.messages", "ai.prompt")),
		domain.RoleUser,
	); content != nil {
		return content
	}
	if values := span.Attributes.Get("ai.values"); values.Kind == otlp.Array {
		var texts [][]byte
		for value := range values.Items() {
			texts = append(texts, []byte(jsonOrText(text(value)).Raw))
		}
		return listContent(texts)
	}
	return valueContent(decoded(first(span.Attributes, "ai.toolCall.args", "ai.toolCall.input", "ai.value", "ai.values")))
}

func vercelOutput(span source) *domain.Content {
	if result := first(span.Attributes, "ai.toolCall.result", "ai.toolCall.output"); present(result) {
		return valueContent(decoded(result))
	}
	var parts []domain.Part
	if thought := verbatim(span.Attributes.Get("ai.response.reasoning")); thought.Exists() {
		parts = append(parts, reasoningPart(thought).done())
	}
	if answer := verbatim(
		first(span.Attributes, "ai.response.text", "ai.response.object", "ai.result.text", "ai.result.object"),
	); answer.Exists() {
		parts = append(parts, valuePart(answer))
	}
	parts = appendOpenAICalls(parts, loose(first(span.Attributes, "ai.response.toolCalls", "ai.result.toolCalls")))
	return said(domain.RoleAssistant, parts)
}
