package chat

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// bare is an exchange as its user would have seen it. What a version of an app is known
// by is left out: system prompts, tools and their use, reasoning, and the names of agents.
type bare struct {
	earlier, asked []domain.Message
	value          json.RawMessage // an input that isn't messages
	question       string
	output         *domain.Content
}

func bareOf(conversation domain.Conversation) bare {
	exchange := Of(conversation.Input, conversation.Output)
	b := bare{
		earlier:  spoken(exchange.Earlier),
		asked:    spoken(exchange.Asked),
		question: genai.Question(conversation.Input),
	}
	if len(exchange.Asked) == 0 {
		b.value = exchange.Input
	}
	answer := spoken(exchange.Answer)
	if len(answer) == 0 {
		answer = keepParts(exchange.Answer, isToolPart) // then the calls are the answer
	}
	if len(answer) > 0 {
		b.output = &domain.Content{Messages: answer}
	} else if exchange.Output != nil {
		b.output = &domain.Content{Value: exchange.Output}
	}
	return b
}

// spoken keeps what the user and the app said to each other.
func spoken(messages []domain.Message) []domain.Message {
	messages = slices.DeleteFunc(slices.Clone(messages), func(message domain.Message) bool {
		return domain.IsSystem(message.Role) || message.Role == domain.RoleTool
	})
	return keepParts(messages, func(part domain.Part) bool {
		return !isToolPart(part) && typeOf(part) != domain.PartReasoning
	})
}

func keepParts(messages []domain.Message, isKept func(domain.Part) bool) (kept []domain.Message) {
	for _, message := range messages {
		var parts []domain.Part
		for _, part := range message.Parts {
			if isKept(part) {
				parts = append(parts, withoutThinking(message.Role, part))
			}
		}
		if len(parts) > 0 {
			kept = append(kept, domain.Message{Role: message.Role, Parts: parts})
		}
	}
	return kept
}

// withoutThinking removes the reasoning that some models put in their text.
func withoutThinking(role string, part domain.Part) domain.Part {
	if role != domain.RoleAssistant || typeOf(part) != domain.PartText {
		return part
	}
	thinking, text := genai.SplitThinking(gjson.GetBytes(part, "content").String())
	if thinking == "" {
		return part
	}
	return said(role, text).Parts[0]
}

// input is all that was asked. Of a value it gives only the question, since its other fields may be settings.
func (b bare) input() *domain.Content {
	if b.value != nil && b.question != "" {
		return asContent([]domain.Message{said(domain.RoleUser, b.question)})
	}
	return asContent(slices.Concat(b.earlier, b.asked))
}

func asContent(messages []domain.Message) *domain.Content {
	if len(messages) == 0 {
		return nil
	}
	return &domain.Content{Messages: messages}
}

// Bare gives a conversation's input and output with nothing that tells which version of an app it came from.
func Bare(conversation domain.Conversation) (input, output *domain.Content) {
	b := bareOf(conversation)
	return b.input(), b.output
}

// Compare arranges two bare conversations, so that what both were given is there once.
func Compare(first, second domain.Conversation) domain.PairContent {
	a := bareOf(first)
	b := bareOf(second)
	pair := domain.PairContent{A: domain.PairSide{Output: a.output}, B: domain.PairSide{Output: b.output}}
	sameQuestion := len(a.asked) > 0 && areSame(a.asked, b.asked)
	value := sharedValue(a.value, b.value)
	switch {
	case value != nil && a.question == b.question:
		pair.Input = &domain.Content{Value: value}
	case areSame(domain.OrZero(a.input()).Messages, domain.OrZero(b.input()).Messages):
		pair.Input = a.input()
	case sameQuestion:
		pair.Input = asContent(a.asked)
		pair.A.Input = asContent(a.earlier)
		pair.B.Input = asContent(b.earlier)
	default:
		pair.A.Input = a.input()
		pair.B.Input = b.input()
	}
	return pair
}

func areSame(a, b []domain.Message) bool { return len(a) == len(b) && sharedStart(a, b) == len(a) }

// sharedValue is a value that both are or, of two objects, the fields on which they agree. It is nil if there is none.
func sharedValue(a, b json.RawMessage) json.RawMessage {
	if slices.Equal(a, b) {
		return a
	}
	var fields, others map[string]json.RawMessage
	if json.Unmarshal(a, &fields) != nil || json.Unmarshal(b, &others) != nil {
		return nil
	}
	maps.DeleteFunc(fields, func(name string, value json.RawMessage) bool { return !slices.Equal(value, others[name]) })
	if len(fields) == 0 {
		return nil
	}
	shared, _ := json.Marshal(fields) // it was JSON already
	return shared
}
