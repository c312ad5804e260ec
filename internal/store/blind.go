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

// underBlindReview holds for a row, aliased s, whose trace is an item of a blind queue: an unfinished
// one, or any in the queue that the caller is reviewing, since they may be amending it. It takes that queue's id.
//
// A gold item's rulings are a secret for good, so every item that it must look like stays blind too.
func (tx *Tx) underBlindReview() string {
	return Exists(`queue_items i ` + tx.UsingIndex("queue_items_by_trace") + `
		WHERE i.project = s.project AND i.trace = s.trace AND (i.role <> '' OR (
			SELECT q.blind AND (NOT i.done OR q.mixes_gold OR q.id = ?)
			FROM queues q WHERE q.project = i.project AND q.id = i.queue))`)
}

// InTheOpen keeps the rows, aliased s, of the traces on which the caller may see everyone's work.
func (tx *Tx) InTheOpen() *Conditions {
	open := Where(`s.project = ?`, tx.Project)
	if tx.Blinded() {
		open.And(`NOT `+tx.underBlindReview(), tx.blindQueue)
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
		visible.And(`(s.author = ? OR NOT `+tx.underBlindReview()+`)`, tx.Caller.Author.ID, tx.blindQueue)
	}
	return visible
}
