package queues

import (
	"context"
	"maps"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// Waiting says what waits for the caller, as a reviewer and as a lead. It reads no finished or untouched item.
func (s Service) Waiting(ctx context.Context, caller domain.Caller) (domain.Waiting, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (waiting domain.Waiting, _ error) {
		authors := tx.AuthorsByID()
		for _, queue := range All(tx) {
			if queue.Archived {
				continue
			}
			if mine := loadReviewer(tx, queue, caller.Author).toReview(); mine.Left > 0 || mine.Paused {
				waiting.ToReview = append(waiting.ToReview, mine)
			}
			if tx.Blinded() {
				continue
			}
			if trouble := toResolve(tx, queue, authors); trouble.Flagged+trouble.Stuck+len(trouble.Reviewers) > 0 {
				waiting.ToResolve = append(waiting.ToResolve, trouble)
			}
		}
		return waiting, nil
	})
}

func (r *reviewer) toReview() domain.QueueToReview {
	mine := domain.QueueToReview{ID: r.queue.ID, Name: r.queue.Name, Left: r.left(), Paused: r.isStopped()}
	if mine.Left > 0 {
		from, args := r.awaitedWork()
		r.Get(
			`SELECT count(CASE WHEN w.state = 'reopened' THEN 1 END), count(CASE WHEN w.state = 'given' THEN 1 END) `+from,
			args,
			&mine.SentBack,
			&mine.Given,
		)
	}
	return mine
}

func toResolve(tx *store.Tx, queue *Row, authors map[string]*domain.Author) domain.QueueToResolve {
	trouble := domain.QueueToResolve{
		ID:      queue.ID,
		Name:    queue.Name,
		Flagged: countInState(tx, queue, "flagged"),
		Stuck:   countInState(tx, queue, "stuck"),
	}
	reviewers := reviewersOf(tx, queue)
	for _, id := range slices.Sorted(maps.Keys(reviewers)) {
		reviewer := reviewers[id]
		if standing := reviewer.standing(domain.OrZero(authors[id])); standing.NeedsAttention() {
			trouble.Reviewers = append(trouble.Reviewers, standing)
		}
	}
	return trouble
}
