package genai

import "divergent/internal/domain"

// liteLLM covers where LiteLLM departs from otelAttributes: its output messages lack the
// tool calls, which it numbers apart in OpenLLMetry's way.
var liteLLM = convention{
	contentKeys: []string{"gen_ai.completion.0.function_call.name"},
	output:      liteLLMOutput,
}

// liteLLMGenerations are the names of LiteLLM's functions that call a model, which it sends as llm.request.type.
var liteLLMGenerations = []string{
	"acompletion", "text_completion", "atext_completion", "responses", "aresponses", "anthropic_messages",
	"generate_content", "agenerate_content", "generate_content_stream", "agenerate_content_stream",
}

// liteLLMUserKeys hold the user that a request names, then the one that the proxy knows it by.
var liteLLMUserKeys = []string{"llm.user", "metadata.user_api_key_end_user_id", "metadata.user_api_key_user_id"}

func liteLLMOutput(span source) *domain.Content {
	content := messagesIn(loose(span.Attributes.Get(otelOutputMessages)), domain.RoleAssistant)
	if content == nil || len(content.Messages) == 0 {
		return nil
	}
	var calls []domain.Part
	for _, completion := range indexed(span.Attributes, "gen_ai.completion.") {
		if name := verbatim(completion.Get("function_call.name")); name.Exists() {
			calls = append(calls, toolCallPart(node{}, name, verbatim(completion.Get("function_call.arguments"))).done())
		}
	}
	answer := &content.Messages[0]
	if callsText(answer.Parts) == "" {
		answer.Parts = append(answer.Parts, calls...)
	}
	return content
}
