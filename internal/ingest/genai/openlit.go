package genai

import "divergent/internal/domain"

// openLIT covers the names that OpenLIT used before it took up otelAttributes.
var openLIT = convention{
	keys: factKeys{
		userID:      {"gen_ai.request.user"},
		environment: {"gen_ai.environment"},
		service:     {"gen_ai.application_name"},
	},
	input: func(span source) *domain.Content {
		if span.kind == domain.KindTool { // on a generation, these are of a call that the model asked for
			return valueContent(decoded(first(span.Attributes, "gen_ai.tool.args", "gen_ai.tool.input")))
		}
		return span.inputOf(loose(span.Attributes.Get(promptEvent)))
	},
	output: func(span source) *domain.Content {
		return span.outputOf(loose(first(span.Attributes, completionEvent, "gen_ai.tool.output")))
	},
}
