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
	insertItems(tx, queue, []candidate{candidateOf(trace.Target(domain.WholeTrace))}, selectedBy(tx))
	item := itemAt(tx, queue, queue.lastPosition)
	for _, review := range reviews {
		r := loadReviewer(tx.As(review.By), queue, review.By.Author)
		w := r.workOn(item)
		w.claimedAt = tx.Now - review.Took.Microseconds()
		if review.Skip || review.Flag != "" {
			err = r.skip(item, w, review.Flag, review.Flag != "")
		} else {
			_, err = r.submit(item, w, review.Answers)
		}
		if err != nil {
			return err
		}
		r.save()
	}
	return nil
}
