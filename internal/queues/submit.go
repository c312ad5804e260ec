package queues

import (
	"context"
	"errors"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
)

// Submit stores a review as the caller's ordinary scores, all or none. It needs
// no lease, so late work is kept. Submitting again amends, and still counts once.
func (s Service) Submit(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	review domain.Review,
) (domain.ItemResult, error) {
	submit := func(r *reviewer, item *itemRow, w *work, result *domain.ItemResult) (err error) {
		answers, err := r.answersIn(review, item, w)
		if err != nil {
			return err
		}
		if isPractice(item, w) {
			result.Feedback, err = r.practice(item, w, answers)
			return err
		}
		if err := r.answerWithNotes(item, review.Notes); err != nil {
			return err
		}
		isFirst := !w.wasEverSubmitted()
		stored, err := r.submit(item, w, answers)
		if item.Pair == nil { // a preference would tell which side is which
			result.Scores = stored
		}
		if err == nil && isFirst {
			r.checkQuality(item, w)
		}
		return err
	}
	return s.actOnItem(ctx, caller, queueID, itemID, submit)
}

// answersIn checks a review, and gives its answers with the parts that it keeps taken from what is stored.
func (r *reviewer) answersIn(review domain.Review, item *itemRow, w *work) (answers []domain.Answer, _ error) {
	if err := review.Check(r.queue.Criteria); err != nil {
		return nil, err
	}
	for _, answer := range review.Scores {
		answer.Value = r.turn(item, answer.Value)
		if slices.Contains(review.KeepValues, answer.Name) {
			answer.Value = r.standingAnswer(item, w, answer.Name).Value
		}
		if slices.Contains(review.KeepComments, answer.Name) {
			answer.Comment = r.standingAnswer(item, w, answer.Name).Comment
		}
		if !answer.Value.IsNull() {
			if err := checkValue(r.Tx, item, answer); err != nil {
				return nil, inField("scores."+answer.Name, err)
			}
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func checkValue(tx *store.Tx, item *itemRow, answer domain.Answer) error {
	if err := answer.Value.Check(); err != nil {
		return err
	}
	return scores.CheckValue(tx, item.part, judgementOf(answer))
}

// inField says which part of the request an error is about.
func inField(field string, err error) error {
	if invalid, ok := errors.AsType[*domain.Error](err); ok && invalid.Field != "" {
		invalid.Field = field
	}
	return err
}

func (r *reviewer) submit(item *itemRow, w *work, answers []domain.Answer) (stored []domain.Score, _ error) {
	if !w.wasEverSubmitted() {
		r.noteFirstSubmission(item, w, answers)
	} else if !w.stands {
		r.withdrawFirstAnswers(item, false)
	}
	for _, answer := range answers {
		if answer.Value.IsNull() {
			r.abstain(item, answer)
			if err := r.takeBackScore(item, answer.Name); err != nil {
				return nil, err
			}
			continue
		}
		score, err := r.setScore(item, w, answer)
		if err != nil {
			return nil, err
		}
		stored = append(stored, score)
		if _, amends := domain.AnswerTo(w.answers, answer.Name); !amends && !w.isGold() {
			r.keepFirstAnswer(item, answer)
		}
	}

	// An answer to a question that the queue has dropped stays a part of the review.
	for _, earlier := range w.answers {
		if _, answered := domain.AnswerTo(answers, earlier.Name); !answered && w.stands {
			answers = append(answers, earlier)
		}
	}
	w.answers = answers
	w.stands = true
	w.submittedAt = r.Now
	w.byFlag = false
	r.previous = item.position
	r.skipped = 0
	r.move(item, w, domain.Submitted)
	return stored, nil
}

func (r *reviewer) noteFirstSubmission(item *itemRow, w *work, answers []domain.Answer) {
	if w.claimedAt == 0 {
		w.claimedAt = r.Now
	} else if !w.state.Handled() {
		w.took = max(r.Now-w.claimedAt, 1)
	}
	if item.role == domain.GoldItem {
		w.goldAnswers = answers
	}
	r.turns++
}

// keepFirstAnswer stores what the queue's agreement goes by, which later amendments don't change.
func (r *reviewer) keepFirstAnswer(item *itemRow, answer domain.Answer) {
	r.Exec(`INSERT INTO queue_answers (project, queue, position, name, author, trace, part, data_type, number, category)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
		r.Project, r.queue.ID, item.position, answer.Name, r.author.ID, item.trace, string(item.part),
		string(answer.Value.Type), answer.Value.Number, answer.Value.Text)
}

func (r *reviewer) withdrawFirstAnswers(item *itemRow, withdrawn bool) {
	r.Exec(`UPDATE queue_answers SET withdrawn = ? WHERE project = ? AND queue = ? AND position = ? AND author = ?`,
		withdrawn, r.Project, r.queue.ID, item.position, r.author.ID)
}
