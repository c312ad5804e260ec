package genai

import (
	"cmp"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// openLLMetry is Traceloop's convention. Older versions flatten messages into
// numbered attributes; newer ones send them as in otelAttributes.
var openLLMetry = convention{
	keys: factKeys{
		kindName:    {"traceloop.span.kind", "llm.request.type"},
		totalTokens: {"llm.usage.total_tokens"},
	},
	kind: kindNames{
		domain.KindGeneration: append([]string{"chat", "completion"}, liteLLMGenerations...),
		domain.KindTool:       {"tool"},
		domain.KindAgent:      {"agent"},
		domain.KindRetrieval:  {"rerank", "arerank"},
		domain.KindSpan:       {"workflow", "task", "embedding"},
	}.reader(),
	amend: llamaIndexFacts,
	input: func(span source) *domain.Content {
		if messages := openLLMetryMessages(
			span.Attributes,
			domain.RoleUser,
			"gen_ai.prompt.",
			"llm.prompts.",
		); messages != nil {
			return messages
		}
		return span.inputOf(decoded(span.Attributes.Get("traceloop.entity.input")))
	},
	output: func(span source) *domain.Content {
		if messages := openLLMetryMessages(
			span.Attributes,
			domain.RoleAssistant,
			"gen_ai.completion.",
			"llm.completions.",
		); messages != nil {
			return messages
		}
		return span.outputOf(decoded(span.Attributes.Get("traceloop.entity.output")))
	},
}

// openLLMetryOmitsCache knows the JavaScript package that passes on Anthropic's
// count as it is. The Python one, under another scope, adds the cache.
func openLLMetryOmitsCache(span *otlp.Span) bool {
	return span.Source != nil && span.Source.ScopeName == "@traceloop/instrumentation-anthropic"
}

func openLLMetryMessages(attributes otlp.Attributes, role string, prefixes ...string) *domain.Content {
	var messages []domain.Message
	for _, prefix := range prefixes {
		for _, fields := range indexed(attributes, prefix) {
			messages = append(messages, openLLMetryMessage(fields, role))
		}
	}
	return spokenContent(messages)
}

func openLLMetryMessage(fields otlp.Attributes, role string) domain.Message {
	message := domain.Message{Role: roleNamed(cmp.Or(text(fields.Get("role")), role))}
	content := verbatim(first(fields, "content", "user", "refusal"))
	if message.Role == domain.RoleAssistant && content.Str == "null" {
		content = node{} // a turn that only called tools
	}
	if thought := verbatim(fields.Get("reasoning")); thought.Exists() {
		message.Parts = append(message.Parts, reasoningPart(thought).done())
	}
	message.Parts = appendBody(message.Parts, message.Role, verbatim(fields.Get("tool_call_id")), blocksOrText(content))
	var calls []domain.Part
	for _, call := range indexed(fields, "tool_calls.") {
		calls = append(calls, toolCallPart(verbatim(call.Get("id")), verbatim(first(call, "name", "function.name")),
			verbatim(first(call, "arguments", "function.arguments"))).done())
	}
	if name := verbatim(fields.Get("function_call.name")); name.Exists() {
		calls = append(calls, toolCallPart(node{}, name, verbatim(fields.Get("function_call.arguments"))).done())
	}
	message.Parts = appendCalls(message.Parts, calls)
	return message
}
