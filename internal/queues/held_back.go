package queues

// An item that was chosen by its scores would give them away, so it waits for the blind queues that also have it.

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// heldBack is the condition for the items, aliased i, that the caller must not be given yet, or nil if there are none.
func (r *reviewer) heldBack() *store.Conditions {
	if !r.Blinded() {
		return nil
	}
	var others []string
	for _, other := range queuesInTheWay(r.Tx, r.queue) {
		if other.IsOpenTo(r.author.ID, r.Caller.Scopes) {
			others = append(others, other.ID)
		}
	}
	if len(others) == 0 {
		return nil
	}
	return awaitsBlindReview(r.Tx, others, []string{r.author.ID})
}

// queuesInTheWay are the blind queues that a queue's items could have to wait for.
func queuesInTheWay(tx *store.Tx, queue *Row) []*Row {
	if !hasTellingItems(tx, queue.ID) {
		return nil
	}
	return slices.DeleteFunc(All(tx), func(other *Row) bool {
		return other.ID == queue.ID || !other.Blind || other.Archived
	})
}

// awaitsBlindReview holds for a telling item, aliased i, that one of some authors may yet review in one of some queues.
func awaitsBlindReview(tx *store.Tx, queueIDs, authorIDs []string) *store.Conditions {
	const reviewsThere = `(SELECT count(*) FROM queue_work w
		WHERE w.project = other.project AND w.queue = other.queue AND w.position = other.position
			AND w.author || '' IN (?) AND w.state = 'submitted')`
	// Of two telling items, the older queue's goes first. Otherwise each would wait for the other.
	isOpen := store.Where(`other.queue || '' IN (?) AND NOT other.done AND (NOT other.telling OR other.queue < i.queue)
		AND `+reviewsThere+` < ?`, db.In(queueIDs), db.In(authorIDs), len(authorIDs))
	openElsewhere := tx.SharesATrace("i", isOpen)
	return store.Where(`i.telling AND `+openElsewhere.SQL(), openElsewhere.Args...)
}

// heldBackByQueue tells a lead which blind queues keep a queue's unfinished items from some of its reviewers.
func heldBackByQueue(tx *store.Tx, queue *Row) (all []domain.HeldBack) {
	for _, other := range queuesInTheWay(tx, queue) {
		reviewers := blindReviewersOfBoth(tx, queue, other)
		if len(reviewers) == 0 {
			continue
		}
		awaits := awaitsBlindReview(tx, []string{other.ID}, reviewers)
		wanted := itemsOf(tx, queue).And(`NOT i.done`).And(awaits.SQL(), awaits.Args...)
		if items := countItems(tx, "queue_items_telling", wanted); items > 0 {
			all = append(all, domain.HeldBack{QueueID: other.ID, QueueName: other.Name, Items: items})
		}
	}
	return all
}

func blindReviewersOfBoth(tx *store.Tx, queue, other *Row) (ids []string) {
	expected := staffOf(tx, queue).expected
	for _, m := range membersOf(tx) {
		if slices.Contains(expected, m.ID) && other.IsOpenTo(m.ID, m.scopes) && !m.asCaller().Can(domain.ToAudit) {
			ids = append(ids, m.ID)
		}
	}
	return ids
}
