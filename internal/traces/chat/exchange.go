// Package chat arranges what was sent so that each message is read once. Apps resend the whole
// history with every question, and agents often give it back again with their answer.
package chat

import (
	"encoding/json"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// Exchange is an input and its output, in the order in which they are read.
type Exchange struct {
	System  []domain.Message
	Tools   []domain.Tool
	Earlier []domain.Message // what was said before the question
	Asked   []domain.Message // the question, and whatever follows it in the input
	Answer  []domain.Message // what the output adds

	// Input and Output are what isn't messages: a whole value, or the fields beside a chat.
	Input, Output json.RawMessage
}

// Of arranges a trace's or a step's input and output around what the user last asked.
func Of(input, output *domain.Content) Exchange {
	return arrange(input, output, QuestionStart)
}

// OfSpan arranges a span by itself. What is earlier is what the previous model call, if any, was given too.
func OfSpan(span, previous *domain.Span) Exchange {
	if span.Kind == domain.KindTool { // a tool that takes or fetches a chat isn't holding one
		input := domain.OrZero(span.Input)
		output := domain.OrZero(span.Output)
		return Exchange{Asked: input.Messages, Input: input.Value, Answer: output.Messages, Output: output.Value}
	}
	before := domain.OrZero(domain.OrZero(previous).Input).Messages
	return arrange(span.Input, span.Output, func(given []domain.Message) int {
		return min(sharedStart(given, before), len(given)-1)
	})
}

func arrange(input, output *domain.Content, countEarlier func([]domain.Message) int) Exchange {
	exchange := Exchange{Tools: domain.OrZero(input).Tools}
	var given []domain.Message
	given, exchange.Input = messagesOf(input)
	exchange.Answer, exchange.Output = messagesOf(output)

	prompts := 0
	for prompts < len(given) && domain.IsSystem(given[prompts].Role) {
		prompts++
	}
	start := max(countEarlier(given), prompts)
	exchange.System = given[:prompts]
	exchange.Earlier = slices.Clip(given[prompts:start])
	exchange.Asked = given[start:]
	if given == nil {
		given = []domain.Message{said(domain.RoleUser, genai.Question(input))}
	}
	exchange.removeEcho(given)
	return exchange
}

// messagesOf also finds the chat in an app's own state, and then returns the state's other fields.
func messagesOf(content *domain.Content) ([]domain.Message, json.RawMessage) {
	if content == nil {
		return nil, nil
	}
	if messages, rest := genai.ChatIn(content.Value); messages != nil {
		return messages, rest
	}
	return content.Messages, content.Value
}

// removeEcho takes the input out of an output that repeats it. What the output
// has before the question and the input lacks, such as a remembered turn, is earlier.
func (e *Exchange) removeEcho(given []domain.Message) {
	question := lastIndex(given, asks)
	if question < 0 {
		return
	}
	asked := identityOf(given[question])
	echo := lastIndex(e.Answer, func(message domain.Message) bool { return identityOf(message) == asked })
	if echo < 0 {
		return
	}
	known := identities{}
	known.add(given)
	for _, message := range e.Answer[:echo] {
		if !known.has(message) {
			e.Earlier = append(e.Earlier, message)
		}
	}
	e.Answer = e.Answer[echo+sharedStart(e.Answer[echo:], given[question:]):]
}

// QuestionStart is where the last question begins. A user may send several messages before any reply.
func QuestionStart(messages []domain.Message) int {
	start := max(lastIndex(messages, asks), 0)
	for i, message := range slices.Backward(messages[:start]) {
		if asks(message) {
			start = i
		} else if !domain.IsSystem(message.Role) {
			break
		}
	}
	return start
}

// AfterQuestion is what follows the last question, such as tool calls and their results.
func AfterQuestion(messages []domain.Message) []domain.Message {
	return messages[lastIndex(messages, asks)+1:]
}

// asks reports whether a user said something. Some providers also send tools' results in the user's name.
func asks(message domain.Message) bool {
	return message.Role == domain.RoleUser && slices.ContainsFunc(message.Parts, func(part domain.Part) bool {
		return typeOf(part) != domain.PartToolResponse
	})
}

// sharedStart counts the messages that two lists begin with.
func sharedStart(a, b []domain.Message) (shared int) {
	for shared < min(len(a), len(b)) && identityOf(a[shared]) == identityOf(b[shared]) {
		shared++
	}
	return shared
}

func lastIndex(messages []domain.Message, matches func(domain.Message) bool) int {
	for i, message := range slices.Backward(messages) {
		if matches(message) {
			return i
		}
	}
	return -1
}
