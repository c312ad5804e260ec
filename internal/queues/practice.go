package queues

import (
	"divergent/internal/db"
	"divergent/internal/domain"
)

// isPractice reports whether answering an item is practice. It isn't for someone who reviewed it before it became so.
func isPractice(item *itemRow, w *work) bool {
	return w.state == domain.Practiced || (item.role == domain.PracticeItem && !w.state.Handled())
}

// nextPractice is the practice item that the reviewer must answer before any other, or nil.
func (r *reviewer) nextPractice() *itemRow {
	if r.practicePassed {
		return nil
	}
	wanted := withRole(r.Tx, r.queue, domain.PracticeItem).And(`NOT `+handledBy, r.author.ID)
	return firstItem(r.Tx, "queue_items_known", wanted)
}

// practiceSoFar loads the queue's practice items, and the reviewer's answers in this try.
func (r *reviewer) practiceSoFar() (items []*itemRow, answered []*work) {
	items = firstItems(r.Tx, "queue_items_known", withRole(r.Tx, r.queue, domain.PracticeItem), domain.MaxGoldItems)
	answered = db.All(r, scanWork, selectWork+`WHERE w.project = ? AND w.queue = ? AND w.position IN (?)
		AND w.author = ? AND w.state = 'practiced'`, r.Project, r.queue.ID, db.In(positionsOf(items)), r.author.ID)
	return items, answered
}

// roundWith says how far the reviewer is with the practice round, if the item is a part of it.
func (r *reviewer) roundWith(item *itemRow) *domain.PracticeRound {
	if item.role != domain.PracticeItem {
		return nil
	}
	items, answered := r.practiceSoFar()
	return &domain.PracticeRound{Items: len(items), Answered: len(answered), Try: r.practiceFailures + 1}
}

// practice grades the answers to a practice item, and stores no score. Only the first answers of a try count.
func (r *reviewer) practice(item *itemRow, w *work, answers []domain.Answer) (*domain.Feedback, error) {
	if w.state == domain.Practiced {
		return r.feedbackOn(item, w), nil
	}
	if r.claimed != item.position {
		return nil, domain.Errorf(domain.Conflict, "practice items are answered in turn; claim the next one")
	}
	w.answers = answers
	r.move(item, w, domain.Practiced)
	feedback := r.feedbackOn(item, w)
	if !r.practicePassed && r.nextPractice() == nil {
		feedback.Outcome = r.endRound()
	}
	return feedback, nil
}

func (r *reviewer) feedbackOn(item *itemRow, w *work) *domain.Feedback {
	if item.role != domain.PracticeItem {
		return nil // its answers may be a secret now
	}
	_, misses := answerKeyTo(r.Tx, r.queue, item).grade(item.position, w.answers)
	return &domain.Feedback{Misses: r.turnMisses(item, misses)}
}

// endRound lets the reviewer through, starts the round again, or after the last try pauses them.
func (r *reviewer) endRound() *domain.PracticeOutcome {
	items, answered := r.practiceSoFar()
	key := answerKeyTo(r.Tx, r.queue, items...)
	var outcome domain.PracticeOutcome
	for _, w := range answered {
		graded, misses := key.grade(w.position, w.answers)
		outcome.Answers += graded
		outcome.Right += graded - len(misses)
	}
	outcome.Passed = outcome.Answers == 0 || float64(outcome.Right)/float64(outcome.Answers) >= r.queue.PassMark
	if outcome.Passed {
		r.practicePassed = true
		return &outcome
	}

	r.practiceFailures++
	outcome.TriesLeft = max(domain.PracticeTries-r.practiceFailures, 0)
	if outcome.TriesLeft == 0 {
		r.pause(domain.PausedForPractice)
		return &outcome
	}
	for _, w := range answered {
		w.answers = nil
		r.move(itemAt(r.Tx, r.queue, w.position), w, domain.Leased)
	}
	r.claimed = 0
	return &outcome
}
