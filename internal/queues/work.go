package queues

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Conditions on a row of queue_work, aliased w.
const (
	workOnItem = `queue_work w WHERE w.project = i.project AND w.queue = i.queue AND w.position = i.position `
	isAwaited  = `w.state IN ('reopened', 'given')`
	isHandled  = `w.state IN ('submitted', 'skipped', 'replaced', 'set_aside', 'practiced')`
)

// handledBy holds for an item, aliased i, that the author in its parameter is through with.
var handledBy = store.Exists(workOnItem + `AND w.author = ? AND ` + isHandled)

// work is a row of queue_work. Its state is empty if the reviewer has never had the item.
type work struct {
	position int64
	author   string
	state    domain.WorkState

	leaseUntil  int64
	claimedAt   int64
	submittedAt int64
	took        int64 // from claim to first submission; 0 if unknown

	flagged bool
	byFlag  bool   // it was given up by a flag, and not by a skip
	reason  string // the reviewer's
	note    string // a lead's

	answers     []domain.Answer // the last submission
	stands      bool            // whether those are the reviewer's scores, as they still are while it is sent back
	goldAnswers []domain.Answer // the first, if the item was gold then
	aside       string          // see asideRecord
}

const selectWork = `SELECT w.position, w.author, w.state, w.lease_until, w.claimed_at, w.submitted_at, w.took,
	w.flagged, w.by_flag, w.reason, w.note, w.answers, w.stands, w.gold_answers, w.aside FROM queue_work w `

func scanWork(row db.Row) (*work, error) {
	var w work
	var answers, goldAnswers string
	err := row.Scan(&w.position, &w.author, &w.state, &w.leaseUntil, &w.claimedAt, &w.submittedAt, &w.took,
		&w.flagged, &w.byFlag, &w.reason, &w.note, &answers, &w.stands, &goldAnswers, &w.aside)
	if err != nil {
		return nil, err
	}
	if err := store.FromJSON(answers, &w.answers); err != nil {
		return nil, err
	}
	return &w, store.FromJSON(goldAnswers, &w.goldAnswers)
}

// workOnItems loads everyone's work on some items, oldest first.
func workOnItems(tx *store.Tx, queue *Row, items ...*itemRow) []*work {
	return db.All(tx, scanWork, selectWork+`WHERE w.project = ? AND w.queue = ? AND w.position IN (?)
		ORDER BY w.updated_at, w.author`, tx.Project, queue.ID, db.In(positionsOf(items)))
}

func (r *reviewer) workOn(item *itemRow) *work {
	w, found := db.One(r, scanWork, selectWork+`WHERE w.project = ? AND w.queue = ? AND w.position = ? AND w.author = ?`,
		r.Project, item.queue, item.position, r.author.ID)
	if !found {
		return &work{position: item.position, author: r.author.ID}
	}
	return w
}

// workInStates loads the reviewer's next work in some states, after a position.
func (r *reviewer) workInStates(after int64, limit int, states ...string) []*work {
	return db.All(r, scanWork, selectWork+`WHERE w.project = ? AND w.queue = ? AND w.position > ?
		AND w.author = ? AND w.state IN (?) ORDER BY w.position LIMIT ?`,
		r.Project, r.queue.ID, after, r.author.ID, db.In(states), limit)
}

func (r *reviewer) saveWork(w *work) {
	goldAnswers := ""
	if w.isGold() {
		goldAnswers = r.ToJSON(w.goldAnswers)
	}
	r.Exec(`INSERT INTO queue_work (project, queue, position, author, state, lease_until, claimed_at, submitted_at,
			updated_at, took, flagged, by_flag, reason, note, answers, stands, gold_answers, aside)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, queue, position, author) DO UPDATE SET
			state = excluded.state, lease_until = excluded.lease_until, claimed_at = excluded.claimed_at,
			submitted_at = excluded.submitted_at, updated_at = excluded.updated_at, took = excluded.took,
			flagged = excluded.flagged, by_flag = excluded.by_flag, reason = excluded.reason, note = excluded.note,
			answers = excluded.answers, stands = excluded.stands, gold_answers = excluded.gold_answers,
			aside = excluded.aside`,
		r.Project, r.queue.ID, w.position, w.author, string(w.state), w.leaseUntil, w.claimedAt, w.submittedAt,
		r.Now, w.took, w.flagged, w.byFlag, w.reason, w.note, r.ToJSON(w.answers), w.stands, goldAnswers, w.aside)
}

// move puts work in a state, ends its lease, and keeps every count right. The reviewer is still to be saved.
func (r *reviewer) move(item *itemRow, w *work, state domain.WorkState) {
	if w.state == domain.Submitted {
		r.reviewed--
	}
	if state == domain.Submitted {
		r.reviewed++
	}
	w.state = state
	w.leaseUntil = 0
	r.saveWork(w)
	settle(r.Tx, r.queue, item)
	if !state.Handled() || !item.Done {
		r.frontier = min(r.frontier, item.position)
	}
}

func (w *work) isHeld(now int64) bool { return w.leaseUntil > now }

// isGold reports whether the work is a test of the reviewer, and not a review of the item.
func (w *work) isGold() bool { return len(w.goldAnswers) > 0 }
