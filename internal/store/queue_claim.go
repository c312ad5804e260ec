package store

import (
	"context"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// Claim leases the caller their next item, or renews the one they hold.
func (s *Store) Claim(ctx context.Context, caller domain.Caller, queueID string) (domain.Claim, error) {
	return write(ctx, s, caller, toReview, func(tx *tx) (claim domain.Claim, _ error) {
		r, err := tx.reviewerOf(queueID)
		if err != nil {
			return claim, err
		}
		item := tx.itemAt(r.queue, r.claimed)
		if item == nil || item.Done || !tx.holdsLease(tx.myWork(item)) {
			tx.endLease(r.queue, caller.Author.ID, r.claimed)
			item = r.nextItem()
		}
		if item != nil {
			claim.Item = new(r.lease(item, tx.myWork(item)))
		} else {
			claim.Reason = new(tx.accountFor(r.queue))
			claim.Reason.LeasedByOthers = claim.Reason.Items - claim.Reason.Done - claim.Reason.ReviewedByYou - claim.Reason.SkippedByYou
		}
		if previous := tx.itemAt(r.queue, r.previous); previous != nil {
			claim.Previous = &previous.ID
		}
		claim.Reviewed = r.reviewed
		r.save()
		return claim, nil
	})
}

const (
	workOnItem = `queue_work w WHERE w.org = i.org AND w.queue = i.queue AND w.position = i.position `
	hasRoom    = `i.reviews + (SELECT count(*) FROM ` + workOnItem + `AND w.state = 'leased' AND w.lease_until > ?) < ?`
)

// nextItem finds the first item with room that the reviewer hasn't handled. The
// frontier remembers how far nothing is left for them, so that someone far ahead
// of the others doesn't step over all their own work on each claim.
func (r *reviewer) nextItem() *itemRow {
	from := `SELECT i.position FROM queue_items i ` + r.UsingIndex("queue_items_by_state") +
		` WHERE i.org = ? AND i.queue = ? AND i.done = FALSE AND i.position >= ? AND NOT ` +
		exists(workOnItem+`AND w.author = ? AND w.state IN ('submitted', 'skipped')`)
	const first = ` ORDER BY i.position LIMIT 1`
	if !r.Get(from+first, db.Args(r.org, r.queue.ID, r.frontier, r.caller.Author.ID), &r.frontier) {
		r.frontier = r.queue.lastPosition + 1
		return nil
	}
	return r.itemAt(r.queue, r.Int(from+` AND `+hasRoom+first, r.org, r.queue.ID, r.frontier, r.caller.Author.ID, r.now, r.queue.ReviewsPerItem))
}

func (r *reviewer) lease(item *itemRow, w *work) domain.Item {
	if !r.holdsLease(w) {
		w.claimedAt = r.now
	}
	w.state, w.leaseUntil = domain.Leased, r.now+(time.Duration(r.queue.LeaseSeconds)*time.Second).Microseconds()
	r.saveWork(item, w)
	r.claimed = item.position
	return r.asMine(item, w)
}

// endLease frees an item, and reports whether the author held it. Nobody holds any but the one they last claimed.
func (tx *tx) endLease(queue *queueRow, author string, position int64) (held bool) {
	return tx.Affected(`UPDATE queue_work SET lease_until = 0 WHERE org = ? AND queue = ? AND position = ? AND author = ? AND state = 'leased' AND lease_until > ?`,
		tx.org, queue.ID, position, author, tx.now) > 0
}

// accountFor sorts a queue's items by why the caller can't have them, leases aside.
func (tx *tx) accountFor(queue *queueRow) domain.NothingLeft {
	left := domain.NothingLeft{Items: queue.Counts.Items, Done: queue.Counts.Done}
	tx.Get(`SELECT count(CASE WHEN state = 'submitted' THEN 1 END), count(CASE WHEN state = 'skipped' THEN 1 END) FROM (
		SELECT (SELECT w.state FROM `+workOnItem+`AND w.author = ?) AS state FROM queue_items i `+tx.UsingIndex("queue_items_by_state")+`
		WHERE i.org = ? AND i.queue = ? AND i.done = FALSE
			AND i.position <= (SELECT max(position) FROM queue_work WHERE org = ? AND queue = ?)) mine`,
		db.Args(tx.caller.Author.ID, tx.org, queue.ID, tx.org, queue.ID), &left.ReviewedByYou, &left.SkippedByYou)
	return left
}

// withItem runs a reviewer's action on one item.
func (s *Store) withItem(ctx context.Context, caller domain.Caller, queueID, itemID string, act func(*reviewer, *itemRow, *work) ([]domain.Score, error)) (domain.ItemResult, error) {
	return write(ctx, s, caller, toReview, func(tx *tx) (result domain.ItemResult, _ error) {
		r, err := tx.reviewerOf(queueID)
		if err != nil {
			return result, err
		}
		item, err := tx.item(r.queue, itemID)
		if err != nil {
			return result, err
		}
		w := tx.myWork(item)
		result.Scores, err = act(r, item, w)
		result.Item = tx.asMine(item, w)
		return result, err
	})
}

// Renew extends the caller's lease on one item. One that ran out is taken up again if the item still has room.
func (s *Store) Renew(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	return s.withItem(ctx, caller, queueID, itemID, func(r *reviewer, item *itemRow, w *work) ([]domain.Score, error) {
		if w.state == domain.Leased && r.claimed == item.position && (r.holdsLease(w) ||
			r.Exists(`SELECT 1 FROM queue_items i WHERE i.org = ? AND i.id = ? AND `+hasRoom, r.org, item.ID, r.now, r.queue.ReviewsPerItem)) {
			r.lease(item, w)
		}
		return nil, nil
	})
}

// Item returns one item, with the caller's own answers to it.
func (s *Store) Item(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	return read(ctx, s, caller, func(tx *tx) (result domain.ItemResult, _ error) {
		queue, err := tx.queue(queueID)
		if err != nil {
			return result, err
		}
		item, err := tx.item(queue, itemID)
		if err == nil {
			result.Item = tx.asMine(item, tx.myWork(item))
		}
		return result, err
	})
}
