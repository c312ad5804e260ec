package store

import (
	"slices"
	"strings"
)

// VisibleItems keeps the items of one queue, aliased s, that the caller may know to be in it. One that was chosen
// by its scores would give them away, so it is hidden while a trace of it is under blind review in another queue.
func (tx *Tx) VisibleItems(queueID string) *Conditions {
	visible := Where(`s.project = ? AND s.queue = ?`, tx.Project, queueID)
	if tx.Blinded() {
		blindElsewhere := tx.SharesATrace("s", Where(`other.queue <> s.queue AND NOT other.done
			AND (SELECT q.blind FROM queues q WHERE q.project = other.project AND q.id = other.queue)`))
		visible.And(`NOT (s.telling AND `+blindElsewhere.SQL()+`)`, blindElsewhere.Args...)
	}
	return visible
}

// SharesATrace holds for an item, given by its alias, that has a trace in common with a wanted one, aliased other.
// A pair has both its sides, and a session all its turns.
func (tx *Tx) SharesATrace(item string, wanted *Conditions) *Conditions {
	sources := slices.Concat(tx.itemsWith(item, item+`.trace`), tx.itemsWith(item, item+`.other_trace`))
	if tx.queuesSessions() {
		turns := `traces turn ` + tx.UsingIndex("traces_by_session") + ` CROSS JOIN `
		isTurn := ` AND ` + item + `.part LIKE 'session:%' AND turn.project = ` + item + `.project
			AND turn.session_id = substr(` + item + `.part, length('session:') + 1) AND turn.session_id <> ''`
		for _, source := range tx.itemsWith(item, `turn.trace`) {
			sources = append(sources, turns+source+isTurn)
		}
	}
	const columns = `SELECT o.project, o.queue, o.position, o.done, o.telling FROM `
	sharing := columns + strings.Join(sources, ` UNION ALL `+columns)
	return Where(Exists(`(`+sharing+`) other WHERE `+wanted.SQL()), wanted.Args...)
}

// itemsWith gives a table and its conditions for each way that a trace can be in an item, aliased o: by itself, or with
// its pair or its session. The row, given by its alias, says which project that is in.
func (tx *Tx) itemsWith(row, trace string) []string {
	through := func(index, isInIt string) string {
		return `queue_items o ` + tx.UsingIndex(index) + ` WHERE o.project = ` + row + `.project AND ` + isInIt
	}
	sources := []string{
		through("queue_items_by_trace", `o.trace = `+trace),
		through("queue_items_by_other_trace", `o.other_trace = `+trace),
	}
	if tx.queuesSessions() {
		session := `(SELECT 'session:' || t.session_id FROM traces t
			WHERE t.project = ` + row + `.project AND t.trace = ` + trace + `)`
		sources = append(sources, through("queue_items_by_session", `o.part = `+session+` AND o.part LIKE 'session:%'`))
	}
	return sources
}

// queuesSessions reports whether any queue holds a session. If none does, no row's session needs looking up.
func (tx *Tx) queuesSessions() bool {
	if tx.hasSessionItems == nil {
		tx.hasSessionItems = new(tx.Exists(`SELECT 1 FROM queue_items s `+tx.UsingIndex("queue_items_by_session")+`
			WHERE s.project = ? AND s.part > '' AND `+OfSession, tx.Project))
	}
	return *tx.hasSessionItems
}
