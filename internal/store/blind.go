package store

import (
	"strings"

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

// underBlindReview holds for a trace of a row, aliased s, that is in an item of a blind queue, by itself or with its
// session or pair: an unfinished item, or any in the queue that the caller is reviewing, since they may be amending it.
//
// A gold item's rulings are a secret for good, so every item that it must look like stays blind too.
func (tx *Tx) underBlindReview(trace string) (condition string, args []any) {
	const isBlind = `(o.role <> '' OR (SELECT q.blind AND (NOT o.done OR q.mixes_gold OR q.id = ?)
		FROM queues q WHERE q.project = o.project AND q.id = o.queue))`
	var ways []string
	for _, items := range tx.itemsWith("s", trace) {
		ways = append(ways, Exists(items+` AND `+isBlind))
		args = append(args, tx.blindQueue)
	}
	return `(` + strings.Join(ways, ` OR `) + `)`, args
}

// ownOrOpen adds the condition that a row, aliased s, is the caller's or has a trace that isn't under blind review.
func (tx *Tx) ownOrOpen(rows *Conditions, trace string) *Conditions {
	isHidden, args := tx.underBlindReview(trace)
	return rows.And(`(s.author = ? OR NOT `+isHidden+`)`, append([]any{tx.Caller.Author.ID}, args...)...)
}

// InTheOpen keeps the rows, aliased s, of the traces on which the caller may see everyone's work.
func (tx *Tx) InTheOpen() *Conditions {
	open := Where(`s.project = ?`, tx.Project)
	if tx.Blinded() {
		isHidden, args := tx.underBlindReview(`s.trace`)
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
		tx.ownOrOpen(visible, `s.trace`)
	}
	return visible
}

// VisibleOfPairs is Visible for what is said of pairs, which either trace can hide.
func (tx *Tx) VisibleOfPairs() *Conditions {
	const sideB = `(SELECT p.other_trace FROM pairs p
		WHERE p.project = s.project AND p.trace = s.trace AND 'pair:' || p.other_trace_id = s.part)`
	if tx.Blinded() {
		return tx.ownOrOpen(tx.Visible(), sideB)
	}
	return tx.Visible()
}
