package queues

import (
	"divergent/internal/domain"
	"divergent/internal/scores/notes"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// answerWithNotes keeps a review's answers to the note questions. One that is left out stays as it is stored.
func (r *reviewer) answerWithNotes(item *itemRow, answers []domain.NoteAnswer) error {
	if len(answers)+len(r.queue.NoteQuestions) == 0 {
		return nil
	}
	trace := traces.ByKey(r.Tx, []int64{item.trace})[item.trace]
	if trace == nil {
		return domain.Errorf(domain.NotFound, "this item's trace has gone")
	}
	asking := notes.Asking{Trace: trace, ItemID: item.ID, SpanID: domain.OrZero(item.SpanID)}
	answered := map[string]bool{}
	for _, answer := range answers {
		question, isAsked := r.queue.NoteQuestion(answer.Name)
		if !isAsked || answered[answer.Name] {
			return domain.Invalid("notes", "has %q, which is not one of this queue's note questions, or has it twice",
				domain.Clip(answer.Name, 64))
		}
		answered[answer.Name] = true
		if err := question.Accept(answer); err != nil {
			return err
		}
		asking.NoteQuestion = question
		if err := asking.Answer(r.Tx, answer); err != nil {
			return err
		}
	}
	for _, question := range r.queue.NoteQuestions {
		asking.NoteQuestion = question
		if question.Required && !asking.HasText(r.Tx) {
			return domain.Invalid("notes."+question.Name, "needs an answer")
		}
	}
	return nil
}

// wasEverSubmitted also holds in a queue that asks only for notes, where a review has no answers of its own.
func (w *work) wasEverSubmitted() bool { return len(w.answers) > 0 || w.submittedAt != 0 }

// RenameMode follows a failure mode's new name in every queue's questions and rule.
func RenameMode(tx *store.Tx, from, into string) {
	isOld := func(name string) bool { return traces.ModeKey(name) == traces.ModeKey(from) }
	for _, queue := range All(tx) {
		queue.QueueSettings = queue.WithModeRenamed(isOld, into)
		SaveSettings(tx, queue)
	}
}
