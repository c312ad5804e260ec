package genai

import (
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// Input is what a span was given, or nil.
func Input(span *otlp.Span) *domain.Content {
	from := sourceOf(span)
	content := from.prompt()
	if content == nil || from.kind == domain.KindTool {
		return content
	}
	if content.Tools == nil {
		content.Tools = toolsOnOffer(span.Attributes)
	}
	for convention := range from.readers.each {
		if content.Tools == nil && convention.tools != nil {
			content.Tools = convention.tools(from)
		}
	}
	if content.Tools == nil && from.kind == domain.KindGeneration {
		content.Tools = toolsInSettings(span.Attributes)
	}
	return content
}

// Prompt is Input without the search for tools, for a caller that needs only what was said.
func Prompt(span *otlp.Span) *domain.Content { return sourceOf(span).prompt() }

func (s source) prompt() *domain.Content {
	var content *domain.Content
	var system []domain.Part
	for convention := range s.readers.each {
		if content == nil && convention.input != nil {
			content = convention.input(s)
		}
		if system == nil && convention.system != nil {
			system = convention.system(s)
		}
	}
	switch {
	case len(system) == 0:
		return content
	case content == nil:
		return messageContent(withSystem(system, nil))
	case content.Messages != nil:
		content.Messages = withSystem(system, content.Messages)
		return content
	default:
		asked := domain.Message{Role: domain.RoleUser, Parts: []domain.Part{valuePart(nodeOf(content.Value))}}
		return messageContent(withSystem(system, []domain.Message{asked}))
	}
}

// Output is what a span gave back, or nil.
func Output(span *otlp.Span) *domain.Content {
	from := sourceOf(span)
	for convention := range from.readers.each {
		if convention.output == nil {
			continue
		}
		if content := convention.output(from); content != nil {
			return content
		}
	}
	return nil
}

func sourceOf(span *otlp.Span) source {
	var found findings
	found.gather(span.Attributes)
	return source{span, found.kind(), found.conventions | alwaysRead}
}

// inputOf reads a value that could be anything: a request, messages, or the app's own data.
func (s source) inputOf(value node) *domain.Content {
	if s.kind == domain.KindTool {
		return valueContent(value)
	}
	return parser{role: domain.RoleUser, expected: s.kind == domain.KindGeneration}.content(value)
}

// outputOf is inputOf for a response, which may also be retrieved documents.
func (s source) outputOf(value node) *domain.Content {
	if s.kind == domain.KindRetrieval {
		return documentContent(value)
	}
	content := parser{role: domain.RoleAssistant, expected: s.kind == domain.KindGeneration}.content(value)
	if s.kind == domain.KindTool && content != nil &&
		(len(content.Messages) != 1 || content.Messages[0].Role != domain.RoleTool) {
		return valueContent(value) // a tool that fetches a chat isn't holding one
	}
	return content
}

// answerOf is outputOf for a value that is the model's own words when it is text.
func (s source) answerOf(value node) *domain.Content {
	isModel := s.kind == domain.KindGeneration || s.kind == domain.KindAgent
	if isModel && isString(value) {
		return spoken(domain.RoleAssistant, value)
	}
	return s.outputOf(value)
}

func valueContent(value node) *domain.Content {
	if isNull(value) {
		return nil
	}
	return &domain.Content{Value: []byte(value.Raw)}
}

func messageContent(messages []domain.Message) *domain.Content {
	if len(messages) == 0 {
		return nil
	}
	for i := range messages {
		if messages[i].Parts == nil {
			messages[i].Parts = []domain.Part{}
		}
	}
	return &domain.Content{Messages: messages}
}

// said is content of one message, or nil if it has no parts.
func said(role string, parts []domain.Part) *domain.Content {
	if len(parts) == 0 {
		return nil
	}
	return messageContent([]domain.Message{{Role: role, Parts: parts}})
}

// spoken is said, for a text.
func spoken(role string, words node) *domain.Content { return said(role, appendParts(nil, words)) }

// systemParts reads a system prompt sent as text, as parts or as whole messages.
func systemParts(prompt node) (parts []domain.Part) {
	for item := range items(prompt) {
		fields := fieldsOf(item)
		if fields.has("role", "parts") {
			message, _ := parser{role: domain.RoleSystem, expected: true}.message(item, fields)
			parts = append(parts, message.Parts...)
		} else if part := readPart(item, fields); part != nil {
			parts = append(parts, part)
		} else if !isEmpty(item) {
			parts = append(parts, valuePart(item))
		}
	}
	return parts
}

// withSystem puts a system prompt at the head of the messages, less what they already say.
func withSystem(system []domain.Part, messages []domain.Message) []domain.Message {
	if len(system) == 0 {
		return messages
	}
	repeated := map[string]bool{}
	for _, message := range messages {
		if domain.IsSystem(message.Role) {
			for _, part := range message.Parts {
				repeated[partIdentity(part)] = true
			}
		}
	}
	if len(repeated) > 0 {
		system = slices.DeleteFunc(system, func(part domain.Part) bool { return repeated[partIdentity(part)] })
	}
	switch {
	case len(system) == 0:
		return messages
	case len(messages) > 0 && messages[0].Role == domain.RoleSystem:
		messages[0].Parts = append(system, messages[0].Parts...)
		return messages
	default:
		return slices.Insert(messages, 0, domain.Message{Role: domain.RoleSystem, Parts: system})
	}
}

func partIdentity(part domain.Part) string {
	if partType(part) == domain.PartText {
		return nodeOf(part).Get("content").Raw
	}
	return string(part)
}
