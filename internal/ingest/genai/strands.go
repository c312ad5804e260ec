package genai

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// strands covers where Strands Agents departs from otelEvents. On a tool's span,
// the "tool message" holds the call's arguments and the "choice" its result.
var strands = convention{
	input: func(span source) *domain.Content {
		return valueContent(decoded(strandsToolEvent(span, toolMessageEvent, "content")))
	},
	output: func(span source) *domain.Content {
		return valueContent(bedrockResult(loose(strandsToolEvent(span, choiceEvent, "message"))))
	},
	system: strandsSystem,
}

func strandsToolEvent(span source, name, key string) otlp.Value {
	if span.kind == domain.KindTool {
		for _, event := range span.Events {
			if event.Name == name {
				return event.Attributes.Get(key)
			}
		}
	}
	return otlp.Value{}
}

// strandsSystem reads an agent's prompt, which the TypeScript SDK encodes as JSON and the Python one doesn't.
func strandsSystem(span source) []domain.Part {
	if span.kind != domain.KindAgent {
		return nil
	}
	return systemParts(decoded(span.Attributes.Get("system_prompt")))
}
