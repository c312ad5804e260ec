package store

import "divergent/internal/domain"

// UnderBlindReview holds for a row, aliased s, whose trace is an unfinished item of a blind queue.
func (tx *Tx) UnderBlindReview() string {
	return Exists(
		`queue_items i ` + tx.UsingIndex("queue_items_by_trace") + ` WHERE i.project = s.project AND i.trace = s.trace
		AND NOT i.done
		AND (SELECT q.blind FROM queues q WHERE q.project = i.project AND q.id = i.queue)`,
	)
}

func (tx *Tx) Blinded() bool { return !tx.Caller.Can(domain.ToAudit) }

// Visible keeps the scores, corrections or rulings, aliased s, that the caller may see.
// Every query that shows one to a caller, or filters by one, starts from it.
func (tx *Tx) Visible() *Conditions {
	visible := Where(`s.project = ?`, tx.Project)
	if tx.Blinded() {
		visible.And(`(s.author = ? OR NOT `+tx.UnderBlindReview()+`)`, tx.Caller.Author.ID)
	}
	return visible
}
