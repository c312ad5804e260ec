package queues

import (
	"context"
	"crypto/rand"

	"divergent/internal/domain"
	"divergent/internal/store"
)

// CreateQueue makes a queue.
func (s Service) CreateQueue(
	ctx context.Context,
	caller domain.Caller,
	change domain.QueueChange,
) (domain.Queue, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Queue, error) {
		queue := Insert(tx, domain.DefaultQueueSettings(), false)
		err := changeQueue(tx, queue, change)
		return queue.Queue, err
	})
}

// Insert stores an empty queue.
func Insert(tx *store.Tx, settings domain.QueueSettings, sample bool) *Row {
	queue := &Row{Queue: domain.Queue{
		ID:            domain.NewID("queue"),
		QueueSettings: settings,
		Sample:        sample,
		CreatedAt:     store.TimeOf(tx.Now),
	}}
	tx.Exec(`INSERT INTO queues (project, id, blind, sample, created_at, settings) VALUES (?, ?, ?, ?, ?, ?)`,
		tx.Project, queue.ID, settings.Blind, sample, tx.Now, tx.ToJSON(settings))
	return queue
}

// UpdateQueue changes a queue's settings.
func (s Service) UpdateQueue(
	ctx context.Context,
	caller domain.Caller,
	id string,
	change domain.QueueChange,
) (domain.Queue, error) {
	update := func(tx *store.Tx, queue *Row) (domain.Queue, error) {
		err := changeQueue(tx, queue, change)
		return queue.Queue, err
	}
	return store.Write(ctx, s.Store, caller, store.LockReviews, inQueue(id, update))
}

func changeQueue(tx *store.Tx, queue *Row, change domain.QueueChange) (err error) {
	if change.Reviewers != nil {
		ids, err := authorIDs(tx, *change.Reviewers)
		if err != nil {
			return err
		}
		change.Reviewers = &ids
	}
	old := queue.QueueSettings
	queue.QueueSettings, err = old.Apply(change)
	if err != nil {
		return err
	}
	if queue.Kind != old.Kind && (queue.lastPosition > 0 || old.Rule != nil) {
		return domain.Invalid("kind", "can't change once a queue has had items or a rule; make another queue")
	}
	if queue.QuietSeconds != old.QuietSeconds {
		askAgain(tx, queue)
	}
	if queue.Rule != nil && tx.ToJSON(queue.Rule) != tx.ToJSON(old.Rule) {
		if err := restartRule(tx, queue, old.Rule); err != nil {
			return err
		}
	}
	if queue.ReviewsPerItem != old.ReviewsPerItem || queue.Overlap != old.Overlap {
		setReviewsNeeded(tx, queue, 0)
		recountDone(tx, queue)
	}
	if queue.MixesGold() && queue.goldSalt == "" {
		queue.goldSalt = rand.Text()
	}
	SaveSettings(tx, queue)
	return nil
}

func authorIDs(tx *store.Tx, names []string) (ids []string, _ error) {
	for _, name := range names {
		id, err := tx.KnownAuthorID("reviewers", name)
		if err != nil {
			return nil, err
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// SaveSettings stores a queue's settings.
func SaveSettings(tx *store.Tx, queue *Row) {
	tx.Exec(`UPDATE queues SET blind = ?, mixes_gold = ?, gold_salt = ?, settings = ? WHERE project = ? AND id = ?`,
		queue.Blind, queue.MixesGold(), queue.goldSalt, tx.ToJSON(queue.QueueSettings), tx.Project, queue.ID)
}

// setReviewsNeeded says how many reviews each item after a position needs.
//
// Multiples of the golden ratio spread the overlap evenly, so any stretch of the queue
// has almost exactly its share, and a larger share keeps the items of a smaller one.
func setReviewsNeeded(tx *store.Tx, queue *Row, after int64) {
	const million = 1_000_000
	tx.Exec(`UPDATE queue_items
		SET needed = CASE WHEN position * 618034 % 1000000 < ? THEN CAST(? AS BIGINT) ELSE 1 END
		WHERE project = ? AND queue = ? AND position > ?`,
		int64(queue.Overlap*million), queue.ReviewsPerItem, tx.Project, queue.ID, after)
}

// recountDone does for a whole queue what settle does for one item.
func recountDone(tx *store.Tx, queue *Row) {
	const isDone = `(reviews >= needed AND waiting = 0)`
	tx.Exec(`UPDATE queue_items SET done = `+isDone+`
		WHERE project = ? AND queue = ? AND role = '' AND done <> `+isDone, tx.Project, queue.ID)
	open := tx.Int(`SELECT count(*) FROM queue_items WHERE project = ? AND queue = ? AND done = FALSE`,
		tx.Project, queue.ID)
	queue.Counts.Done = queue.Counts.Items - int(open)
	saveCounts(tx, queue)
	rewindFrontiers(tx, queue, 0)
}
