package genai

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// general holds what any span may carry: OpenTelemetry's general attributes, and
// input.value and output.value, which began in OpenInference and are now widely set by hand.
var general = convention{
	keys: factKeys{
		userID:      {"user.id", "enduser.id"},
		environment: {"deployment.environment.name", "deployment.environment"},
		service:     {"service.name"},
	},
	input: func(span source) *domain.Content {
		return span.inputOf(typedValue(span.Attributes, "input.value", "input.mime_type"))
	},
	output: func(span source) *domain.Content {
		return span.outputOf(typedValue(span.Attributes, "output.value", "output.mime_type"))
	},
}

func typedValue(attributes otlp.Attributes, key, typeKey string) node {
	switch value := attributes.Get(key); attributes.Text(typeKey) {
	case "application/json":
		return decoded(value)
	case "text/plain":
		return verbatim(value)
	default:
		return loose(value)
	}
}
