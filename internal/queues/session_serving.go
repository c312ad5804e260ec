package queues

// A session is served once it has gone quiet. It then stays as it was, so that all its reviewers judge the same turns.

import (
	"time"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// quietPeriod is in microseconds. Whoever picks a session by hand has seen it, so it waits only for a turn under way.
func (q *Row) quietPeriod(pickedByHand bool) int64 {
	period := time.Duration(q.QuietSeconds) * time.Second
	if pickedByHand {
		period = min(period, QuietAfter)
	}
	return period.Microseconds()
}

// lastActive is when a session's last turn ended. An app's clock may be ahead, so it is no later than the turn came.
func lastActive(tx *store.Tx, session *traces.Session) (at int64) {
	for _, turn := range session.Turns {
		at = max(at, min(turn.End/1000, turn.ChangedAt, tx.Now))
	}
	return max(at, 1)
}

// firstReady is the first of some items that can be served now.
func (r *reviewer) firstReady(index string, wanted *store.Conditions) *itemRow {
	wanted.And(`i.quiet_at <= ?`, r.Now)
	for {
		item := firstItem(r.Tx, index, wanted)
		if item == nil || item.quietAt == 0 {
			return item
		}
		catchUp(r.Tx, r.queue, item)
		if item.quietAt == 0 {
			return item
		}
	}
}

// catchUp moves an item to its session's last turn, and works out again whether that is quiet.
func catchUp(tx *store.Tx, queue *Row, item *itemRow) {
	item.quietAt = 0
	id := domain.OrZero(item.SessionID)
	session := traces.LoadSessions(tx, []string{id})[id]
	isBegun := tx.Exists(`SELECT 1 FROM queue_work WHERE project = ? AND queue = ? AND position = ?`,
		tx.Project, queue.ID, item.position)
	before := item.trace
	if session != nil && !isBegun {
		last := session.Target(tx)
		item.trace, item.TraceID = last.Trace, last.TraceID
		quietAt := lastActive(tx, session) + queue.quietPeriod(item.Chosen.How == domain.ChosenSelected)
		if quietAt > tx.Now {
			item.quietAt = quietAt
		}
	}
	tx.Exec(`UPDATE queue_items SET trace = ?, trace_id = ?, quiet_at = ?
		WHERE project = ? AND queue = ? AND position = ?`,
		item.trace, item.TraceID, item.quietAt, tx.Project, queue.ID, item.position)
	if item.trace != before {
		traces.AddHold(tx, traces.Queued, item.trace)
		release(tx, []int64{before})
	}
}

// askAgain has each session that is waiting looked at on the next claim, after a change to how long it must be quiet.
func askAgain(tx *store.Tx, queue *Row) {
	tx.Exec(`UPDATE queue_items `+tx.UsingIndex("queue_items_unsettled")+` SET quiet_at = 1
		WHERE project = ? AND queue = ? AND quiet_at > 0`, tx.Project, queue.ID)
}

// countStillGoing counts the sessions that wait to go quiet, and that nobody has been given meanwhile.
func (r *reviewer) countStillGoing() int {
	if !r.queue.ofSessions() {
		return 0
	}
	wanted := itemsOf(r.Tx, r.queue).
		And(`i.quiet_at > 0 AND i.quiet_at > ?`, r.Now).
		And(`NOT i.done AND NOT (` + isBegun + `)`)
	return countItems(r.Tx, "queue_items_unsettled", wanted)
}

// describeSession names an item by its session, and by how that began.
func describeSession(tx *store.Tx, status *domain.ItemStatus) {
	session := traces.LoadSessions(tx, []string{*status.SessionID})[*status.SessionID]
	if session == nil {
		return
	}
	shown := traces.PresentSessions(tx, session)[0]
	status.StartedAt, status.Preview = shown.StartedAt, shown.InputPreview
}
