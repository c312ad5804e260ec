package genai

import (
	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// pipecat is Pipecat's convention. Its attributes have names that any app might use, so they
// are read only on its own spans, and on others that are known to be a model's, an agent's or a tool's.
var pipecat = convention{
	keys: factKeys{
		kindName:  {"service.operation"},
		sessionID: {"conversation.id"},
		onTool:    {pipecatToolName},
		marker:    {"input", "output", "transcript", "text", "text_output", "context_messages"},
	},
	contentKeys: []string{"tool.arguments", "tool.result"},
	kind:        kindNames{domain.KindGeneration: {"llm_request", "llm_response"}}.reader(),
	amend: func(span *otlp.Span, facts Facts) Facts {
		if span.Attributes.Text("tool.result_status") == "error" {
			facts.Status = domain.StatusError
		}
		return facts
	},
	input:  pipecatInput,
	output: pipecatOutput,
	system: func(span source) []domain.Part {
		return systemParts(verbatim(pipecatValue(span, "system", "system_instruction")))
	},
	tools: func(span source) []domain.Tool { return appendTools(nil, loose(pipecatValue(span, "tools"))) },
}

const pipecatToolName = "tool.function_name"

// pipecatValue is absent on another library's span.
func pipecatValue(span source, keys ...string) otlp.Value {
	if !span.hasScope("pipecat") {
		return otlp.Value{}
	}
	return first(span.Attributes, keys...)
}

// plainlyNamed is absent on a span that may have nothing to do with a model, where output may be a file's name.
func plainlyNamed(span source, keys ...string) node {
	if span.kind == domain.KindSpan && !span.hasScope("pipecat") {
		return node{}
	}
	return loose(first(span.Attributes, keys...))
}

// transcribesBot is true of speech-to-speech models, which also write down their own words.
func transcribesBot(span source) bool { return span.Attributes.Text("transcript.is_input") == "false" }

func pipecatInput(span source) *domain.Content {
	if heard := verbatim(pipecatValue(span, "transcript")); heard.Exists() && !transcribesBot(span) {
		return spoken(domain.RoleUser, heard)
	}
	return span.inputOf(plainlyNamed(span, "tool.arguments", "input", "context_messages"))
}

func pipecatOutput(span source) *domain.Content {
	if transcribesBot(span) {
		return spoken(domain.RoleAssistant, verbatim(pipecatValue(span, "transcript")))
	}
	if output := plainlyNamed(span, "tool.result", "output"); output.Exists() {
		return span.answerOf(output)
	}
	return spoken(domain.RoleAssistant, verbatim(pipecatValue(span, "text_output", "text")))
}
