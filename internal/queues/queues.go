package queues

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Row is a row of queues.
type Row struct {
	domain.Queue
	lastPosition int64
	goldSalt     string
	rule         ruleState
}

const selectQueues = `SELECT id, sample, created_at, items, done, reviews, last_position, gold_salt,
	rule_author, rule_added, rule_seen, rule_touched, rule_seq, settings FROM queues `

func scanQueue(row db.Row) (*Row, error) {
	var q Row
	var created int64
	var settings string
	err := row.Scan(&q.ID, &q.Sample, &created, &q.Counts.Items, &q.Counts.Done, &q.Counts.Reviews,
		&q.lastPosition, &q.goldSalt,
		&q.rule.author, &q.rule.added, &q.rule.seen, &q.rule.touched, &q.rule.seq, &settings)
	if err != nil {
		return nil, err
	}
	q.CreatedAt = store.TimeOf(created)
	q.QueueSettings = domain.DefaultQueueSettings() // for settings that are newer than the queue
	return &q, store.FromJSON(settings, &q.QueueSettings)
}

// Find loads a queue. One that the caller may not see is as good as missing.
func Find(tx *store.Tx, id string) (*Row, error) {
	queue, found := db.One(tx, scanQueue, selectQueues+`WHERE project = ? AND id = ?`, tx.Project, domain.Label(id))
	if !found || !tx.MaySeeQueue(queue.QueueSettings) {
		return nil, domain.Errorf(domain.NotFound, "there is no queue with this id")
	}
	return queue, nil
}

// FindOpen is Find, for work that an archived queue doesn't take.
func FindOpen(tx *store.Tx, id string) (*Row, error) {
	queue, err := Find(tx, id)
	if err != nil {
		return nil, err
	}
	if err := queue.checkOpen(); err != nil {
		return nil, err
	}
	return queue, nil
}

func (q *Row) checkOpen() error {
	if q.Archived {
		return domain.Errorf(domain.Conflict, "this queue is archived; a lead can bring it back")
	}
	return nil
}

// All loads the project's queues, newest first.
func All(tx *store.Tx) []*Row {
	all := db.All(tx, scanQueue, selectQueues+`WHERE project = ? ORDER BY id DESC`, tx.Project)
	return slices.DeleteFunc(all, func(queue *Row) bool { return !tx.MaySeeQueue(queue.QueueSettings) })
}

// inQueue loads a queue for the work of a transaction.
func inQueue[T any](id string, work func(*store.Tx, *Row) (T, error)) func(*store.Tx) (T, error) {
	return func(tx *store.Tx) (result T, _ error) {
		queue, err := Find(tx, id)
		if err != nil {
			return result, err
		}
		return work(tx, queue)
	}
}

// Queue returns one queue.
func (s Service) Queue(ctx context.Context, caller domain.Caller, id string) (domain.Queue, error) {
	show := func(tx *store.Tx, queue *Row) (domain.Queue, error) { return showQueue(tx, queue), nil }
	return store.Read(ctx, s.Store, caller, inQueue(id, show))
}

// Queues lists the project's queues, newest first, each with what is left for the caller.
func (s Service) Queues(ctx context.Context, caller domain.Caller) (domain.Queues, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Queues, _ error) {
		for _, queue := range All(tx) {
			shown := showQueue(tx, queue)
			shown.LeftForMe = new(loadReviewer(tx, queue, caller.Author).left())
			result.Queues = append(result.Queues, shown)
		}
		return result, nil
	})
}

// saveCounts keeps a queue's progress in its row, so that no claim has to count.
func saveCounts(tx *store.Tx, queue *Row) {
	tx.Exec(`UPDATE queues SET items = ?, done = ?, reviews = ?, last_position = ? WHERE project = ? AND id = ?`,
		queue.Counts.Items, queue.Counts.Done, queue.Counts.Reviews, queue.lastPosition, tx.Project, queue.ID)
}

// count adds an item to the queue's counts or, with a sign of -1, takes it out of them.
func (q *Row) count(item *itemRow, sign int) {
	if item.role != domain.OrdinaryItem {
		return
	}
	q.Counts.Items += sign
	q.Counts.Reviews += sign * item.Reviews
	if item.Done {
		q.Counts.Done += sign
	}
}
