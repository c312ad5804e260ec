package queues

import (
	"cmp"
	"context"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// hasRoom holds for an item, aliased i, that needs another reviewer at the time in its parameter.
const hasRoom = `i.reviews + i.waiting +
	(SELECT count(*) FROM ` + workOnItem + `AND w.state = 'leased' AND w.lease_until > ?) < i.needed`

// Claim leases the caller their next item, or renews the one they hold.
func (s Service) Claim(ctx context.Context, caller domain.Caller, queueID string) (domain.Claim, error) {
	return store.Write(ctx, s.Store, caller, store.LockReviews, func(tx *store.Tx) (claim domain.Claim, _ error) {
		r, err := reviewerOf(tx, queueID)
		if err != nil {
			return claim, err
		}
		item := r.heldItem()
		if item == nil {
			r.endLease()
			item = r.nextItem()
		}
		if item == nil {
			claim.Reason = new(r.whyNothingIsLeft())
		} else {
			w := r.workOn(item)
			r.lease(w)
			claim.Item = new(r.showWithCurrent(item, w))
			claim.Practice = r.roundWith(item)
		}
		claim.Reviewed = r.reviewed
		claim.Previous = r.idAt(r.previous)
		claim.Skipped = r.idAt(r.skipped)
		r.save()
		return claim, nil
	})
}

func (r *reviewer) idAt(position int64) *string {
	item := itemAt(r.Tx, r.queue, position)
	if item == nil {
		return nil
	}
	return &item.ID
}

// heldItem is the item that the reviewer holds, unless others have finished it meanwhile.
func (r *reviewer) heldItem() *itemRow {
	item := itemAt(r.Tx, r.queue, r.claimed)
	if item == nil || r.isStopped() || !r.workOn(item).isHeld(r.Now) {
		return nil
	}
	if item.Done && item.role == domain.OrdinaryItem {
		return nil
	}
	return item
}

// nextItem is a practice item, else one that waits for the reviewer, else the first with room or a gold one in its place.
func (r *reviewer) nextItem() *itemRow {
	if r.isStopped() {
		return nil
	}
	if item := r.nextPractice(); item != nil {
		return item
	}
	if item := r.nextAwaited(); item != nil {
		return item
	}
	item := r.nextOpen()
	if item == nil || !r.isGoldTurn(r.turns) {
		return item
	}
	return cmp.Or(firstItem(r.Tx, "queue_items_known", r.goldLeft()), item)
}

// awaitedWork is the FROM and WHERE of the unfinished work, aliased w, that was sent back or given to the reviewer.
func (r *reviewer) awaitedWork() (sql string, args []any) {
	isOpen := store.Exists(`queue_items i
		WHERE i.project = w.project AND i.queue = w.queue AND i.position = w.position AND NOT i.done`)
	sql = `FROM queue_work w ` + r.UsingIndex("queue_work_waiting") + `
		WHERE w.project = ? AND w.queue = ? AND w.author = ? AND ` + isAwaited + ` AND ` + isOpen
	return sql, db.Args(r.Project, r.queue.ID, r.author.ID)
}

func (r *reviewer) nextAwaited() *itemRow {
	from, args := r.awaitedWork()
	return itemAt(r.Tx, r.queue, r.Int(`SELECT w.position `+from+` ORDER BY w.position LIMIT 1`, args...))
}

// nextOpen finds the first item with room that the reviewer hasn't handled. The
// frontier remembers how far nothing is left for them, so that someone far ahead
// of the others doesn't step over all their own work on each claim.
func (r *reviewer) nextOpen() *itemRow {
	const index = "queue_items_by_state"
	unhandled := func() *store.Conditions {
		return itemsOf(r.Tx, r.queue).And(`i.done = FALSE AND i.position >= ? AND NOT `+handledBy, r.frontier, r.author.ID)
	}
	first := firstItem(r.Tx, index, unhandled())
	if first == nil {
		r.frontier = r.queue.lastPosition + 1
		return nil
	}
	r.frontier = first.position
	wanted := unhandled().And(hasRoom, r.Now)
	if heldBack := r.heldBack(); heldBack != nil {
		wanted.And(`NOT (`+heldBack.SQL()+`)`, heldBack.Args...)
	}
	return r.firstReady(index, wanted)
}

func (r *reviewer) lease(w *work) {
	if !w.isHeld(r.Now) {
		w.claimedAt = r.Now
	}
	w.state = cmp.Or(w.state, domain.Leased)
	r.extendLease(w)
}

func (r *reviewer) extendLease(w *work) {
	w.leaseUntil = r.Now + (time.Duration(r.queue.LeaseSeconds) * time.Second).Microseconds()
	r.claimed = w.position
	r.saveWork(w)
}

// endLease frees the reviewer's item, and reports whether they held one. Nobody holds any but the one they last claimed.
func (r *reviewer) endLease() (held bool) {
	ended := r.Affected(`UPDATE queue_work SET lease_until = 0
		WHERE project = ? AND queue = ? AND position = ? AND author = ? AND lease_until > ?`,
		r.Project, r.queue.ID, r.claimed, r.author.ID, r.Now)
	r.claimed = 0 // or their open tab would take the item straight back
	return ended > 0
}

// mayLease reports whether the reviewer, who doesn't hold the item, can have it without taking another's place.
func (r *reviewer) mayLease(item *itemRow, w *work) bool {
	if w.state.Awaited() || item.role != domain.OrdinaryItem {
		return true
	}
	return firstItem(r.Tx, "", itemsOf(r.Tx, r.queue).And(`i.position = ? AND `+hasRoom, item.position, r.Now)) != nil
}

// Renew extends the caller's lease on one item. One that ran out is taken up again if the item still has room.
func (s Service) Renew(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	renew := func(r *reviewer, item *itemRow, w *work, _ *domain.ItemResult) error {
		isTheirs := r.claimed == item.position && !w.state.Handled()
		if isTheirs && (w.isHeld(r.Now) || r.mayLease(item, w)) {
			r.extendLease(w)
		}
		return nil
	}
	return s.actOnItem(ctx, caller, queueID, itemID, renew)
}

// Item returns one item, with the caller's own answers to it.
func (s Service) Item(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.ItemResult, error) {
	show := func(tx *store.Tx, queue *Row) (result domain.ItemResult, _ error) {
		item, err := findItem(tx, queue, itemID)
		if err != nil {
			return result, err
		}
		r := loadReviewer(tx, queue, caller.Author)
		w := r.workOn(item)
		result.Item = r.showWithCurrent(item, w)
		if w.state == domain.Practiced {
			result.Feedback = r.feedbackOn(item, w)
		}
		return result, nil
	}
	return store.Read(ctx, s.Store, caller, inQueue(queueID, show))
}
