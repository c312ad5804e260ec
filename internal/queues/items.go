package queues

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// itemsAtOnce is how many items one transaction adds or removes.
const itemsAtOnce = 500

// itemRow is a row of queue_items.
type itemRow struct {
	domain.Item
	queue           string
	position, trace int64
	part            domain.TracePart
}

func (i *itemRow) target() store.Target {
	return store.Target{Trace: i.trace, TraceID: i.TraceID, Part: i.part}
}

const selectItems = `SELECT i.id, i.queue, i.position, i.trace, i.trace_id, i.part, i.reviews, i.done, i.chosen
	FROM queue_items i `

// ItemInQueue narrows items that are looked up by trace, and can't use an index. PostgreSQL
// takes a queue that its statistics haven't seen for empty, and would read all of it each time.
const ItemInQueue = `i.queue || '' = ?`

func scanItem(row db.Row) (*itemRow, error) {
	var item itemRow
	var chosen string
	if err := row.Scan(&item.ID, &item.queue, &item.position, &item.trace, &item.TraceID, &item.part, &item.Reviews,
		&item.Done, &chosen); err != nil {
		return nil, err
	}
	item.SpanID = item.part.SpanID()
	return &item, store.FromJSON(chosen, &item.Chosen)
}

func itemsWhere(tx *store.Tx, condition string, args ...any) []*itemRow {
	return db.All(tx, scanItem, selectItems+`WHERE `+condition, args...)
}

func findItem(tx *store.Tx, queue *Row, id string) (*itemRow, error) {
	for _, item := range itemsWhere(tx, `i.project = ? AND i.id = ?`, tx.Project, domain.Label(id)) {
		if item.queue == queue.ID && tx.MaySeeItem(queue.ID, item.position) {
			return item, nil
		}
	}
	return nil, domain.Errorf(domain.NotFound, "this queue has no item with this id; its trace may have been deleted")
}

// itemAt returns nil if there is none.
func itemAt(tx *store.Tx, queue *Row, position int64) *itemRow {
	for _, item := range itemsWhere(tx, `i.project = ? AND i.queue = ? AND i.position = ?`, tx.Project, queue.ID, position) {
		return item
	}
	return nil
}

// candidate is a trace or a span that may become an item.
type candidate struct {
	trace           int64
	traceID, spanID string
}

// AddItems fills a queue. Naming a trace or a span that doesn't exist adds nothing.
func (s Service) AddItems(
	ctx context.Context,
	caller domain.Caller,
	queueID string,
	request domain.NewItems,
) (total domain.Added, err error) {
	candidates, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) ([]candidate, error) {
		queue, err := openQueue(tx, queueID)
		if err != nil {
			return nil, err
		}
		candidates, err := findCandidates(tx, request)
		if !request.DryRun {
			return candidates, err
		}
		for batch := range slices.Chunk(candidates, db.MaxList) {
			total.Added += len(notInQueue(tx, queue, batch))
		}
		total.Already = len(candidates) - total.Added
		return nil, err
	})
	for batch := range slices.Chunk(candidates, itemsAtOnce) {
		if err != nil {
			break
		}
		_, err = store.Write(
			context.WithoutCancel(ctx),
			s.Store,
			caller,
			store.LockTracesAndReviewsInBulk,
			func(tx *store.Tx) (struct{}, error) {
				queue, err := openQueue(tx, queueID)
				if err == nil {
					fresh := notInQueue(tx, queue, batch)
					total.Already += len(batch) - len(fresh)
					total.Added += insertItems(tx, queue, fresh,
						domain.Choice{By: &caller.Author, Filter: request.Filter, Sample: request.Sample})
				}
				return struct{}{}, err
			},
		)
	}
	return total, err
}

func findCandidates(tx *store.Tx, request domain.NewItems) (candidates []candidate, _ error) {
	targets, err := request.Targets()
	if err != nil {
		return nil, err
	}
	for _, target := range targets {
		trace, err := traces.FindTarget(tx, target.Trace, target.Span)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, candidate{trace.Key, target.Trace, target.Span})
	}
	if request.Filter == nil {
		return candidates, nil
	}
	selected, err := traces.Select(tx, *request.Filter)
	if err != nil {
		return nil, err
	}
	for {
		arrivals := traces.Keys(tx, selected, traces.OldestFirst, db.MaxList)
		if candidates = append(candidates, sampled(tx, arrivals,
			request.Sample)...); len(candidates) > domain.MaxItemsPerCall {
			return nil, domain.Invalid("filter", "takes more than %d traces; narrow it, or give a sample",
				domain.MaxItemsPerCall)
		}
		if len(arrivals) < db.MaxList {
			return candidates, nil
		}
		selected.After = arrivals[len(arrivals)-1]
	}
}

