package store

import (
	"divergent/internal/domain"
)

// SeeFrom has the rest of the transaction show the caller, even a lead, no more than a blind queue's reviewers may see.
func (tx *Tx) SeeFrom(viewpoint domain.Viewpoint) error {
	if viewpoint.AsReviewerOf == "" {
		return nil
	}
	queue := domain.Label(viewpoint.AsReviewerOf)
	settings := tx.queuesInView()[queue]
	if settings == nil {
		return domain.Errorf(domain.NotFound, "there is no queue with this id")
	}
	if settings.Blind {
		tx.blindQueue = queue
	}
	return nil
}

// Blinded reports whether blind queues hide anything from the caller.
func (tx *Tx) Blinded() bool { return tx.blindQueue != "" || !tx.Caller.Can(domain.ToAudit) }

// underBlindReview holds for a row, aliased s, whose trace or session is an item of a blind queue: an
// unfinished one, or any in the queue that the caller is reviewing, since they may be amending it.
//
// A gold item's rulings are a secret for good, so every item that it must look like stays blind too.
func (tx *Tx) underBlindReview() (condition string, args []any) {
	const isBlind = `(i.role <> '' OR (
		SELECT q.blind AND (NOT i.done OR q.mixes_gold OR q.id = ?)
		FROM queues q WHERE q.project = i.project AND q.id = i.queue))`
	const itsSession = `(SELECT 'session:' || t.session_id FROM traces t WHERE t.project = s.project AND t.trace = s.trace)`
	asTrace := Exists(`queue_items i ` + tx.UsingIndex("queue_items_by_trace") + `
		WHERE i.project = s.project AND i.trace = s.trace AND ` + isBlind)
	if !tx.queuesSessions() {
		return asTrace, []any{tx.blindQueue}
	}
	asTurn := Exists(`queue_items i ` + tx.UsingIndex("queue_items_by_session") + `
		WHERE i.project = s.project AND i.part = ` + itsSession + ` AND i.part LIKE 'session:%' AND ` + isBlind)
	return `(` + asTrace + ` OR ` + asTurn + `)`, []any{tx.blindQueue, tx.blindQueue}
}

// queuesSessions reports whether any queue holds a session. If none does, no row's session needs looking up.
func (tx *Tx) queuesSessions() bool {
	if tx.hasSessionItems == nil {
		tx.hasSessionItems = new(tx.Exists(`SELECT 1 FROM queue_items s `+tx.UsingIndex("queue_items_by_session")+`
			WHERE s.project = ? AND s.part > '' AND `+OfSession, tx.Project))
	}
	return *tx.hasSessionItems
}

// InTheOpen keeps the rows, aliased s, of the traces on which the caller may see everyone's work.
func (tx *Tx) InTheOpen() *Conditions {
	open := Where(`s.project = ?`, tx.Project)
	if tx.Blinded() {
		isHidden, args := tx.underBlindReview()
		open.And(`NOT `+isHidden, args...)
	}
	return open
}

// HidesOthersOn reports whether other authors' work on a trace is hidden from the caller.
func (tx *Tx) HidesOthersOn(trace int64) bool {
	if tx.seesOnlyOwnWork() {
		return true
	}
	open := tx.InTheOpen().And(`s.trace = ?`, trace)
	return tx.Blinded() && !tx.Exists(`SELECT 1 FROM traces s WHERE `+open.SQL(), open.Args...)
}

// Visible keeps the scores, corrections or rulings, aliased s, that the caller may see.
// Every query that shows one to a caller, or filters by one, starts from it.
func (tx *Tx) Visible() *Conditions {
	visible := Where(`s.project = ?`, tx.Project)
	if tx.seesOnlyOwnWork() {
		visible.And(`s.author = ?`, tx.Caller.Author.ID)
	} else if tx.Blinded() {
		isHidden, args := tx.underBlindReview()
		visible.And(`(s.author = ? OR NOT `+isHidden+`)`, append([]any{tx.Caller.Author.ID}, args...)...)
	}
	return visible
}
