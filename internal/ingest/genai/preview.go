package genai

import (
	"slices"
	"strings"

	"divergent/internal/domain"
)

// Question is the plain text of what was asked: the last thing a user said, or a value's text.
func Question(content *domain.Content) string {
	if content == nil {
		return ""
	}
	if content.Messages == nil {
		return Unescaped(questionIn(nodeOf(content.Value), 0))
	}
	return Unescaped(lastQuestion(content.Messages))
}

// EarlierQuestions are the texts of what a user said before the Question, in order.
func EarlierQuestions(content *domain.Content) (asked []string) {
	for _, message := range domain.OrZero(content).Messages {
		if !isUser(message.Role) {
			continue
		}
		if said := messageText(message.Parts); strings.TrimSpace(said) != "" {
			asked = append(asked, said)
		}
	}
	return asked[:max(len(asked)-1, 0)]
}

// Answer is the plain text of the final answer: the last thing the assistant
// said, else the tools it called, or a value's text.
func Answer(content *domain.Content) string {
	if content == nil {
		return ""
	}
	if content.Messages == nil {
		return Unescaped(answerIn(nodeOf(content.Value), 0))
	}
	return Unescaped(lastAnswer(content.Messages))
}

func lastQuestion(messages []domain.Message) string {
	if asked := last(messages, isUser, messageText); asked != "" {
		return asked
	}
	return last(messages, func(role string) bool { return roles[role] == "" }, messageText)
}

// lastAnswer looks only past the last question, since an output may repeat earlier turns and their answers.
func lastAnswer(messages []domain.Message) string {
	for i, message := range slices.Backward(messages) {
		if isUser(message.Role) && messageText(message.Parts) != "" {
			messages = messages[i+1:]
			break
		}
	}
	if answer := last(messages, isAssistant, finalText); answer != "" {
		return answer
	}
	if calls := last(messages, isAssistant, callsText); calls != "" {
		return calls
	}
	return last(messages, isOtherSpeaker, resultText)
}

func isUser(role string) bool      { return role == domain.RoleUser }
func isAssistant(role string) bool { return role == domain.RoleAssistant }

func isOtherSpeaker(role string) bool {
	return !isUser(role) && !isAssistant(role) && !domain.IsSystem(role)
}

// last renders the latest message in one of some roles that gives any text.
func last(messages []domain.Message, inRole func(string) bool, render func([]domain.Part) string) string {
	for _, message := range slices.Backward(messages) {
		if !inRole(message.Role) {
			continue
		}
		if rendered := render(message.Parts); strings.TrimSpace(rendered) != "" {
			return rendered
		}
	}
	return ""
}

// joinParts renders the parts of one type, a line each.
func joinParts(parts []domain.Part, kind string, render func(part node) string) string {
	var lines []string
	for _, part := range parts {
		if partType(part) != kind {
			continue
		}
		if line := render(nodeOf(part)); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func messageText(parts []domain.Part) string {
	return joinParts(parts, domain.PartText, func(part node) string { return fieldsOf(part).get("content").Str })
}

// finalText passes over what was said on the way, in a message that holds an agent's whole run.
func finalText(parts []domain.Part) string {
	for i, part := range slices.Backward(parts) {
		if kind := partType(part); kind != domain.PartToolResponse && kind != "server_tool_call_response" {
			continue
		}
		if after := messageText(parts[i+1:]); after != "" {
			return withoutThinking(after)
		}
		break
	}
	return withoutThinking(messageText(parts))
}

func callsText(parts []domain.Part) string {
	return joinParts(parts, domain.PartToolCall, func(part node) string {
		arguments := part.Get("arguments")
		if isEmpty(arguments) {
			arguments = node{}
		}
		if isString(arguments) {
			arguments.Raw = arguments.Str
		}
		return part.Get("name").Str + "(" + arguments.Raw + ")"
	})
}

func resultText(parts []domain.Part) string {
	if words := messageText(parts); words != "" {
		return words
	}
	return joinParts(parts, domain.PartToolResponse, func(part node) string {
		if part.Get("is_error").Bool() {
			return "error: " + outline(part.Get("response"))
		}
		return outline(part.Get("response"))
	})
}
