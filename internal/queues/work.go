package queues

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// work is a row of queue_work. Its state is empty if the reviewer has never had the item.
type work struct {
	state                       domain.WorkState
	leaseUntil, claimedAt, took int64
	flagged                     bool
	reason, note                string
	answers                     []domain.Answer
}

// reviewer is the caller at work in one queue.
type reviewer struct {
	*store.Tx
	queue                       *Row
	frontier, claimed, previous int64
	reviewed                    int
}

// reviewerOf checks that the caller may work a queue, and loads where they stand in it.
func reviewerOf(tx *store.Tx, queueID string) (*reviewer, error) {
	queue, err := openQueue(tx, queueID)
	if err != nil {
		return nil, err
	}
	if !queue.Admits(tx.Caller.Author.ID) {
		return nil, domain.Errorf(domain.Forbidden, "you are not one of this queue's reviewers; a lead can add you")
	}
	r := &reviewer{Tx: tx, queue: queue}
	tx.Get(
		`SELECT frontier, claimed, previous, reviewed FROM queue_reviewers WHERE project = ? AND queue = ? AND author = ?`,
		db.Args(tx.Project, queue.ID, tx.Caller.Author.ID),
		&r.frontier,
		&r.claimed,
		&r.previous,
		&r.reviewed,
	)
	return r, nil
}

func (r *reviewer) save() {
	r.Exec(`INSERT INTO queue_reviewers (project, queue, author, frontier, claimed, previous, reviewed)
		VALUES (?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, queue, author) DO UPDATE SET frontier = excluded.frontier, claimed = excluded.claimed,
			previous = excluded.previous, reviewed = excluded.reviewed`,
		r.Project, r.queue.ID, r.Caller.Author.ID, r.frontier, r.claimed, r.previous, r.reviewed)
}

func myWork(tx *store.Tx, item *itemRow) *work {
	var w work
	var answers string
	tx.Get(`SELECT state, lease_until, claimed_at, took, flagged, reason, note, answers FROM queue_work
		WHERE project = ? AND queue = ? AND position = ? AND author = ?`,
		db.Args(tx.Project, item.queue, item.position, tx.Caller.Author.ID), &w.state, &w.leaseUntil, &w.claimedAt, &w.took,
		&w.flagged, &w.reason, &w.note, &answers)
	tx.Fail(store.FromJSON(answers, &w.answers))
	return &w
}

func saveWork(tx *store.Tx, item *itemRow, w *work) {
	tx.Exec(
		`INSERT INTO queue_work (project, queue, position, author, state, lease_until, claimed_at, updated_at, took,
		flagged, reason, answers)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, queue, position, author) DO UPDATE SET state = excluded.state,
			lease_until = excluded.lease_until, claimed_at = excluded.claimed_at, updated_at = excluded.updated_at,
			took = excluded.took,
			flagged = excluded.flagged, reason = excluded.reason, answers = excluded.answers`,
		tx.Project,
		item.queue,
		item.position,
		tx.Caller.Author.ID,
		string(w.state),
		w.leaseUntil,
		w.claimedAt,
		tx.Now,
		w.took,
		w.flagged,
		w.reason,
		tx.ToJSON(w.answers),
	)
}

func holdsLease(tx *store.Tx, w *work) bool { return w.state == domain.Leased && w.leaseUntil > tx.Now }

// asMine is an item with the caller's own part in it.
func asMine(tx *store.Tx, item *itemRow, w *work) domain.Item {
	shown := item.Item
	shown.Submitted, shown.Answers, shown.Note = w.state == domain.Submitted, w.answers, domain.Optional(w.note)
	if holdsLease(tx, w) {
		shown.LeaseUntil = new(store.TimeOf(w.leaseUntil))
	}
	if tx.Blinded() {
		shown.Chosen.Filter = nil // a filter on scores would give other authors' away
	}
	return shown
}

// addReviews counts reviews made or, if negative, sent back.
func addReviews(tx *store.Tx, queue *Row, item *itemRow, count int) {
	if item.Done {
		queue.Counts.Done--
	}
	item.Reviews += count
	queue.Counts.Reviews += count
	if item.Done = item.Reviews >= queue.ReviewsPerItem; item.Done {
		queue.Counts.Done++
	}
	tx.Exec(`UPDATE queue_items SET reviews = ?, done = ? WHERE project = ? AND queue = ? AND position = ?`,
		item.Reviews, item.Done, tx.Project, queue.ID, item.position)
	saveQueueCounts(tx, queue)
}

// rewindFrontiers makes every reviewer look again from a position.
func rewindFrontiers(tx *store.Tx, queue *Row, position int64) {
	tx.Exec(`UPDATE queue_reviewers SET frontier = ? WHERE project = ? AND queue = ? AND frontier > ?`,
		position, tx.Project, queue.ID, position)
}
