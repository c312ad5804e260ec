package genai

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// otelEvents is OpenTelemetry's GenAI convention for span events and log records:
// an event for each message, or events that carry the span convention's attributes.
var otelEvents = convention{input: eventsInput, output: eventsOutput, system: eventsSystem}

const (
	toolMessageEvent = "gen_ai.tool.message"
	choiceEvent      = "gen_ai.choice"
	detailsEvent     = "gen_ai.client.inference.operation.details"
	promptEvent      = "gen_ai.content.prompt" // this and the next are the oldest form
	completionEvent  = "gen_ai.content.completion"
)

var eventRoles = map[string]string{
	"gen_ai.system.message":    domain.RoleSystem,
	"gen_ai.developer.message": "developer",
	"gen_ai.user.message":      domain.RoleUser,
	"gen_ai.assistant.message": domain.RoleAssistant,
	toolMessageEvent:           domain.RoleTool,
}

// IsEvent reports whether a log record with this event name is worth joining to its span.
func IsEvent(name string) bool {
	switch name {
	case choiceEvent, detailsEvent, promptEvent, completionEvent, claudeAnswerEvent, "gen_ai.evaluation.result":
		return true
	default:
		return eventRoles[name] != ""
	}
}

func eventsInput(span source) *domain.Content {
	if content := detailedMessages(span, domain.RoleUser, otelInputMessages, "gen_ai.prompt"); content != nil {
		return content
	}
	var messages []domain.Message
	for _, event := range span.Events {
		if role := eventRoles[event.Name]; role != "" {
			messages = append(messages, eventMessage(role, eventPayload(event)))
		}
	}
	return spokenContent(messages)
}

func eventsOutput(span source) *domain.Content {
	if content := detailedMessages(span, domain.RoleAssistant, otelOutputMessages, "gen_ai.completion"); content != nil {
		return content
	}
	type choice struct {
		index   int64
		message domain.Message
	}
	var choices []choice
	for _, event := range span.Events {
		if event.Name != choiceEvent {
			continue
		}
		payload := eventPayload(event)
		fields := fieldsOf(payload)
		if inner := fields.get("message"); inner.Exists() {
			payload = inner
		}
		message := eventMessage(domain.RoleAssistant, payload)
		if fields.has("message") { // some libraries put the calls beside the message
			message.Parts = appendCalls(message.Parts, appendOpenAICalls(nil, fields.get("tool_calls")))
		}
		choices = append(choices, choice{fields.get("index").Int(), message})
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(a.index, b.index) })
	messages := make([]domain.Message, len(choices))
	for i, choice := range choices {
		messages[i] = choice.message
	}
	return spokenContent(messages)
}

func eventsSystem(span source) []domain.Part {
	for _, event := range span.Events {
		if event.Name != detailsEvent {
			continue
		}
		if parts := otelSystem(eventDetails(event)); len(parts) > 0 {
			return parts
		}
	}
	return nil
}

// spokenContent is nil for the empty events that are sent when content capture is off.
func spokenContent(messages []domain.Message) *domain.Content {
	if !slices.ContainsFunc(messages, func(message domain.Message) bool { return len(message.Parts) > 0 }) {
		return nil
	}
	return messageContent(messages)
}

// detailedMessages gathers messages from the events that hold them under one of these keys.
func detailedMessages(span source, role string, keys ...string) *domain.Content {
	var messages []domain.Message
	for _, event := range span.Events {
		if event.Name != detailsEvent && event.Name != promptEvent && event.Name != completionEvent {
			continue
		}
		switch content := messagesIn(loose(first(eventDetails(event), keys...)), role); {
		case content == nil:
		case content.Messages != nil:
			messages = append(messages, content.Messages...)
		default:
			messages = append(messages, domain.Message{Role: role, Parts: []domain.Part{valuePart(nodeOf(content.Value))}})
		}
	}
	return messageContent(messages)
}

func eventDetails(event otlp.Event) otlp.Attributes {
	if event.Body.Kind == otlp.Map {
		return append(event.Body.Fields(), event.Attributes...)
	}
	return event.Attributes
}

// eventPayload is a log record's body. A span event has none, and uses its attributes instead.
func eventPayload(event otlp.Event) node {
	if present(event.Body) {
		return loose(event.Body)
	}
	if body := event.Attributes.Get("gen_ai.event.content"); present(body) {
		return loose(body)
	}
	var payload builder
	for _, key := range []string{"role", "id", "index", "content", "message"} {
		payload = payload.with(key, blocksOrText(verbatim(event.Attributes.Get(key))))
	}
	return payload.with("tool_calls", loose(event.Attributes.Get("tool_calls"))).node()
}

func eventMessage(role string, payload node) domain.Message {
	if fields := fieldsOf(payload); fields != nil {
		return messageOf(cmp.Or(fields.get("role").Str, role), payload, fields)
	}
	return domain.Message{Role: role, Parts: appendBody(nil, role, node{}, payload)}
}
