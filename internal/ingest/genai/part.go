package genai

import (
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// partReaders each know one format's parts, and return nothing for the rest.
// They take the fields that they understand; the others stay on the part.
var partReaders = []func(kind string, fields object) builder{
	genAIPart, openAIPart, anthropicPart, vercelPart, bedrockPart, geminiPart, genkitPart, pydanticPart,
}

// readPart normalises a piece of a message, or returns nil if no format has its like.
func readPart(value node, fields object) domain.Part {
	if isString(value) && !isEmpty(value) {
		return textPart(value).done()
	}
	if len(fields) == 0 {
		return nil
	}
	kind := fields.get("type").Str
	for _, read := range partReaders {
		if part := read(kind, fields); part != nil {
			return part.withRest(fields).done()
		}
		for i := range fields {
			fields[i].taken = false
		}
	}
	return nil
}

// appendParts adds content that is text, one part or a list of them.
func appendParts(parts []domain.Part, content node) []domain.Part {
	for item := range items(content) {
		if part := readPart(item, fieldsOf(item)); part != nil {
			parts = append(parts, part)
		} else if !isEmpty(item) {
			parts = append(parts, keptPart(item))
		}
	}
	return parts
}

// blocksOrText reads an attribute in which a list of parts is flattened to JSON
// text. A user can also type JSON, so it must look like parts to count as them.
func blocksOrText(content node) node {
	if !strings.HasPrefix(content.Str, "[") {
		return content
	}
	blocks, _ := parse(content.Str)
	for block := range items(blocks) {
		if block.IsObject() && readPart(block, fieldsOf(block)) != nil {
			return blocks
		}
	}
	return content
}

// keptPart keeps what wasn't understood. A part has to be an object.
func keptPart(value node) domain.Part {
	if value.IsObject() {
		return domain.Part(value.Raw)
	}
	return valuePart(value)
}

// valuePart shows any value as text.
func valuePart(value node) domain.Part { return textPart(value).done() }

func nodeOf(raw []byte) node {
	if len(raw) > 0 && raw[0] == '"' {
		return valueAt(asString(raw), 0)
	}
	return gjson.Parse(asString(raw))
}

func partType(part domain.Part) string { return gjson.Get(asString(part), "type").Str }

func newPart(kind string) builder {
	return append(append(append(make(builder, 0, 96), `{"type":"`...), kind...), '"')
}

func asText(value node) node {
	if isString(value) {
		return value
	}
	return literal(value.Raw)
}

func textPart(content node) builder { return newPart(domain.PartText).with("content", asText(content)) }

func reasoningPart(content node) builder {
	return newPart(domain.PartReasoning).with("content", asText(content))
}

// encryptedReasoning stands for reasoning that only its provider can read.
func encryptedReasoning() builder {
	return reasoningPart(literal("")).with("encrypted", gjson.Parse("true"))
}

func toolCallPart(id, name, arguments node) builder {
	if isString(arguments) {
		if value, ok := parse(arguments.Str); ok {
			arguments = value
		}
	}
	return newPart(domain.PartToolCall).with("id", id).with("name", name).with("arguments", arguments)
}

func toolResponsePart(id, response node) builder {
	if !response.Exists() {
		response = gjson.Parse("null")
	}
	return newPart(domain.PartToolResponse).with("id", id).with("response", response)
}

// failed marks a tool's response as an error, the way Anthropic does.
func failed(response builder) builder { return response.with("is_error", gjson.Parse("true")) }

// genAIPart reads the parts of OpenTelemetry's conventions, which are the product's
// own. Text and reasoning are spelled much the same by every provider.
func genAIPart(kind string, fields object) builder {
	switch kind {
	case domain.PartText:
		if content := fields.take("content", "text"); isString(content) {
			return textPart(content)
		}
	case domain.PartReasoning, "thinking", "reasoning.text", "reasoning.summary":
		if content := fields.take("content", "text", "thinking", "reasoning", "summary"); isString(content) {
			return reasoningPart(content)
		}
		if fields.take("encrypted_content").Exists() && !fields.has("summary") {
			return encryptedReasoning()
		}
	case "redacted_thinking", "redacted-reasoning", "reasoning.encrypted":
		fields.take("data")
		return encryptedReasoning()
	case domain.PartToolCall:
		return toolCallPart(fields.take("id"), fields.take("name"), fields.take("arguments", "args"))
	case domain.PartToolResponse:
		return toolResponsePart(fields.take("id"), fields.take("response", "result"))
	case domain.PartBlob:
		return mediaOf(fields).inline(fields.take("content"))
	case domain.PartURI:
		return mediaOf(fields).at(fields.take("uri"))
	case domain.PartFile:
		return mediaOf(fields).stored(fields.take("file_id"))
	}
	return nil
}
