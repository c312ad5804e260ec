package genai

import "divergent/internal/domain"

// mastra covers what Mastra's exporter adds to otelAttributes. Spans other than model
// calls and tools keep their content under their own type, as in mastra.agent_run.input.
var mastra = convention{
	input: func(span source) *domain.Content {
		return span.inputOf(mastraValue(span, "input"))
	},
	output: func(span source) *domain.Content {
		return span.outputOf(mastraValue(span, "output"))
	},
}

func mastraValue(span source, side string) node {
	spanType := span.Attributes.Text("mastra.span.type")
	if spanType == "" {
		return node{}
	}
	return loose(span.Attributes.Get("mastra." + spanType + "." + side))
}
