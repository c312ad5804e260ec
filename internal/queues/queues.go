package queues

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Row is a row of queues.
type Row struct {
	domain.Queue
	lastPosition int64
	rule         ruleState
}

const selectQueues = `SELECT id, sample, created_at, items, done, reviews, last_position, rule_author, rule_added,
	rule_seen, rule_touched, rule_seq, settings FROM queues `

func scanQueue(row db.Row) (*Row, error) {
	var q Row
	var created int64
	var settings string
	if err := row.Scan(&q.ID, &q.Sample, &created, &q.Counts.Items, &q.Counts.Done, &q.Counts.Reviews, &q.lastPosition,
		&q.rule.author, &q.rule.added, &q.rule.seen, &q.rule.touched, &q.rule.seq, &settings); err != nil {
		return nil, err
	}
	q.CreatedAt = store.TimeOf(created)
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

// openQueue is queue, for work that an archived one doesn't take.
func openQueue(tx *store.Tx, id string) (*Row, error) {
	queue, err := Find(tx, id)
	if err == nil && queue.Archived {
		return nil, domain.Errorf(domain.Conflict, "this queue is archived; a lead can bring it back")
	}
	return queue, err
}

func All(tx *store.Tx) []*Row {
	all := db.All(tx, scanQueue, selectQueues+`WHERE project = ? ORDER BY id DESC`, tx.Project)
	return slices.DeleteFunc(all, func(queue *Row) bool { return !tx.MaySeeQueue(queue.QueueSettings) })
}

// Queue returns one queue.
func (s Service) Queue(ctx context.Context, caller domain.Caller, id string) (domain.Queue, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Queue, error) {
		queue, err := Find(tx, id)
		if err != nil {
			return domain.Queue{}, err
		}
		return asShown(tx, queue), nil
	})
}

// Queues lists the project's queues, newest first, each with what is left for the caller.
func (s Service) Queues(ctx context.Context, caller domain.Caller) (domain.Queues, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Queues, _ error) {
		for _, queue := range All(tx) {
			queue.LeftForMe = new(0)
			if !queue.Archived && queue.Admits(caller.Author.ID) && caller.Can(domain.ToWorkQueues) {
				left := accountFor(tx, queue)
				*queue.LeftForMe = left.Items - left.Done - left.ReviewedByYou - left.SkippedByYou
			}
			result.Queues = append(result.Queues, asShown(tx, queue))
		}
		return result, nil
	})
}

// CreateQueue makes a queue.
func (s Service) CreateQueue(
	ctx context.Context,
	caller domain.Caller,
	change domain.QueueChange,
) (domain.Queue, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Queue, error) {
		return changeQueue(tx, Insert(tx, domain.DefaultQueueSettings(), false), change)
	})
}

func Insert(tx *store.Tx, settings domain.QueueSettings, sample bool) *Row {
	queue := &Row{Queue: domain.Queue{ID: domain.NewID("queue"), QueueSettings: settings, Sample: sample,
		CreatedAt: store.TimeOf(tx.Now)}}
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
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (domain.Queue, error) {
		queue, err := Find(tx, id)
		if err != nil {
			return domain.Queue{}, err
		}
		return changeQueue(tx, queue, change)
	})
}

func changeQueue(tx *store.Tx, queue *Row, change domain.QueueChange) (_ domain.Queue, err error) {
	old := queue.QueueSettings
	if change.Reviewers != nil {
		ids := make([]string, len(*change.Reviewers))
		for i, who := range *change.Reviewers {
			if ids[i], err = tx.KnownAuthorID("reviewers", who); err != nil {
				return queue.Queue, err
			}
		}
		change.Reviewers = &ids
	}
	if queue.QueueSettings, err = old.Apply(change); err != nil {
		return queue.Queue, err
	}
	if queue.Rule != nil && tx.ToJSON(queue.Rule) != tx.ToJSON(old.Rule) {
		if _, err := traces.Select(tx, queue.Rule.Filter); err != nil {
			return queue.Queue, err
		}
		if old.Rule == nil {
			queue.rule.added = 0 // a changed rule goes on counting, and a new one starts afresh
		}
		queue.rule = ruleState{author: tx.Caller.Author.ID, added: queue.rule.added, seq: scores.FeedSeq(tx)}
		saveRuleState(tx, queue)
	}
	if queue.ReviewsPerItem != old.ReviewsPerItem {
		tx.Exec(`UPDATE queue_items SET done = (reviews >= ?) WHERE project = ? AND queue = ? AND done <> (reviews >= ?)`,
			queue.ReviewsPerItem, tx.Project, queue.ID, queue.ReviewsPerItem)
		queue.Counts.Done = int(tx.Int(`SELECT count(*) FROM queue_items WHERE project = ? AND queue = ? AND done = TRUE`,
			tx.Project, queue.ID))
		saveQueueCounts(tx, queue)
		rewindFrontiers(tx, queue, 0)
	}
	SaveSettings(tx, queue)
	return queue.Queue, nil
}

func SaveSettings(tx *store.Tx, queue *Row) {
	tx.Exec(`UPDATE queues SET blind = ?, settings = ? WHERE project = ? AND id = ?`,
		queue.Blind, tx.ToJSON(queue.QueueSettings), tx.Project, queue.ID)
}

// saveQueueCounts keeps a queue's progress in its row, so that no claim has to count.
func saveQueueCounts(tx *store.Tx, queue *Row) {
	tx.Exec(`UPDATE queues SET items = ?, done = ?, reviews = ?, last_position = ? WHERE project = ? AND id = ?`,
		queue.Counts.Items, queue.Counts.Done, queue.Counts.Reviews, queue.lastPosition, tx.Project, queue.ID)
}

// DeleteQueue deletes a queue and releases its traces, whose scores stay. A large
// one goes a batch at a time, archived meanwhile.
func (s Service) DeleteQueue(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	return domain.Deleted{
			Deleted: id,
		}, s.Store.Repeat(
			context.WithoutCancel(ctx),
			caller,
			store.LockTracesAndReviewsInBulk,
			func(tx *store.Tx) (bool, error) {
				queue, err := Find(tx, id)
				if err != nil {
					return false, err
				}
				if items := itemsWhere(tx, `i.project = ? AND i.queue = ? ORDER BY i.position LIMIT ?`,
					tx.Project, queue.ID, itemsAtOnce); len(items) > 0 {
					queue.Archived = true
					SaveSettings(tx, queue)
					removeItems(tx, queue, items)
					return true, nil
				}
				tx.Exec(`DELETE FROM queue_reviewers WHERE project = ? AND queue = ?`, tx.Project, queue.ID)
				tx.Exec(`DELETE FROM queues WHERE project = ? AND id = ?`, tx.Project, queue.ID)
				return false, nil
			},
		)
}

// asShown leaves out a rule's tests of scores, which would tell how each of its items was scored.
func asShown(tx *store.Tx, queue *Row) domain.Queue {
	shown := queue.Queue
	shown.QueueSettings = tx.SettingsInView(shown.QueueSettings)
	if tx.Blinded() && shown.Rule != nil {
		shown.Rule = new(*shown.Rule)
		filter := &shown.Rule.Filter
		filter.Score, filter.ScoreBy, filter.ScoredBy, filter.UnscoredBy, filter.Disputed = nil, "", "", "", false
	}
	return shown
}
