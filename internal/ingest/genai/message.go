package genai

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
)

// parser finds the messages in a JSON value, in any provider's format.
type parser struct {
	role     string // for messages that name none
	expected bool   // the value is a model's request or response, so a loose match will do
	depth    int
}

// maxWrappers bounds how far into wrappers and nested lists messages are looked for.
const maxWrappers = 4

// messagesIn reads an attribute that is meant to hold messages.
func messagesIn(value node, role string) *domain.Content {
	if value.Raw == "[]" {
		return nil
	}
	return parser{role: role, expected: true}.content(value)
}

// content is the value's messages, or else the value as it came.
func (p parser) content(value node) *domain.Content {
	content := messageContent(p.messages(value))
	if content == nil {
		return valueContent(value)
	}
	if p.role == domain.RoleUser {
		content.Tools = requestTools(fieldsOf(value))
	}
	return content
}

func (p parser) messages(value node) []domain.Message {
	p.depth++
	if p.depth > maxWrappers {
		return nil
	}
	if isString(value) && p.depth > 1 { // encoded by itself, inside JSON. A user may type JSON too, so be strict.
		value = unwrapped(value)
		p.expected = false
	}
	if value.IsArray() {
		return p.list(value)
	}
	fields := fieldsOf(value)
	if inner := adkMessage(fields); inner.Exists() {
		return p.messages(inner)
	}
	if message, ok := p.message(value, fields); ok {
		return []domain.Message{message}
	}
	if message, ok := responsesItem(value, fields); ok {
		return []domain.Message{message}
	}
	return p.envelope(fields)
}

// list reads an array of messages. Where they are expected, an odd item among
// them is kept as a part; elsewhere it shows that the array is something else.
func (p parser) list(array node) (messages []domain.Message) {
	understood, joinable := false, false
	for item := range items(array) {
		fields := fieldsOf(item)
		message, whole := p.message(item, fields)
		if isString(item) {
			message, whole = encodedMessage(item)
		}
		if !whole && item.IsArray() {
			message, whole = langChainPair(item)
			if !whole {
				if batch := p.messages(item); len(batch) > 0 {
					messages = append(messages, batch...)
					understood = true
					continue
				}
			}
		}
		known := whole
		if !known {
			message, known = responsesItem(item, fields)
		}
		if !known && !p.expected {
			return nil
		}
		if !known {
			part := readPart(item, fieldsOf(item))
			known = part != nil && item.IsObject()
			if !known {
				part = keptPart(item)
			}
			message = domain.Message{Role: p.role, Parts: []domain.Part{part}}
		}
		understood = understood || known
		// What comes without a message of its own belongs to the turn beside it.
		last := len(messages) - 1
		sameSpeaker := last >= 0 && messages[last].Role == message.Role && message.Role != domain.RoleTool
		if sameSpeaker && (joinable || !whole) {
			messages[last].Parts = append(messages[last].Parts, message.Parts...)
		} else {
			messages = append(messages, message)
		}
		joinable = !whole
	}
	if !understood {
		return nil
	}
	return messages
}

// encodedMessage reads an item of a list in which each message is JSON text.
func encodedMessage(item node) (domain.Message, bool) {
	value := unwrapped(item)
	return parser{}.message(value, fieldsOf(value))
}

// roles maps each library's word for a speaker to the product's.
var roles = map[string]string{
	"system": domain.RoleSystem, "developer": "developer",
	"user": domain.RoleUser, "human": domain.RoleUser,
	"assistant": domain.RoleAssistant, "ai": domain.RoleAssistant, "model": domain.RoleAssistant,
	"tool": domain.RoleTool, "function": "function",
}

func roleNamed(name string) string { return cmp.Or(roles[name], name) }

