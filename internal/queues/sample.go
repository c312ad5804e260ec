package queues

import (
	"time"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// PastReview is what one reviewer did with an item of the sample data.
type PastReview struct {
	By      domain.Caller
	Took    time.Duration
	Skip    bool
	Flag    string
	Answers []domain.Answer
}

// AddReviewed adds a trace to a queue, with the work already done on it.
func AddReviewed(tx *store.Tx, trace *traces.Row, reviews []PastReview, queueID string) error {
	queue, err := Find(tx, queueID)
	if err != nil {
		return err
	}
	insertItems(tx, queue, []candidate{{trace: trace.Key, traceID: trace.HexID()}}, domain.Choice{By: &tx.Caller.Author})
	for _, review := range reviews {
		item := itemAt(tx, queue, queue.lastPosition)
		r, err := reviewerOf(tx.As(review.By), queueID)
		if err != nil {
			return err
		}
		w := &work{state: domain.Leased, claimedAt: tx.Now - review.Took.Microseconds()}
		if review.Skip || review.Flag != "" {
			r.skip(item, w, review.Flag, review.Flag != "")
		} else if _, err := r.submit(item, w, domain.Review{Scores: review.Answers}); err != nil {
			return err
		}
	}
	return nil
}
