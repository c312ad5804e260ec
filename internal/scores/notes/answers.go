package notes

import (
	"strings"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Asking is one of a queue's note questions, asked of the caller about one item.
type Asking struct {
	domain.NoteQuestion
	Trace          *traces.Row
	ItemID, SpanID string
}

func (a Asking) stored(tx *store.Tx) *row {
	return withKey(tx, a.Trace.Key, domain.AnswerKey(a.ItemID, a.Name))
}

// HasText reports whether the caller's stored answer has any.
func (a Asking) HasText(tx *store.Tx) bool {
	note := a.stored(tx)
	return note != nil && strings.TrimSpace(note.Text) != ""
}

// Answer keeps an accepted answer as a note. It changes only what the question
// asks for, so the modes that a lead has since sorted the note into stay.
func (a Asking) Answer(tx *store.Tx, answer domain.NoteAnswer) error {
	old := a.stored(tx)
	request := domain.NewNote{SpanID: a.SpanID, Key: domain.AnswerKey(a.ItemID, a.Name)}
	if old != nil {
		request.Text = old.Text
		request.Modes = old.Modes
	}
	if a.Kind == domain.AsksForText {
		request.Text = answer.Text
	}
	for _, offered := range a.Modes {
		request.Modes = withoutMode(request.Modes, offered)
		if domain.HasMode(answer.Modes, offered) {
			request.Modes = append(request.Modes, offered)
		}
	}

	isErased := a.Kind == domain.AsksForText && strings.TrimSpace(answer.Text) == ""
	if !isErased && !domain.IsEmptyNote(request.Text, request.Modes) {
		_, err := Add(tx, a.Trace, request, a.Title)
		return err
	}
	if old != nil {
		remove(tx, old)
	}
	return nil
}
