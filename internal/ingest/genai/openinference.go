package genai

import (
	"cmp"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// openInference is Arize's convention, which flattens messages into numbered attributes.
var openInference = convention{
	keys: factKeys{
		kindName:         {"openinference.span.kind"},
		responseModel:    {"llm.response.model_name", "llm.model_name", "embedding.model_name", "reranker.model_name"},
		requestModel:     {"llm.request.model_name"},
		inputTokens:      {"llm.token_count.prompt"},
		outputTokens:     {"llm.token_count.completion"},
		totalTokens:      {"llm.token_count.total"},
		thinkingTokens:   {"llm.token_count.completion_details.reasoning"},
		cacheReadTokens:  {"llm.token_count.prompt_details.cache_read"},
		cacheWriteTokens: {"llm.token_count.prompt_details.cache_write"},
		marker:           {openInferenceParameters},
	},
	kind: kindNames{
		domain.KindGeneration: {"llm"},
		domain.KindTool:       {"tool"},
		domain.KindAgent:      {"agent"},
		domain.KindRetrieval:  {"retriever", "reranker"},
		domain.KindSpan:       {"chain", "prompt", "embedding", "guardrail", "evaluator"},
	}.reader(),
	amend:  openInferenceRequestModel,
	input:  openInferenceInput,
	output: openInferenceOutput,
}

const openInferenceParameters = "llm.invocation_parameters"

func openInferenceRequestModel(span *otlp.Span, facts Facts) Facts {
	if facts.RequestModel == "" {
		facts.RequestModel = gjson.Get(text(span.Attributes.Get(openInferenceParameters)), "model").Str
	}
	return facts
}

func openInferenceInput(span source) *domain.Content {
	messages := openInferenceMessages(span.Attributes, "llm.input_messages.", domain.RoleUser)
	if len(messages) == 0 {
		return openInferencePlainInput(span)
	}
	if span.DroppedAttributes > 0 { // the SDK's cap loses numbered messages, but spares the whole request
		if whole := general.input(span); whole != nil && len(whole.Messages) >= len(messages) {
			return whole
		}
	}
	if !domain.IsSystem(messages[0].Role) { // Anthropic's system prompt is left in the request
		request := first(span.Attributes, openInferenceParameters, "input.value")
		system := requestSystem(fieldsOf(loose(request)))
		if len(system) == 0 && span.Attributes.Text("llm.system") != "openai" {
			system = requestSystem(fieldsOf(loose(span.Attributes.Get("input.value"))))
		}
		messages = withSystem(system, messages)
	}
	return messageContent(messages)
}

// openInferencePlainInput reads the inputs that aren't messages, where input.value doesn't repeat them.
func openInferencePlainInput(span source) *domain.Content {
	if present(span.Attributes.Get("input.value")) {
		return nil
	}
	prompts := appendParts(nil, verbatim(span.Attributes.Get("llm.prompts")))
	for _, prompt := range indexed(span.Attributes, "llm.prompts.") {
		prompts = appendParts(prompts, verbatim(prompt.Get("prompt.text")))
	}
	for _, embedding := range indexed(span.Attributes, "embedding.embeddings.") {
		prompts = appendParts(prompts, verbatim(embedding.Get("embedding.text")))
	}
	return cmp.Or(said(domain.RoleUser, prompts), valueContent(verbatim(span.Attributes.Get("reranker.query"))))
}

func openInferenceOutput(span source) *domain.Content {
	messages := openInferenceMessages(span.Attributes, "llm.output_messages.", domain.RoleAssistant)
	if content := spokenContent(messages); content != nil {
		return content
	}
	var documents [][]byte
	for _, prefix := range []string{"retrieval.documents.", "reranker.output_documents."} {
		for _, found := range indexed(span.Attributes, prefix) {
			documents = append(
				documents,
				document(verbatim(found.Get("document.content")), verbatim(found.Get("document.id")),
					decoded(found.Get("document.score")), loose(found.Get("document.metadata"))),
			)
		}
	}
	if len(documents) > 0 {
		return listContent(documents)
	}
	var completions []domain.Part
	for _, choice := range indexed(span.Attributes, "llm.choices.") {
		completions = appendParts(completions, verbatim(choice.Get("completion.text")))
	}
	return said(domain.RoleAssistant, completions)
}

func openInferenceMessages(attributes otlp.Attributes, prefix, role string) (messages []domain.Message) {
	for _, fields := range indexed(attributes, prefix) {
		message := domain.Message{
			Role: roleNamed(cmp.Or(text(fields.Get("message.role")), role)),
			Name: text(fields.Get("message.name")),
		}
		content := verbatim(fields.Get("message.content"))
		callID := verbatim(fields.Get("message.tool_call_id"))
		blocks := indexed(fields, "message.contents.")
		if !content.Exists() && callID.Exists() && len(blocks) > 0 &&
			blocks[0].Text("message_content.type") == domain.PartText {
			content = verbatim(blocks[0].Get("message_content.text"))
			blocks = blocks[1:]
		}
		message.Parts = appendBody(nil, message.Role, callID, content)
		for _, block := range blocks {
			message.Parts = append(message.Parts, openInferencePart(block))
		}
		var calls []domain.Part
		for _, call := range indexed(fields, "message.tool_calls.") {
			calls = append(calls, openInferenceCall(call))
		}
		if name := verbatim(fields.Get("message.function_call_name")); name.Exists() {
			calls = append(calls,
				toolCallPart(node{}, name, verbatim(fields.Get("message.function_call_arguments_json"))).done())
		}
		message.Parts = appendCalls(message.Parts, calls)
		messages = append(messages, message)
	}
	return messages
}

func openInferencePart(block otlp.Attributes) domain.Part {
	kind := block.Text("message_content.type")
	content := verbatim(block.Get("message_content.text"))
	var part builder
	switch image := first(block, "message_content.image.image.url", "message_content.image.url"); {
	case present(block.Get("tool_call.function.name")):
		return openInferenceCall(block)
	case present(image):
		part = media{modality: modalityImage}.at(verbatim(image))
	case kind == modalityAudio:
		part = media{modality: modalityAudio}.at(verbatim(block.Get("message_content.audio.audio.url")))
	case !content.Exists() && present(block.Get("message_content.encrypted_content")), kind == "redacted_thinking":
		part = encryptedReasoning()
	case kind == domain.PartReasoning || kind == "thinking":
		part = reasoningPart(content)
	case content.Exists() || kind == domain.PartText:
		part = textPart(content)
	}
	if part == nil {
		return keptPart(jsonOrText(asString(block.AppendJSON(nil))))
	}
	return part.done()
}

func openInferenceCall(call otlp.Attributes) domain.Part {
	return toolCallPart(verbatim(call.Get("tool_call.id")), verbatim(call.Get("tool_call.function.name")),
		verbatim(call.Get("tool_call.function.arguments"))).done()
}
