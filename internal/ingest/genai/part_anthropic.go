package genai

// anthropicPart reads the content blocks of the Messages API. Its text and thinking are read by genAIPart.
func anthropicPart(kind string, fields object) builder {
	switch kind {
	case "tool_use", "server_tool_use", "mcp_tool_use":
		return toolCallPart(fields.take("id"), fields.take("name"), fields.take("input"))
	case "tool_result", "mcp_tool_result":
		return toolResponsePart(fields.take("tool_use_id"), fields.take("content"))
	case modalityImage, modalityDocument:
		source := fieldsOf(fields.take("source"))
		if source.get("type").Str == "text" {
			if content := source.get("data"); isString(content) {
				return textPart(content)
			}
		}
		return nestedMedia(kind, source)
	}
	return nil
}
