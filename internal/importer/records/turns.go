package records

import (
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// turn is what a user said, and all that happened until they spoke again.
type turn struct {
	asked  []domain.Message // after the system prompt
	calls  []toolCall
	answer []domain.Message
}

type toolCall struct {
	id, name          string
	arguments, result value
	isAnswered        bool
	failed            bool
}

// turnSplitter cuts a conversation into turns, a message at a time.
type turnSplitter struct {
	system   []domain.Message // in force
	current  turn
	wasAsked bool
}

// startsTurn reports whether a message can't be part of the turn in hand.
func (s *turnSplitter) startsTurn(message domain.Message) bool {
	isAnswered := len(s.current.calls)+len(s.current.answer) > 0
	return isAnswered && asks(message)
}

// take gives the turn in hand, and starts the next.
func (s *turnSplitter) take() turn {
	done := s.current
	done.asked = slices.Concat(s.system, done.asked)
	s.current = turn{}
	return done
}

func (s *turnSplitter) add(message domain.Message) {
	switch {
	case !s.wasAsked && len(s.current.asked) == 0 && domain.IsSystem(message.Role):
		s.system = append(s.system, message)
	case asks(message):
		s.wasAsked = true
		s.current.asked = append(s.current.asked, message)
	case !s.wasAsked: // a greeting is what the first question followed
		s.current.asked = append(s.current.asked, message)
	default:
		s.current.addReply(message)
	}
}

// addReply takes the calls and their results out of a message, to be steps of their own.
func (t *turn) addReply(message domain.Message) {
	var said []domain.Part
	for _, part := range message.Parts {
		fields := gjson.ParseBytes(part)
		switch typeOf(part) {
		case domain.PartToolCall:
			call := toolCall{id: fields.Get("id").Str, name: fields.Get("name").Str, arguments: fields.Get("arguments")}
			t.calls = append(t.calls, call)
		case domain.PartToolResponse:
			t.addResult(message.Name, fields)
		default:
			said = append(said, part)
		}
	}
	if len(said) > 0 {
		message.Parts = said
		t.answer = append(t.answer, message)
	}
}

// addResult answers the first open call that has the result's id, or any if it has none.
func (t *turn) addResult(name string, result value) {
	id := result.Get("id").Str
	at := slices.IndexFunc(t.calls, func(call toolCall) bool {
		return !call.isAnswered && (call.id == id || call.id == "" || id == "")
	})
	if at < 0 {
		at = len(t.calls)
		t.calls = append(t.calls, toolCall{id: id, name: name})
	}
	t.calls[at].result = result.Get("response")
	t.calls[at].failed = result.Get("is_error").Bool()
	t.calls[at].isAnswered = true
}

func splitTurns(messages []domain.Message) (turns []turn) {
	var splitter turnSplitter
	for _, message := range messages {
		if splitter.startsTurn(message) {
			turns = append(turns, splitter.take())
		}
		splitter.add(message)
	}
	return append(turns, splitter.take())
}
