package genai

import (
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// genkit is the convention of Genkit, in which every action has its input and its output as JSON.
var genkit = convention{
	keys: factKeys{
		kindName:  {genkitType},
		sessionID: {"genkit:metadata:agent:sessionId", "genkit:sessionId"},
	},
	contentKeys: []string{genkitInput, genkitOutput},
	kind: kindNames{
		domain.KindGeneration: {"model", "background-model"},
		domain.KindTool:       {"tool", "tool.v2"},
		domain.KindAgent:      {"agent"},
		domain.KindRetrieval:  {"retriever", "reranker"},
	}.reader(),
	amend:  genkitFacts,
	input:  genkitGiven,
	output: genkitReturned,
}

const (
	genkitType   = "genkit:metadata:subtype"
	genkitName   = "genkit:name"
	genkitInput  = "genkit:input"
	genkitOutput = "genkit:output"
)

// genkitFacts reads a model's action, which is named after the model and has its usage in the response.
func genkitFacts(span *otlp.Span, facts Facts) Facts {
	if facts.Kind != domain.KindGeneration && span.Attributes.Text(genkitType) != "embedder" {
		return facts
	}
	if facts.RequestModel == "" {
		facts.RequestModel = label(span.Attributes.Get(genkitName))
	}
	if usage := gjson.Get(span.Attributes.Text(genkitOutput), "usage"); usage.IsObject() {
		facts.InputTokens = jsonCount(usage.Get("inputTokens"))
		facts.OutputTokens = restOfTotal(
			facts.InputTokens, jsonCount(usage.Get("outputTokens")), jsonCount(usage.Get("totalTokens")))
	}
	return facts
}

// isGenkitGenerate knows the span around a model's calls and its tools. It is the root when there is no flow.
func isGenkitGenerate(span source) bool { return span.Attributes.Text(genkitName) == "generate" }

func genkitGiven(span source) *domain.Content {
	input := decoded(span.Attributes.Get(genkitInput))
	if isGenkitGenerate(span) {
		return messagesIn(input, domain.RoleUser)
	}
	if query := genkitText(input.Get("query")); span.kind == domain.KindRetrieval && query.Exists() {
		return valueContent(query)
	}
	return span.inputOf(input)
}

func genkitReturned(span source) *domain.Content {
	output := decoded(span.Attributes.Get(genkitOutput))
	if isGenkitGenerate(span) {
		return messagesIn(output, domain.RoleAssistant)
	}
	if found := output.Get("documents"); span.kind == domain.KindRetrieval && found.IsArray() {
		return genkitDocuments(found)
	}
	return span.outputOf(output)
}

func genkitDocuments(found node) *domain.Content {
	var documents [][]byte
	for item := range items(found) {
		content := genkitText(item)
		if !content.Exists() {
			return valueContent(found)
		}
		documents = append(documents, document(content, node{}, node{}, item.Get("metadata")))
	}
	return listContent(documents)
}

// genkitText is the text of a document, or absent if it holds anything else.
func genkitText(document node) node {
	parts := appendParts(nil, document.Get("content"))
	for _, part := range parts {
		if partType(part) != domain.PartText {
			return node{}
		}
	}
	if len(parts) == 0 {
		return node{}
	}
	return literal(messageText(parts))
}

// genkitPart reads Genkit's parts, which have no type field. Bare text is read as Gemini's.
func genkitPart(kind string, fields object) builder {
	if kind != "" {
		return nil
	}
	if call := fieldsOf(fields.take("toolRequest")); call != nil {
		return toolCallPart(call.take("ref"), call.take("name"), call.take("input")).withRest(call)
	}
	if result := fieldsOf(fields.take("toolResponse")); result != nil {
		return toolResponsePart(result.take("ref"), result.take("output")).withRest(result)
	}
	if file := fieldsOf(fields.take("media")); file != nil {
		return nestedMedia("", file)
	}
	words := fields.take("text")
	thought := fields.take("reasoning")
	switch {
	case fields.hasMore("metadata"):
		return nil // some other object that has one of those fields
	case isString(words) && !thought.Exists():
		return textPart(words)
	case isString(thought) && !words.Exists():
		return reasoningPart(thought)
	default:
		return nil
	}
}
