package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// queueRow is a row of queues.
type queueRow struct {
	domain.Queue
	lastPosition int64
	rule         ruleState
}

const selectQueues = `SELECT id, sample, created_at, items, done, reviews, last_position, rule_author, rule_added, rule_seen, rule_seq, settings FROM queues `

func scanQueue(row db.Row) (*queueRow, error) {
	var q queueRow
	var created int64
	var settings string
	if err := row.Scan(&q.ID, &q.Sample, &created, &q.Counts.Items, &q.Counts.Done, &q.Counts.Reviews, &q.lastPosition,
		&q.rule.author, &q.rule.added, &q.rule.seen, &q.rule.seq, &settings); err != nil {
		return nil, err
	}
	q.CreatedAt = timeOf(created)
	return &q, fromJSON(settings, &q.QueueSettings)
}

func (tx *tx) queue(id string) (*queueRow, error) {
	for _, queue := range db.All(tx.Tx, scanQueue, selectQueues+`WHERE org = ? AND id = ?`, tx.org, domain.Label(id)) {
		return queue, nil
	}
	return nil, domain.Errorf(domain.NotFound, "there is no queue with this id")
}

// openQueue is queue, for work that an archived one doesn't take.
func (tx *tx) openQueue(id string) (*queueRow, error) {
	queue, err := tx.queue(id)
	if err == nil && queue.Archived {
		return nil, domain.Errorf(domain.Conflict, "this queue is archived; a lead can bring it back")
	}
	return queue, err
}

func (tx *tx) queues() []*queueRow {
	return db.All(tx.Tx, scanQueue, selectQueues+`WHERE org = ? ORDER BY id DESC`, tx.org)
}

// Queue returns one queue.
func (s *Store) Queue(ctx context.Context, caller domain.Caller, id string) (domain.Queue, error) {
	return read(ctx, s, caller, func(tx *tx) (domain.Queue, error) {
		queue, err := tx.queue(id)
		if err != nil {
			return domain.Queue{}, err
		}
		return tx.visibleQueue(queue), nil
	})
}

// Queues lists the org's queues, newest first, each with what is left for the caller.
func (s *Store) Queues(ctx context.Context, caller domain.Caller) (domain.Queues, error) {
	return read(ctx, s, caller, func(tx *tx) (result domain.Queues, _ error) {
		for _, queue := range tx.queues() {
			queue.LeftForMe = new(0)
			if !queue.Archived && queue.Admits(caller.Author.ID) && caller.Can(domain.ToScore) {
				left := tx.accountFor(queue)
				*queue.LeftForMe = left.Items - left.Done - left.ReviewedByYou - left.SkippedByYou
			}
			result.Queues = append(result.Queues, tx.visibleQueue(queue))
		}
		return result, nil
	})
}

// CreateQueue makes a queue.
func (s *Store) CreateQueue(ctx context.Context, caller domain.Caller, change domain.QueueChange) (domain.Queue, error) {
	return write(ctx, s, caller, toReview, func(tx *tx) (domain.Queue, error) {
		return tx.changeQueue(tx.insertQueue(domain.DefaultQueueSettings(), false), change)
	})
}

func (tx *tx) insertQueue(settings domain.QueueSettings, sample bool) *queueRow {
	queue := &queueRow{Queue: domain.Queue{ID: domain.NewID("queue"), QueueSettings: settings, Sample: sample, CreatedAt: timeOf(tx.now)}}
	tx.Exec(`INSERT INTO queues (org, id, blind, sample, created_at, settings) VALUES (?, ?, ?, ?, ?, ?)`,
		tx.org, queue.ID, settings.Blind, sample, tx.now, tx.toJSON(settings))
	return queue
}

// UpdateQueue changes a queue's settings.
func (s *Store) UpdateQueue(ctx context.Context, caller domain.Caller, id string, change domain.QueueChange) (domain.Queue, error) {
	return write(ctx, s, caller, toReview, func(tx *tx) (domain.Queue, error) {
		queue, err := tx.queue(id)
		if err != nil {
			return domain.Queue{}, err
		}
		return tx.changeQueue(queue, change)
	})
}

func (tx *tx) changeQueue(queue *queueRow, change domain.QueueChange) (_ domain.Queue, err error) {
	old := queue.QueueSettings
	if change.Reviewers != nil {
		ids := make([]string, len(*change.Reviewers))
		for i, who := range *change.Reviewers {
			if ids[i], err = tx.knownAuthorID("reviewers", who); err != nil {
				return queue.Queue, err
			}
		}
		change.Reviewers = &ids
	}
	if queue.QueueSettings, err = old.Apply(change); err != nil {
		return queue.Queue, err
	}
	if queue.Rule != nil && tx.toJSON(queue.Rule) != tx.toJSON(old.Rule) {
		if _, err := tx.selectTraces(queue.Rule.Filter); err != nil {
			return queue.Queue, err
		}
		if old.Rule == nil {
			queue.rule.added = 0 // a changed rule goes on counting, and a new one starts afresh
		}
		queue.rule = ruleState{author: tx.caller.Author.ID, added: queue.rule.added, seq: tx.feedSeq()}
		tx.saveRuleState(queue)
	}
	if queue.ReviewsPerItem != old.ReviewsPerItem {
		tx.Exec(`UPDATE queue_items SET done = (reviews >= ?) WHERE org = ? AND queue = ? AND done <> (reviews >= ?)`,
			queue.ReviewsPerItem, tx.org, queue.ID, queue.ReviewsPerItem)
		queue.Counts.Done = int(tx.Int(`SELECT count(*) FROM queue_items WHERE org = ? AND queue = ? AND done = TRUE`, tx.org, queue.ID))
		tx.saveQueueCounts(queue)
		tx.rewindFrontiers(queue, 0)
	}
	tx.saveQueueSettings(queue)
	return queue.Queue, nil
}

func (tx *tx) saveQueueSettings(queue *queueRow) {
	tx.Exec(`UPDATE queues SET blind = ?, settings = ? WHERE org = ? AND id = ?`, queue.Blind, tx.toJSON(queue.QueueSettings), tx.org, queue.ID)
}

// saveQueueCounts keeps a queue's progress in its row, so that no claim has to count.
func (tx *tx) saveQueueCounts(queue *queueRow) {
	tx.Exec(`UPDATE queues SET items = ?, done = ?, reviews = ?, last_position = ? WHERE org = ? AND id = ?`,
		queue.Counts.Items, queue.Counts.Done, queue.Counts.Reviews, queue.lastPosition, tx.org, queue.ID)
}

// DeleteQueue deletes a queue and releases its traces, whose scores stay. A large
// one goes a batch at a time, archived meanwhile.
func (s *Store) DeleteQueue(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return domain.Deleted{Deleted: id}, s.repeat(context.WithoutCancel(ctx), caller, toReshapeAll, func(tx *tx) (bool, error) {
		queue, err := tx.queue(id)
		if err != nil {
			return false, err
		}
		if items := tx.items(`i.org = ? AND i.queue = ? ORDER BY i.position LIMIT ?`, tx.org, queue.ID, itemsAtOnce); len(items) > 0 {
			queue.Archived = true
			tx.saveQueueSettings(queue)
			tx.removeItems(queue, items)
			return true, nil
		}
		tx.Exec(`DELETE FROM queue_reviewers WHERE org = ? AND queue = ?`, tx.org, queue.ID)
		tx.Exec(`DELETE FROM queues WHERE org = ? AND id = ?`, tx.org, queue.ID)
		return false, nil
	})
}