// sampled takes a share of some traces by a hash of their ids. So a sample can be repeated, and a larger one contains it.
func sampled(tx *store.Tx, arrivals []int64, share *float64) (candidates []candidate) {
	tx.Each(`SELECT trace, trace_id FROM traces `+tx.UsingIndex("traces_by_arrival")+` WHERE project = ? AND trace IN (?)
		ORDER BY trace`, db.Args(tx.Project, db.In(arrivals)), func(row db.Row) error {
		var arrival int64
		var id []byte
		err := row.Scan(&arrival, &id)
		if hash := sha256.Sum256(id); share == nil || float64(binary.BigEndian.Uint32(hash[:]))/(1<<32) < *share {
			candidates = append(candidates, candidate{trace: arrival, traceID: hex.EncodeToString(id)})
		}
		return err
	})
	return candidates
}

func tracesOf(candidates []candidate) []int64 {
	keys := make([]int64, len(candidates))
	for i, c := range candidates {
		keys[i] = c.trace
	}
	return keys
}

func notInQueue(tx *store.Tx, queue *Row, candidates []candidate) (fresh []candidate) {
	present := map[candidate]bool{}
	tx.Each(`SELECT trace, trace_id, part
		FROM queue_items i `+tx.UsingIndex("queue_items_by_trace")+` WHERE project = ? AND `+ItemInQueue+` AND trace IN (?)`,
		db.Args(tx.Project, queue.ID, db.In(tracesOf(candidates))), func(row db.Row) error {
			var c candidate
			err := row.Scan(&c.trace, &c.traceID, &c.spanID)
			present[c] = true
			return err
		})
	for _, c := range candidates {
		if !present[c] {
			present[c], fresh = true, append(fresh, c)
		}
	}
	return fresh
}

// insertItems appends items, and stops their traces from expiring. It needs both locks.
func insertItems(tx *store.Tx, queue *Row, candidates []candidate, chosen domain.Choice) (added int) {
	held := map[int64]bool{} // less any that went since they were chosen
	for _, trace := range db.Column[int64](tx, `UPDATE traces SET retained_from = NULL WHERE project = ? AND trace IN (?)
		RETURNING trace`, tx.Project, db.In(tracesOf(candidates))) {
		held[trace] = true
	}
	var values []any
	for _, c := range candidates {
		if !held[c.trace] {
			continue
		}
		choice := chosen
		switch choice.At = store.TimeOf(tx.Now); {
		case choice.How != "":
		case choice.Filter != nil:
			choice.How = domain.ChosenFilter
		case c.spanID != "":
			choice.How = domain.ChosenSpan
		default:
			choice.How = domain.ChosenSelected
		}
		added++
		values = append(
			values,
			tx.Project,
			queue.ID,
			queue.lastPosition+int64(added),
			domain.NewID("item"),
			c.trace,
			c.traceID,
			c.spanID,
			tx.ToJSON(choice),
		)
	}
	tx.Insert(
		"queue_items",
		[]string{"project", "queue", "position", "id", "trace", "trace_id", "part", "chosen"},
		values,
	)
	traces.AddHold(tx, traces.Queued, tracesOf(candidates)...)
	alertRules(tx, queue, tracesOf(candidates))
	queue.lastPosition += int64(added)
	queue.Counts.Items += added
	saveQueueCounts(tx, queue)
	return added
}

// RemoveItemsOn takes traces out of every queue.
func RemoveItemsOn(tx *store.Tx, keys []int64) {
	byQueue := map[string][]*itemRow{}
	for _, item := range db.All(tx, scanItem, selectItems+tx.UsingIndex("queue_items_by_trace")+
		` WHERE i.project = ? AND i.trace IN (?)`, tx.Project, db.In(keys)) {
		byQueue[item.queue] = append(byQueue[item.queue], item)
	}
	for id, items := range byQueue {
		queue, err := Find(tx, id)
		if tx.Fail(err); err != nil {
			return
		}
		for batch := range slices.Chunk(items, db.MaxList) {
			removeItems(tx, queue, batch)
		}
	}
}

// removeItems deletes items and the work on them. A trace that leaves its last queue starts its retention afresh.
func removeItems(tx *store.Tx, queue *Row, items []*itemRow) {
	var positions, keys []int64
	for _, item := range items {
		positions, keys = append(positions, item.position), append(keys, item.trace)
		queue.Counts.Items--
		queue.Counts.Reviews -= item.Reviews
		if item.Done {
			queue.Counts.Done--
		}
	}
	tx.Exec(`UPDATE queue_reviewers SET reviewed = reviewed - (SELECT count(*) FROM queue_work w
		WHERE w.project = queue_reviewers.project
		AND w.queue = queue_reviewers.queue AND w.position IN (?) AND w.author = queue_reviewers.author
		AND w.state = 'submitted')
		WHERE project = ? AND queue = ?`, db.In(positions), tx.Project, queue.ID)
	for _, table := range []string{"queue_items", "queue_work", "queue_answers"} {
		tx.Exec(
			`DELETE FROM `+table+` WHERE project = ? AND queue = ? AND position IN (?)`,
			tx.Project,
			queue.ID,
			db.In(positions),
		)
	}
	stillQueued := db.Column[int64](tx, `SELECT trace FROM queue_items WHERE project = ? AND trace IN (?)`,
		tx.Project, db.In(keys))
	released := slices.DeleteFunc(keys, func(key int64) bool { return slices.Contains(stillQueued, key) })
	traces.DropHold(tx, traces.Queued, released...)
	saveQueueCounts(tx, queue)
}
