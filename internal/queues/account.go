package queues

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// isBegun holds for an unfinished item, aliased i, that someone has handled or is awaited for.
const isBegun = `NOT i.done AND i.handled + i.waiting > 0`

// isFull holds for an item, aliased i, whose every place is taken or kept for someone.
const isFull = `i.reviews + i.waiting >= i.needed`

// account sorts a queue's unfinished items by why one reviewer can't have them, leases aside.
type account struct {
	reviewed      int
	givenUp       int
	keptForOthers int
	heldBack      int
	stillGoing    int
	left          int
}

func (r *reviewer) account() (a account) {
	begun := itemsOf(r.Tx, r.queue).And(isBegun)
	query := `SELECT (SELECT w.state FROM ` + workOnItem + `AND w.author = ?), ` + isFull + `, count(*)
		FROM queue_items i ` + r.UsingIndex("queue_items_begun") + ` WHERE ` + begun.SQL() + ` GROUP BY 1, 2`
	r.Each(query, append(db.Args(r.author.ID), begun.Args...), func(row db.Row) error {
		var mine *string
		var full bool
		var items int
		err := row.Scan(&mine, &full, &items)
		switch state := domain.WorkState(domain.OrZero(mine)); {
		case state == domain.Submitted:
			a.reviewed += items
		case state.Handled():
			a.givenUp += items
		case full && !state.Awaited():
			a.keptForOthers += items
		}
		return err
	})
	a.heldBack = r.countHeldBack()
	a.stillGoing = r.countStillGoing()
	open := r.queue.Counts.Items - r.queue.Counts.Done
	a.left = open - a.reviewed - a.givenUp - a.keptForOthers - a.heldBack - a.stillGoing
	return a
}

func (r *reviewer) countHeldBack() int {
	heldBack := r.heldBack()
	if heldBack == nil {
		return 0
	}
	isInvolved := store.Exists(workOnItem + `AND w.author = ? AND w.state <> 'leased'`)
	wanted := itemsOf(r.Tx, r.queue).
		And(`NOT i.done AND NOT (`+isFull+`) AND NOT `+isInvolved, r.author.ID).
		And(`i.quiet_at <= ?`, r.Now).
		And(heldBack.SQL(), heldBack.Args...)
	return countItems(r.Tx, "queue_items_telling", wanted)
}

// left counts the items that the caller could still be given, with the gold that would be dealt among them.
func (r *reviewer) left() int {
	if r.queue.Archived || r.isStopped() || !r.queue.IsOpenTo(r.author.ID, r.Caller.Scopes) {
		return 0
	}
	ordinary := r.account().left
	return ordinary + r.goldAmong(ordinary)
}

func (r *reviewer) whyNothingIsLeft() domain.NothingLeft {
	counts := r.countsToShow()
	reason := domain.NothingLeft{Items: counts.Items, Done: counts.Done, Paused: r.isStopped()}
	if reason.Paused {
		return reason
	}
	a := r.account()
	reason.SkippedByYou = a.givenUp
	reason.LeasedByOthers = a.keptForOthers + a.left
	reason.HeldBack = a.heldBack
	reason.StillGoing = a.stillGoing
	if r.seesOwnCounts() {
		reason.Items = reason.Done + reason.SkippedByYou + reason.LeasedByOthers + reason.HeldBack + reason.StillGoing
	} else {
		reason.ReviewedByYou = a.reviewed
	}
	return reason
}
