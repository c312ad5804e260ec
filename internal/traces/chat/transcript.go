package chat

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
)

// Transcript follows a session's turns in order, and leaves out of each what an earlier one has shown.
// Its zero value is ready for the first turn.
type Transcript struct {
	shown      identities
	unanswered identities // the questions since the last answer, which the next turn sends again
	system     identities
	tools      identity
	history    []domain.Message // what the last turn was given before its question
}

// Next takes the next turn, and returns what is new in it.
func (t *Transcript) Next(turn Exchange) Exchange {
	if t.shown == nil {
		t.shown = identities{}
		t.unanswered = identities{}
	}
	fresh := turn
	fresh.System = t.changedSystem(turn.System)
	fresh.Tools = t.changedTools(turn.Tools)
	// Most of a history is the last turn's over again. Comparing with that is far quicker than hashing it.
	repeated := repeatedStart(turn.Earlier, t.history)
	t.history = turn.Earlier
	turn.Earlier = turn.Earlier[QuestionStart(turn.Earlier[:repeated]):]
	fresh.Earlier = t.notShown(turn.Earlier)
	for len(fresh.Asked) > 1 && asks(fresh.Asked[1]) && t.unanswered.has(fresh.Asked[0]) {
		fresh.Asked = fresh.Asked[1:]
	}
	t.remember(turn)
	return fresh
}

// repeatedStart counts the messages that two lists begin with, byte for byte.
func repeatedStart(a, b []domain.Message) (repeated int) {
	sameBytes := func(x, y domain.Part) bool { return bytes.Equal(x, y) }
	for repeated < min(len(a), len(b)) && a[repeated].Role == b[repeated].Role &&
		slices.EqualFunc(a[repeated].Parts, b[repeated].Parts, sameBytes) {
		repeated++
	}
	return repeated
}

func (t *Transcript) changedSystem(system []domain.Message) []domain.Message {
	current := identities{}
	current.add(system)
	previous := t.system
	t.system = current
	if maps.Equal(current, previous) {
		return nil
	}
	return system
}

func (t *Transcript) changedTools(tools []domain.Tool) []domain.Tool {
	current := identityOf(domain.Message{Parts: tools})
	if len(tools) == 0 || current == t.tools {
		return nil
	}
	t.tools = current
	return tools
}

// notShown keeps the history that no turn has shown, as when a turn wasn't traced or a message was edited.
// Tool calls that follow a shown question were that turn's steps.
func (t *Transcript) notShown(history []domain.Message) (kept []domain.Message) {
	inShownTurn := false
	for _, message := range history {
		shown := t.shown.has(message)
		if asks(message) {
			inShownTurn = shown
		}
		if !shown && (!inShownTurn || !usesTools(message)) {
			kept = append(kept, message)
		}
	}
	return kept
}

func (t *Transcript) remember(turn Exchange) {
	asked := turn.Asked
	if len(asked) == 0 {
		asked = []domain.Message{said(domain.RoleUser, genai.Question(valueOf(turn.Input)))}
	}
	t.shown.add(slices.Concat(turn.Earlier, asked, turn.Answer))
	answer := valueOf(turn.Output)
	if len(turn.Answer) > 0 {
		answer = &domain.Content{Messages: turn.Answer}
	}
	t.shown.add([]domain.Message{said(domain.RoleAssistant, genai.Answer(answer))})
	if answer == nil {
		t.unanswered.add(asked)
	} else {
		clear(t.unanswered)
	}
}

func valueOf(value json.RawMessage) *domain.Content {
	if value == nil {
		return nil
	}
	return &domain.Content{Value: value}
}