// message reads one message, if the object is one.
func (p parser) message(value node, fields object) (domain.Message, bool) {
	role := fields.get("role").Str
	if role == "" {
		if named, inner := langChainMessage(fields); named != "" {
			return messageOf(named, value, inner), true
		}
	}
	speaks := fields.has("content", "parts", "tool_calls")
	if p.expected && role == "" && speaks && !fields.has("type") && !fields.hasMore(rolelessFields...) {
		role = p.role
	}
	// A model's structured answer, like an app's data, may have a field called role or content.
	if known := roles[role] != ""; speaks && known || p.expected && role != "" && (speaks || known) {
		return messageOf(role, value, fields), true
	}
	return domain.Message{}, false
}

var rolelessFields = slices.Concat(
	[]string{"content", "parts", "tool_calls", "refusal", "reasoning_content", "annotations"},
	messageLabels,
)

// messageOf reads the fields of a message whose role is settled.
func messageOf(role string, value node, fields object) domain.Message {
	message := domain.Message{Role: roleNamed(role), Name: fields.take("name").Str}
	message.Parts = reasoningBeside(fields)
	content := fields.take("content", "text")
	callID := fields.take("tool_call_id", "toolCallId")
	if message.Role == domain.RoleTool && !callID.Exists() {
		callID = fields.take("id")
	}
	parts := fields.take("parts")
	if callID.Exists() && !content.Exists() { // the parts are then the tool's response, as LiteLLM sends it
		content, parts = textOrParts(parts), node{}
	}
	message.Parts = appendBody(message.Parts, message.Role, callID, content)
	message.Parts = appendParts(message.Parts, parts)
	message.Parts = citeBeside(message.Parts, fields)
	message.Parts = appendOpenAIExtras(message.Parts, fields)
	if len(message.Parts) == 0 && fields.hasMore(messageLabels...) {
		message.Parts = []domain.Part{keptPart(value)}
	}
	return message
}

// textOrParts is the text of a list that holds just one text part, or else the list.
func textOrParts(parts node) node {
	only, _ := onlyItem(parts)
	if words := only.Get("content"); only.Get("type").Str == domain.PartText && isString(words) {
		return words
	}
	return parts
}

// reasoningBeside reads the reasoning that a message holds beside its content.
func reasoningBeside(message object) []domain.Part {
	keys := []string{"reasoning_content", "reasoning", "thinking"}
	thought := message.take(keys...)
	if isEmpty(thought) { // LangChain keeps the provider's own fields apart
		thought = fieldsOf(message.get("additional_kwargs")).get(keys...)
	}
	if !isEmpty(thought) {
		return []domain.Part{reasoningPart(thought).done()}
	}
	return appendParts(nil, message.take("reasoning_details", "thinking_blocks"))
}

// messageLabels are fields that describe a message, and aren't what it says.
var messageLabels = []string{
	"role",
	"type",
	"id",
	"index",
	"model",
	"status",
	"usage",
	"finish_reason",
	"stop_reason",
	"response_metadata",
	"usage_metadata",
}

// appendBody adds a message's content, which for a tool's message is the response to a call.
func appendBody(parts []domain.Part, role string, callID, content node) []domain.Part {
	isResponse := role == domain.RoleTool || role == "function" || callID.Str != ""
	if !isResponse || !content.Exists() && !callID.Exists() {
		return appendParts(parts, content)
	}
	if content.IsArray() {
		inner := appendParts(nil, content)
		if slices.ContainsFunc(inner, func(part domain.Part) bool { return partType(part) == domain.PartToolResponse }) {
			return append(parts, inner...)
		}
	}
	return append(parts, toolResponsePart(callID, content).done())
}

// appendCalls adds tool calls, bar those that the message's content has listed already.
func appendCalls(parts, calls []domain.Part) []domain.Part {
	if len(parts) == 0 || len(calls) == 0 {
		return append(parts, calls...)
	}
	listed := map[string]bool{}
	for _, part := range parts {
		if partType(part) == domain.PartToolCall {
			listed[callIdentity(part)] = true
		}
	}
	return append(parts, slices.DeleteFunc(calls, func(call domain.Part) bool { return listed[callIdentity(call)] })...)
}

func callIdentity(call domain.Part) string {
	return cmp.Or(nodeOf(call).Get("id").Str, string(call))
}
