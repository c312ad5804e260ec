package queues

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// itemsAtOnce is how many items one transaction adds or removes.
const itemsAtOnce = 500

// target is what an item asks about: a trace and a part, as scores have them.
type target struct {
	trace int64
	part  domain.TracePart
}

// itemRow is a row of queue_items.
type itemRow struct {
	domain.Item
	target
	otherTrace int64 // side b; 0 unless it is a pair
	queue      string
	position   int64
	role       domain.ItemRole
	needed     int // reviews
	waiting    int // people whom it was sent back or given to
	drawn      string
	quietAt    int64 // see session_serving.go
}

func (i *itemRow) judged() store.Target {
	return store.Target{Trace: i.trace, TraceID: i.TraceID, Part: i.part}
}

const selectItems = `SELECT i.id, i.queue, i.position, i.trace, i.trace_id, i.part, i.role,
	i.reviews, i.needed, i.waiting, i.done, i.chosen, i.drawn, i.quiet_at, COALESCE(i.other_trace, 0) FROM queue_items i `

// ItemInQueue narrows items that are looked up by trace, and can't use an index. PostgreSQL
// takes a queue that its statistics haven't seen for empty, and would read all of it each time.
const ItemInQueue = `i.queue || '' = ?`

func scanItem(row db.Row) (*itemRow, error) {
	var item itemRow
	var chosen string
	err := row.Scan(&item.ID, &item.queue, &item.position, &item.trace, &item.TraceID, &item.part, &item.role,
		&item.Reviews, &item.needed, &item.waiting, &item.Done, &chosen, &item.drawn, &item.quietAt, &item.otherTrace)
	if err != nil {
		return nil, err
	}
	item.SpanID = item.part.SpanID()
	item.SessionID = item.part.SessionID()
	item.Pair = item.part.Pair(item.TraceID)
	item.Practice = item.role == domain.PracticeItem
	return &item, store.FromJSON(chosen, &item.Chosen)
}

// itemsOf starts the conditions on a queue's items, aliased i.
func itemsOf(tx *store.Tx, queue *Row) *store.Conditions {
	return store.Where(`i.project = ? AND i.queue = ?`, tx.Project, queue.ID)
}

// indexed names an index for a query of items, or none.
func indexed(tx *store.Tx, index string) string {
	if index == "" {
		return ""
	}
	return tx.UsingIndex(index)
}

// firstItems loads the first items that meet some conditions, in the order they are served.
func firstItems(tx *store.Tx, index string, wanted *store.Conditions, limit int) []*itemRow {
	query := selectItems + indexed(tx, index) + ` WHERE ` + wanted.SQL() + ` ORDER BY i.position LIMIT ?`
	return db.All(tx, scanItem, query, wanted.With(limit)...)
}

// firstItem returns nil if there is none.
func firstItem(tx *store.Tx, index string, wanted *store.Conditions) *itemRow {
	items := firstItems(tx, index, wanted, 1)
	if len(items) == 0 {
		return nil
	}
	return items[0]
}

func countItems(tx *store.Tx, index string, wanted *store.Conditions) int {
	return int(tx.Int(`SELECT count(*) FROM queue_items i `+indexed(tx, index)+` WHERE `+wanted.SQL(), wanted.Args...))
}

func findItem(tx *store.Tx, queue *Row, id string) (*itemRow, error) {
	item, found := db.One(tx, scanItem, selectItems+`WHERE i.project = ? AND i.id = ?`, tx.Project, domain.Label(id))
	if !found || item.queue != queue.ID || !tx.MaySeeItem(queue.ID, item.position) {
		return nil, domain.Errorf(domain.NotFound,
			"this queue has no item with this id; it may have been removed, or its trace deleted")
	}
	return item, nil
}

// itemAt returns nil if there is none.
func itemAt(tx *store.Tx, queue *Row, position int64) *itemRow {
	if position == 0 {
		return nil
	}
	return firstItem(tx, "", itemsOf(tx, queue).And(`i.position = ?`, position))
}

// itemsFor loads the items that a queue has for some candidates, by key.
func itemsFor(tx *store.Tx, queue *Row, candidates []candidate) map[target]*itemRow {
	items := map[target]*itemRow{}
	wanted, index := sameAs(queue, candidates)
	wanted.And(`i.project = ? AND `+ItemInQueue, tx.Project, queue.ID)
	for _, item := range db.All(tx, scanItem, selectItems+tx.UsingIndex(index)+` WHERE `+wanted.SQL(), wanted.Args...) {
		items[item.key()] = item
	}
	return items
}

// settle brings an item's counts, and its queue's, into line with the work on it.
func settle(tx *store.Tx, queue *Row, item *itemRow) {
	queue.count(item, -1)
	var handled int
	tx.Get(`SELECT
			count(CASE WHEN w.state = 'submitted' AND w.gold_answers = '' THEN 1 END),
			count(CASE WHEN `+isAwaited+` THEN 1 END),
			count(CASE WHEN `+isHandled+` THEN 1 END)
		FROM queue_work w WHERE w.project = ? AND w.queue = ? AND w.position = ?`,
		db.Args(tx.Project, queue.ID, item.position), &item.Reviews, &item.waiting, &handled)

	wasDone := item.Done
	item.Done = item.role != domain.OrdinaryItem || (item.Reviews >= item.needed && item.waiting == 0)
	tx.Exec(`UPDATE queue_items SET role = ?, reviews = ?, waiting = ?, handled = ?, done = ?
		WHERE project = ? AND queue = ? AND position = ?`,
		string(item.role), item.Reviews, item.waiting, handled, item.Done, tx.Project, queue.ID, item.position)
	queue.count(item, +1)
	saveCounts(tx, queue)
	if wasDone && !item.Done {
		rewindFrontiers(tx, queue, item.position)
	}
}
