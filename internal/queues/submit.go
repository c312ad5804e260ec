package queues

import (
	"context"
	"errors"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/scores"
)

// Submit stores a review as the caller's ordinary scores, all or none. It needs
// no lease, so late work is kept. Submitting again amends, and still counts once.
func (s Service) Submit(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	review domain.Review,
) (domain.ItemResult, error) {
	return s.withItem(ctx, caller, queueID, itemID, func(r *reviewer, item *itemRow, w *work) ([]domain.Score, error) {
		return r.submit(item, w, review)
	})
}

func (r *reviewer) submit(item *itemRow, w *work, review domain.Review) (stored []domain.Score, _ error) {
	if err := review.Check(r.queue.Criteria); err != nil {
		return nil, err
	}
	review.Scores = r.withKept(item, w, review)
	earlier := map[string]domain.Value{}
	for _, answer := range w.answers {
		earlier[answer.Name] = answer.Value
	}
	for _, answer := range review.Scores {
		before, amends := earlier[answer.Name] // not so for a question added since
		score, err := r.storeAnswer(item, answer, before)
		if invalid, ok := errors.AsType[*domain.Error](err); ok && invalid.Field != "" {
			invalid.Field = "scores." + answer.Name
		}
		if err != nil {
			return nil, err
		}
		if score == nil {
			continue
		}
		if stored = append(stored, *score); !amends {
			r.Exec(`INSERT INTO queue_answers (project, queue, position, name, author, trace, part, data_type, number,
				category) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
				ON CONFLICT DO NOTHING`,
				r.Project, item.queue, item.position, answer.Name, r.Caller.Author.ID, item.trace, string(item.part),
				string(answer.Value.Type), answer.Value.Number, answer.Value.Text)
		}
	}
	if len(w.answers) == 0 && w.state == domain.Leased {
		w.took = max(r.Now-w.claimedAt, 1)
	}
	if w.state != domain.Submitted {
		addReviews(r.Tx, r.queue, item, 1)
		r.reviewed++
	}
	w.state, w.answers, r.previous = domain.Submitted, review.Scores, item.position
	saveWork(r.Tx, item, w)
	r.save()
	return stored, nil
}

// withKept is a review's answers, with the parts that it keeps taken from what is stored.
func (r *reviewer) withKept(item *itemRow, w *work, review domain.Review) (answers []domain.Answer) {
	for _, answer := range review.Scores {
		keepsValue := slices.Contains(review.KeepValues, answer.Name)
		keepsComment := slices.Contains(review.KeepComments, answer.Name)
		if keepsValue || keepsComment {
			stored := r.storedAnswer(item, w, answer.Name)
			if keepsValue {
				answer.Value = stored.Value
			}
			if keepsComment {
				answer.Comment = stored.Comment
			}
		}
		answers = append(answers, answer)
	}
	return answers
}

// storedAnswer is the reviewer's score or, without one, the reason they gave for not being able to judge.
func (r *reviewer) storedAnswer(item *itemRow, w *work, name string) domain.Opinion {
	score := scores.Mine(r.Tx, item.target(), name)
	for _, answer := range w.answers {
		if score == nil && answer.Name == name && answer.Value.IsNull() {
			return domain.Opinion{Comment: answer.Comment}
		}
	}
	return score.Opinion()
}

// storeAnswer makes the reviewer's score say what the answer does. "Can't judge"
// takes back this review's earlier answer, but not a score that was made elsewhere.
func (r *reviewer) storeAnswer(item *itemRow, answer domain.Answer, before domain.Value) (*domain.Score, error) {
	old := scores.Mine(r.Tx, item.target(), answer.Name)
	if answer.Value.IsNull() {
		if old != nil && !before.IsNull() {
			scores.Delete(r.Tx, old)
		}
		return nil, nil
	}
	judgement, err := domain.Judgement{Name: answer.Name, Value: answer.Value, Comment: answer.Comment}.Clean()
	if err != nil {
		return nil, err
	}
	if scores.IsUnchanged(old, answer.Value, answer.Comment) {
		return old, scores.CheckCriterion(r.Tx, judgement) // which may have changed since
	}
	score, err := scores.Set(r.Tx, item.target(), judgement, old)
	return &score, err
}

// Skip gives an item up for others, and with flag also brings it to a lead's notice. A submitted review stands.
func (s Service) Skip(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	reason domain.Reason,
	flag bool,
) (domain.ItemResult, error) {
	if err := domain.CheckComment("reason", reason.Reason); err != nil {
		return domain.ItemResult{}, err
	}
	if reason.Author != "" {
		return domain.ItemResult{}, domain.Invalid("author", "is only for reopen")
	}
	return s.withItem(ctx, caller, queueID, itemID, func(r *reviewer, item *itemRow, w *work) ([]domain.Score, error) {
		r.skip(item, w, reason.Reason, flag)
		return nil, nil
	})
}

func (r *reviewer) skip(item *itemRow, w *work, reason string, flag bool) {
	if w.state != domain.Submitted {
		w.state = domain.Skipped
	}
	if w.flagged = w.flagged || flag; reason != "" {
		w.reason = reason
	}
	saveWork(r.Tx, item, w)
}
