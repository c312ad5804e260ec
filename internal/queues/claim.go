package queues

import (
	"context"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Claim leases the caller their next item, or renews the one they hold.
func (s Service) Claim(ctx context.Context, caller domain.Caller, queueID string) (domain.Claim, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (claim domain.Claim, _ error) {
		r, err := reviewerOf(tx, queueID)
		if err != nil {
			return claim, err
		}
		item := itemAt(tx, r.queue, r.claimed)
		if item == nil || item.Done || !holdsLease(tx, myWork(tx, item)) {
			endLease(tx, r.queue, caller.Author.ID, r.claimed)
			item = r.nextItem()
		}
		if item != nil {
			claim.Item = new(r.lease(item, myWork(tx, item)))
		} else {
			claim.Reason = new(accountFor(tx, r.queue))
			claim.Reason.LeasedByOthers = claim.Reason.Items - claim.Reason.Done - claim.Reason.ReviewedByYou - claim.Reason.SkippedByYou
		}
		if previous := itemAt(tx, r.queue, r.previous); previous != nil {
			claim.Previous = &previous.ID
		}
		claim.Reviewed = r.reviewed
		r.save()
		return claim, nil
	})
}

const (
	workOnItem = `queue_work w WHERE w.project = i.project AND w.queue = i.queue AND w.position = i.position `
	hasRoom    = `i.reviews + (SELECT count(*) FROM ` + workOnItem + `AND w.state = 'leased' AND w.lease_until > ?) < ?`
)

// nextItem finds the first item with room that the reviewer hasn't handled. The
// frontier remembers how far nothing is left for them, so that someone far ahead
// of the others doesn't step over all their own work on each claim.
func (r *reviewer) nextItem() *itemRow {
	from := `SELECT i.position FROM queue_items i ` + r.UsingIndex("queue_items_by_state") +
		` WHERE i.project = ? AND i.queue = ? AND i.done = FALSE AND i.position >= ? AND NOT ` +
		store.Exists(workOnItem+`AND w.author = ? AND w.state IN ('submitted', 'skipped')`)
	const first = ` ORDER BY i.position LIMIT 1`
	if !r.Get(from+first, db.Args(r.Project, r.queue.ID, r.frontier, r.Caller.Author.ID), &r.frontier) {
		r.frontier = r.queue.lastPosition + 1
		return nil
	}
	return itemAt(r.Tx, r.queue, r.Int(from+` AND `+hasRoom+first, r.Project, r.queue.ID, r.frontier, r.Caller.Author.ID,
		r.Now, r.queue.ReviewsPerItem))
}

func (r *reviewer) lease(item *itemRow, w *work) domain.Item {
	if !holdsLease(r.Tx, w) {
		w.claimedAt = r.Now
	}
	w.state, w.leaseUntil = domain.Leased, r.Now+(time.Duration(r.queue.LeaseSeconds)*time.Second).Microseconds()
	saveWork(r.Tx, item, w)
	r.claimed = item.position
	return asMine(r.Tx, item, w)
}

// endLease frees an item, and reports whether the author held it. Nobody holds any but the one they last claimed.
func endLease(tx *store.Tx, queue *Row, author string, position int64) (held bool) {
	return tx.Affected(`UPDATE queue_work SET lease_until = 0
		WHERE project = ? AND queue = ? AND position = ? AND author = ? AND state = 'leased' AND lease_until > ?`,
		tx.Project, queue.ID, position, author, tx.Now) > 0
}

// accountFor sorts a queue's items by why the caller can't have them, leases aside.
func accountFor(tx *store.Tx, queue *Row) domain.NothingLeft {
	left := domain.NothingLeft{Items: queue.Counts.Items, Done: queue.Counts.Done}
	tx.Get(`SELECT count(CASE WHEN state = 'submitted' THEN 1 END), count(CASE WHEN state = 'skipped' THEN 1 END) FROM (
		SELECT (SELECT w.state FROM `+workOnItem+`AND w.author = ?) AS state
		FROM queue_items i `+tx.UsingIndex("queue_items_by_state")+`
		WHERE i.project = ? AND i.queue = ? AND i.done = FALSE
			AND i.position <= (SELECT max(position) FROM queue_work WHERE project = ? AND queue = ?)) mine`,
		db.Args(tx.Caller.Author.ID, tx.Project, queue.ID, tx.Project, queue.ID), &left.ReviewedByYou, &left.SkippedByYou)
	return left
}

// withItem runs a reviewer's action on one item.
func (s Service) withItem(
	ctx context.Context,
	caller domain.Caller,
	queueID, itemID string,
	act func(*reviewer, *itemRow, *work) ([]domain.Score, error),
) (domain.ItemResult, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (result domain.ItemResult, _ error) {
		r, err := reviewerOf(tx, queueID)
		if err != nil {
			return result, err
		}
		item, err := findItem(tx, r.queue, itemID)
		if err != nil {
			return result, err
		}
		w := myWork(tx, item)
		result.Scores, err = act(r, item, w)
		result.Item = asMine(tx, item, w)
		return result, err
	})
}

// Renew extends the caller's lease on one item. One that ran out is taken up again if the item still has room.
func (s Service) Renew(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	return s.withItem(ctx, caller, queueID, itemID, func(r *reviewer, item *itemRow, w *work) ([]domain.Score, error) {
		if w.state == domain.Leased && r.claimed == item.position && (holdsLease(r.Tx, w) ||
			r.Exists(`SELECT 1 FROM queue_items i
				WHERE i.project = ? AND i.id = ? AND `+hasRoom, r.Project, item.ID, r.Now, r.queue.ReviewsPerItem)) {
			r.lease(item, w)
		}
		return nil, nil
	})
}

// Item returns one item, with the caller's own answers to it.
func (s Service) Item(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.ItemResult, _ error) {
		queue, err := Find(tx, queueID)
		if err != nil {
			return result, err
		}
		item, err := findItem(tx, queue, itemID)
		if err == nil {
			result.Item = asMine(tx, item, myWork(tx, item))
		}
		return result, err
	})
}
