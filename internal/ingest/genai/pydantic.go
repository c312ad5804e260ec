package genai

import (
	"slices"
	"strings"

	"divergent/internal/domain"
)

// pydanticAI covers what pydantic-ai adds to otelAttributes: a run's whole history and result, a tool's
// arguments and response before its version 3, and a model call's messages as a list of events in its version 1.
var pydanticAI = convention{
	keys: factKeys{
		onTool:  {pydanticArguments},
		onAgent: {pydanticHistory, pydanticOldHistory},
		marker:  {pydanticEvents, "tool_response"},
	},
	contentKeys: []string{pydanticHistory, pydanticOldHistory, pydanticResult, pydanticArguments, pydanticParameters},
	input:       pydanticInput,
	output:      pydanticOutput,
	tools: func(span source) []domain.Tool {
		parameters := fieldsOf(loose(span.Attributes.Get(pydanticParameters)))
		return appendTools(appendTools(nil, parameters.get("function_tools")), parameters.get("output_tools"))
	},
}

const (
	pydanticHistory    = "pydantic_ai.all_messages"
	pydanticOldHistory = "all_messages_events"
	pydanticResult     = "final_result"
	pydanticEvents     = "events"
	pydanticArguments  = "tool_arguments"
	pydanticParameters = "model_request_parameters"
)

func pydanticInput(span source) *domain.Content {
	switch span.kind {
	case domain.KindTool:
		return valueContent(loose(span.Attributes.Get(pydanticArguments)))
	case domain.KindGeneration:
		given, _ := listedEvents(loose(span.Attributes.Get(pydanticEvents)))
		return spokenContent(given)
	default:
		asked, _ := pydanticRun(span)
		return spokenContent(asked)
	}
}

func pydanticOutput(span source) *domain.Content {
	switch span.kind {
	case domain.KindTool:
		return valueContent(loose(span.Attributes.Get("tool_response")))
	case domain.KindGeneration:
		_, choices := listedEvents(loose(span.Attributes.Get(pydanticEvents)))
		return spokenContent(choices)
	default:
		if result := loose(span.Attributes.Get(pydanticResult)); result.Exists() {
			return span.answerOf(result)
		}
		return pydanticLastWords(span)
	}
}

// pydanticLastWords is the answer of a run that has no final_result, as when it was streamed.
// A run that failed ends in a tool call or a request to retry, and has none.
func pydanticLastWords(span source) *domain.Content {
	_, after := pydanticRun(span)
	if len(after) == 0 {
		return nil
	}
	last := after[len(after)-1]
	if !isAssistant(last.Role) || callsText(last.Parts) != "" {
		return nil
	}
	return said(last.Role, last.Parts)
}

// pydanticRun splits a run's history after the question that started it.
func pydanticRun(span source) (asked, after []domain.Message) {
	history, _ := listedEvents(loose(first(span.Attributes, pydanticHistory, pydanticOldHistory)))
	for i, message := range slices.Backward(history) {
		words := messageText(message.Parts)
		isRetry := strings.HasSuffix(words, "Fix the errors and try again.") // sent in the user's name
		if isUser(message.Role) && words != "" && !isRetry {
			return history[:i+1], history[i+1:]
		}
	}
	return history, nil
}

// listedEvents reads a list of messages, which may be written as events with their attributes among the fields.
func listedEvents(list node) (messages, choices []domain.Message) {
	for item := range items(list) {
		fields := fieldsOf(item)
		event := fields.get("event.name").Str
		if event == choiceEvent {
			choices = append(choices, eventMessage(domain.RoleAssistant, fields.get("message")))
		} else if eventRoles[event] != "" || fields.has("role") {
			messages = append(messages, eventMessage(eventRoles[event], withoutAttributes(fields)))
		}
	}
	return messages, choices
}

func withoutAttributes(event object) node {
	var body builder
	for _, field := range event {
		if !strings.Contains(field.key, ".") {
			body = body.with(field.key, field.value)
		}
	}
	return body.node()
}

// pydanticPart reads the files in pydantic-ai's messages.
func pydanticPart(kind string, fields object) builder {
	if kind == "" {
		kind = fields.take("kind").Str // in version 1
	}
	switch kind {
	case "binary":
		return mediaOf(fields).inline(fields.take("content", "binary_content"))
	case "image-url", "audio-url", "video-url", "document-url":
		return mediaOf(fields).as(strings.TrimSuffix(kind, "-url")).at(fields.take("url"))
	}
	return nil
}
