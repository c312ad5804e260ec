package genai

// bedrockPart reads the blocks of the Converse API, whose one key names their
// type, and the flat copies of them that Strands makes with a type field.
func bedrockPart(kind string, fields object) builder {
	block := fields
	if kind == "" {
		if content := fields.get("text"); isString(content) && len(fields) == 1 {
			return textPart(fields.take("text"))
		}
		kind = fields[0].key
		block = fieldsOf(fields.take(kind))
	}
	switch kind {
	case "textBlock":
		if content := block.take("text"); isString(content) {
			return textPart(content)
		}
	case "toolUse", "toolUseBlock":
		if block.has("name") {
			return toolCallPart(block.take("toolUseId"), block.take("name"), block.take("input"))
		}
	case "toolResult", "toolResultBlock":
		if block.has("content") {
			return bedrockToolResult(block)
		}
	case "reasoningContent", "reasoningBlock", "reasoning":
		if inner := fieldsOf(block.get("reasoningText")); inner != nil {
			block = inner
		}
		if content := block.take("text"); isString(content) {
			return reasoningPart(content)
		}
		if block.has("redactedContent") {
			return encryptedReasoning()
		}
	case "citationsContent":
		if content := block.get("content"); content.Get("#").Int() == 1 && isString(content.Get("0.text")) {
			return textPart(content.Get("0.text")).with("citations", block.get("citations"))
		}
	case modalityImage, modalityVideo, modalityDocument:
		return bedrockMedia(kind, block)
	}
	return nil
}

func bedrockToolResult(block object) builder {
	part := toolResponsePart(block.take("toolUseId"), bedrockResult(block.take("content")))
	if block.take("status").Str == "error" {
		return failed(part)
	}
	return part
}

// bedrockResult unwraps a tool's result that is one block of JSON or text.
func bedrockResult(blocks node) node {
	if !blocks.IsArray() || blocks.Get("#").Int() != 1 {
		return blocks
	}
	block := fieldsOf(blocks.Get("0"))
	if result := block.take("json", "text"); result.Exists() && !block.hasMore("type") {
		return result
	}
	return blocks
}

func bedrockMedia(modality string, block object) builder {
	file := media{modality: modality}
	if format := block.take("format").Str; format == "pdf" {
		file.mimeType = "application/pdf"
	} else if format != "" && modality != modalityDocument {
		file.mimeType = modality + "/" + format
	}
	source := fieldsOf(block.take("source"))
	if bucket := fieldsOf(source.get("s3Location")); bucket != nil {
		source = bucket
	}
	part := file.from(source)
	if part == nil {
		return nil
	}
	return part.withRest(block)
}
