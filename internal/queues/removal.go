package queues

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// RemoveItem takes an item out of its queue. Its scores stay, and the queue's rule won't put it back.
func (s Service) RemoveItem(ctx context.Context, caller domain.Caller, queueID, itemID string) (domain.Deleted, error) {
	remove := func(tx *store.Tx, queue *Row) (domain.Deleted, error) {
		item, err := findItem(tx, queue, itemID)
		if err != nil {
			return domain.Deleted{}, err
		}
		removeItems(tx, queue, []*itemRow{item})
		tx.Exec(`INSERT INTO queue_removals (project, trace, queue, part) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			tx.Project, item.trace, queue.ID, string(item.part))
		return domain.Deleted{Deleted: item.ID}, nil
	}
	return store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, inQueue(queueID, remove))
}

// withoutRemoved leaves out the candidates that a lead has taken out of the queue.
func withoutRemoved(tx *store.Tx, queue *Row, candidates []candidate) []candidate {
	wanted, _ := sameAs(queue, candidates)
	wanted.And(`i.project = ? AND `+ItemInQueue, tx.Project, queue.ID)
	removed := map[target]bool{}
	query := `SELECT i.trace, i.part FROM queue_removals i WHERE ` + wanted.SQL()
	for _, each := range db.All(tx, scanTarget, query, wanted.Args...) {
		removed[each.key()] = true
	}
	return slices.DeleteFunc(candidates, func(each candidate) bool { return removed[each.key()] })
}

func scanTarget(row db.Row) (each target, err error) {
	err = row.Scan(&each.trace, &each.part)
	return each, err
}

// DeleteQueue deletes a queue and releases its traces, whose scores stay. A large
// one goes a batch at a time, archived meanwhile.
func (s Service) DeleteQueue(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	err := s.Store.Repeat(context.WithoutCancel(ctx), caller, store.LockTracesAndReviewsInBulk, inQueue(id, deleteSome))
	return domain.Deleted{Deleted: id}, err
}

func deleteSome(tx *store.Tx, queue *Row) (more bool, _ error) {
	items := firstItems(tx, "", itemsOf(tx, queue), itemsAtOnce)
	if len(items) > 0 {
		queue.Archived = true
		SaveSettings(tx, queue)
		removeItems(tx, queue, items)
		return true, nil
	}
	tx.Exec(`DELETE FROM queue_removals WHERE project = ? AND queue = ?`, tx.Project, queue.ID)
	tx.Exec(`DELETE FROM queue_reviewers WHERE project = ? AND queue = ?`, tx.Project, queue.ID)
	tx.Exec(`DELETE FROM queues WHERE project = ? AND id = ?`, tx.Project, queue.ID)
	return false, nil
}

// RemoveItemsOn takes traces out of every queue.
func RemoveItemsOn(tx *store.Tx, keys []int64) {
	byQueue := map[string][]*itemRow{}
	for _, item := range itemsWith(tx, keys) {
		byQueue[item.queue] = append(byQueue[item.queue], item)
	}
	for id, items := range byQueue {
		queue, err := Find(tx, id)
		if err != nil {
			tx.Fail(err)
			return
		}
		for batch := range slices.Chunk(items, itemsAtOnce) {
			removeItems(tx, queue, batch)
		}
	}
}

// itemsWith loads, each once, the items of any queue that have one of some traces, also as a pair's side b.
func itemsWith(tx *store.Tx, keys []int64) []*itemRow {
	with := func(column string) []*itemRow {
		query := selectItems + tx.UsingIndex("queue_items_by_"+column) + `
			WHERE i.project = ? AND i.` + column + ` IN (?) AND i.` + column + ` IS NOT NULL`
		return db.All(tx, scanItem, query, tx.Project, db.In(keys))
	}
	isFoundAlready := func(item *itemRow) bool { return slices.Contains(keys, item.trace) }
	return append(with("trace"), slices.DeleteFunc(with("other_trace"), isFoundAlready)...)
}

// removeItems deletes items and the work on them. A trace that leaves its last queue starts its retention afresh.
func removeItems(tx *store.Tx, queue *Row, items []*itemRow) {
	for _, item := range items {
		queue.count(item, -1)
	}
	saveCounts(tx, queue)

	positions := db.In(positionsOf(items))
	tx.Exec(`UPDATE queue_reviewers SET reviewed = reviewed - (
			SELECT count(*) FROM queue_work w
			WHERE w.project = queue_reviewers.project AND w.queue = queue_reviewers.queue AND w.position IN (?)
				AND w.author = queue_reviewers.author AND w.state = 'submitted')
		WHERE project = ? AND queue = ?`, positions, tx.Project, queue.ID)
	for _, table := range []string{"queue_items", "queue_work", "queue_answers"} {
		tx.Exec(`DELETE FROM `+table+` WHERE project = ? AND queue = ? AND position IN (?)`,
			tx.Project, queue.ID, positions)
	}
	release(tx, append(tracesOf(items), otherTracesOf(items)...))
}

// release stops holding those of some traces that no item is on.
func release(tx *store.Tx, keys []int64) {
	stillQueued := map[int64]bool{}
	for _, item := range itemsWith(tx, keys) {
		stillQueued[item.trace] = true
		stillQueued[item.otherTrace] = true
	}
	released := slices.DeleteFunc(keys, func(key int64) bool { return stillQueued[key] })
	traces.DropHold(tx, traces.Queued, released...)
}
