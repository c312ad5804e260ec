package genai

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// otelAttributes is OpenTelemetry's GenAI convention for span attributes. AI SDK 7,
// the Anthropic SDK, OpenLIT and recent OpenLLMetry all follow it.
var otelAttributes = convention{
	keys: factKeys{
		kindName:      {"gen_ai.operation.name"},
		responseModel: {"gen_ai.response.model"},
		requestModel:  {"gen_ai.request.model"},
		inputTokens:   {"gen_ai.usage.input_tokens", "gen_ai.usage.prompt_tokens"},
		outputTokens:  {"gen_ai.usage.output_tokens", "gen_ai.usage.completion_tokens"},
		totalTokens:   {"gen_ai.usage.total_tokens"},
		thinkingTokens: {
			"gen_ai.usage.reasoning.output_tokens", "gen_ai.usage.reasoning_tokens",
			"gen_ai.usage.details.thoughts_tokens", "gen_ai.usage.experimental.reasoning_tokens",
		},
		cacheReadTokens: {
			"gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.cache_read_input_tokens",
		},
		cacheWriteTokens: {
			"gen_ai.usage.cache_write.input_tokens", "gen_ai.usage.cache_creation.input_tokens",
			"gen_ai.usage.cache_write_input_tokens", "gen_ai.usage.cache_creation_input_tokens",
		},
		sessionID: {"session.id", "gen_ai.conversation.id"},
		onTool:    {"gen_ai.tool.call.arguments"},
	},
	kind: kindNames{
		domain.KindGeneration: {"chat", "text_completion", "generate_content"},
		domain.KindTool:       {"execute_tool"},
		domain.KindAgent:      {"invoke_agent", "create_agent"},
		domain.KindRetrieval:  {"retrieval", "retrieve", "rerank"},
	}.reader(),
	input:  otelInput,
	output: otelOutput,
	system: func(span source) []domain.Part { return otelSystem(span.Attributes) },
}

const (
	otelInputMessages  = "gen_ai.input.messages"
	otelOutputMessages = "gen_ai.output.messages"
)

func otelInput(span source) *domain.Content {
	arguments := span.Attributes.Get("gen_ai.tool.call.arguments")
	if span.kind == domain.KindTool && present(arguments) {
		return valueContent(decoded(arguments))
	}
	if content := messagesIn(loose(span.Attributes.Get(otelInputMessages)), domain.RoleUser); content != nil {
		return content
	}
	if query := span.Attributes.Get("gen_ai.retrieval.query.text"); present(query) {
		return valueContent(verbatim(query))
	}
	// On a generation, the arguments are of a call that the model asked for.
	if present(arguments) && span.kind != domain.KindGeneration {
		return valueContent(decoded(arguments))
	}
	return span.inputOf(loose(span.Attributes.Get("gen_ai.prompt")))
}

func otelOutput(span source) *domain.Content {
	result := span.Attributes.Get("gen_ai.tool.call.result")
	if span.kind == domain.KindTool && present(result) {
		return valueContent(decoded(result))
	}
	if content := messagesIn(loose(span.Attributes.Get(otelOutputMessages)), domain.RoleAssistant); content != nil {
		return content
	}
	if documents := span.Attributes.Get("gen_ai.retrieval.documents"); present(documents) {
		return documentContent(loose(documents))
	}
	if present(result) {
		return valueContent(decoded(result))
	}
	return span.outputOf(loose(span.Attributes.Get("gen_ai.completion")))
}

func otelSystem(attributes otlp.Attributes) []domain.Part {
	return systemParts(loose(attributes.Get("gen_ai.system_instructions")))
}
