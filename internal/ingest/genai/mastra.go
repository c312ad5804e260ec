package genai

import "divergent/internal/domain"

// mastra covers what Mastra's exporter adds to otelAttributes. Spans other than model
// calls and tools keep their content under their own type, as in mastra.agent_run.input.
var mastra = convention{
	input: func(span source) *domain.Content {
		return span.inputOf(mastraValue(span, "input"))
	},
	output: mastraOutput,
}

const (
	mastraType    = "mastra.span.type"
	mastraUserKey = "mastra.metadata.resourceId" // whose memory it is, which is usually the user
)

func mastraValue(span source, side string) node {
	spanType := span.Attributes.Text(mastraType)
	if spanType == "" {
		return node{}
	}
	return loose(span.Attributes.Get("mastra." + spanType + "." + side))
}

func mastraOutput(span source) *domain.Content {
	output := mastraValue(span, "output")
	if !output.Exists() {
		return nil
	}
	switch span.Attributes.Text(mastraType) {
	case "agent_run", "model_generation", "model_step":
		if answer := mastraAnswer(fieldsOf(output)); answer != nil {
			return answer
		}
	}
	return span.outputOf(output)
}

// mastraAnswer reads a result as a message, unless it holds more than a message can show.
func mastraAnswer(result object) *domain.Content {
	var parts []domain.Part
	for thought := range items(result.take("reasoning")) {
		words := fieldsOf(fieldsOf(thought).get("payload")).get("text")
		if !isString(words) {
			return nil
		}
		parts = append(parts, reasoningPart(words).done())
	}
	parts = appendParts(parts, result.take("text"))
	parts = appendOpenAICalls(parts, result.take("toolCalls"))
	if result.hasMore("reasoningText", "warnings") {
		return nil
	}
	return said(domain.RoleAssistant, parts)
}
