package genai

// geminiPart reads Gemini's parts. They have no type field, and the Python SDK
// writes their keys in snake case, with every unused one as null.
func geminiPart(kind string, fields object) builder {
	if kind != "" {
		return nil
	}
	if content := fields.take("text"); isString(content) {
		thought := fields.take("thought").Bool()
		switch {
		case fields.hasMore("thoughtSignature", "thought_signature"):
			return nil // some other object that has a text field
		case thought:
			return reasoningPart(content)
		default:
			return textPart(content)
		}
	}
	if call := fieldsOf(fields.take("functionCall", "function_call")); call != nil {
		return toolCallPart(call.take("id"), call.take("name"), call.take("args")).withRest(call)
	}
	if result := fieldsOf(fields.take("functionResponse", "function_response")); result != nil {
		return toolResponsePart(result.take("id"), result.take("response")).withRest(result)
	}
	return nestedMedia("", fieldsOf(fields.take("inlineData", "inline_data", "fileData", "file_data")))
}
