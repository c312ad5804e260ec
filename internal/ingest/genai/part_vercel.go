package genai

// vercelPart reads the AI SDK's parts. Version 5 renamed args to input, and result to output.
// LangChain's standard blocks and MCP's results hold their media in the same way.
func vercelPart(kind string, fields object) builder {
	switch kind {
	case "tool-call":
		return toolCallPart(fields.take("toolCallId"), fields.take("toolName"), fields.take("input", "args"))
	case "resource":
		return nestedMedia("", fieldsOf(fields.take("resource")))
	case "tool-result":
		return vercelToolResult(fields)
	case modalityImage, modalityAudio, modalityVideo:
		return mediaOf(fields).as(kind).from(fields)
	case "file", "media", "image-data", "file-data":
		return mediaOf(fields).from(fields)
	}
	return nil
}

func vercelToolResult(fields object) builder {
	result := fields.take("output", "result")
	isError := fields.take("isError").Bool()
	if tagged := fieldsOf(result); fields.has("output") && tagged.has("value") && !tagged.hasMore("type", "value") {
		switch tagged.get("type").Str {
		case "error-text", "error-json":
			result = tagged.get("value")
			isError = true
		case "text", "json", "content":
			result = tagged.get("value")
		}
	}
	part := toolResponsePart(fields.take("toolCallId"), result).with("name", fields.take("toolName"))
	if isError {
		return failed(part)
	}
	return part
}
