package genai

import (
	"strings"

	"divergent/internal/domain"
)

// openAIPart reads the content parts of Chat Completions and of Responses.
func openAIPart(kind string, fields object) builder {
	switch kind {
	case "input_text", "output_text", "refusal":
		if content := fields.take("text", "refusal"); isString(content) {
			return textPart(content)
		}
	case "image_url", "input_image":
		if fields.get("image_url").IsObject() {
			return nestedMedia(modalityImage, fieldsOf(fields.take("image_url")))
		}
		return media{modality: modalityImage}.from(fields)
	case "input_audio":
		return openAIAudio(fieldsOf(fields.take("input_audio")))
	case "image_generation_call":
		return media{modality: modalityImage}.inline(fields.take("result"))
	case "input_file":
		return media{}.from(fields)
	case "file":
		return nestedMedia("", fieldsOf(fields.take("file")))
	}
	return nil
}

func openAIAudio(audio object) builder {
	sound := media{modality: modalityAudio}
	if format := audio.take("format").Str; format != "" {
		sound.mimeType = "audio/" + format
	}
	return sound.from(audio)
}

// appendOpenAIExtras adds what a chat message holds beside its content.
func appendOpenAIExtras(parts []domain.Part, message object) []domain.Part {
	parts = appendParts(parts, message.take("refusal"))
	if audio := fieldsOf(message.take("audio")); audio != nil {
		parts = appendParts(parts, audio.take("transcript"))
		if recording := openAIAudio(audio); recording != nil {
			parts = append(parts, recording.done())
		}
	}
	calls := appendOpenAICalls(nil, message.take("tool_calls", "toolCalls"))
	calls = appendOpenAICalls(calls, message.take("function_call"))
	calls = appendOpenAICalls(calls, message.take("invalid_tool_calls"))
	if len(calls) == 0 { // LangChain keeps the provider's own calls here
		calls = appendOpenAICalls(nil, fieldsOf(message.get("additional_kwargs")).get("tool_calls", "function_call"))
	}
	return appendCalls(parts, calls)
}

// appendOpenAICalls reads calls as OpenAI nests them, or as LangChain and the AI SDK flatten them.
func appendOpenAICalls(parts []domain.Part, calls node) []domain.Part {
	for call := range items(calls) {
		outer := fieldsOf(call)
		function := outer
		if inner := fieldsOf(outer.get("function", "custom")); inner != nil {
			function = inner
		}
		name := function.get("name", "toolName")
		arguments := function.get("arguments", "args", "input")
		if name.Exists() || arguments.Exists() {
			parts = append(parts, toolCallPart(outer.get("id", "toolCallId"), name, arguments).done())
		} else if !isEmpty(call) {
			parts = append(parts, keptPart(call))
		}
	}
	return parts
}

// responsesItem reads the items of the Responses API that stand beside messages and have no role.
func responsesItem(item node, fields object) (domain.Message, bool) {
	var part domain.Part
	role := domain.RoleAssistant
	switch kind := fields.get("type").Str; {
	case kind == "function_call" || kind == "custom_tool_call":
		part = toolCallPart(fields.get("call_id", "callId", "id"), fields.get("name"),
			fields.get("arguments", "input")).done()
	case kind == "function_call_output" || kind == "custom_tool_call_output" || kind == "function_call_result":
		role = domain.RoleTool
		part = toolResponsePart(fields.get("call_id", "callId"), fields.get("output")).done()
	case kind == domain.PartReasoning && fields.has("summary"):
		part = responsesReasoning(item, fields)
	case kind != domain.PartToolCall && strings.HasSuffix(kind, "_call") && fields.has("id", "call_id"):
		part = appendParts(nil, item)[0] // a tool that the provider ran
	case strings.HasSuffix(kind, "_call_output"):
		role = domain.RoleTool
		part = keptPart(item)
	default:
		return domain.Message{}, false
	}
	return domain.Message{Role: role, Parts: []domain.Part{part}}, true
}

func responsesReasoning(item node, fields object) domain.Part {
	var paragraphs []string
	for _, key := range []string{"summary", "content"} {
		for paragraph := range items(fields.get(key)) {
			if paragraph.IsObject() {
				paragraph = paragraph.Get("text")
			}
			if !isString(paragraph) {
				return keptPart(item)
			}
			paragraphs = append(paragraphs, paragraph.Str)
		}
	}
	if len(paragraphs) == 0 && !isEmpty(fields.get("encrypted_content")) {
		return encryptedReasoning().done()
	}
	return reasoningPart(literal(strings.Join(paragraphs, "\n\n"))).done()
}
