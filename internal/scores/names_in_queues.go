package scores

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// What a queue is about is judged from its newest items. With more trace names than this, it is about anything.
const (
	itemsLookedAt  = 20
	mostTraceNames = 5
)

// noteWhereAsked says, for each name that a queue asks, which kinds of trace it is a question for.
func noteWhereAsked(tx *store.Tx, names []domain.ScoreName) {
	if tx.Caller.IsAnnotator() { // who may know nothing of other queues
		return
	}
	askedOf := traceNamesInQueues(tx)
	if len(askedOf) == 0 {
		return
	}
	const traceName = `(SELECT name FROM traces t WHERE t.project = s.project AND t.trace = s.trace)`
	mine := `SELECT s.name, ` + traceName + ` FROM scores s WHERE s.project = ? AND s.author = ? ORDER BY s.id DESC LIMIT ?`
	tx.Each(mine, db.Args(tx.Project, tx.Caller.Author.ID, recentScores/3), func(row db.Row) error {
		var name, scored string
		err := row.Scan(&name, &scored)
		if len(askedOf[name]) > 0 {
			askedOf[name] = append(askedOf[name], scored)
		}
		return err
	})
	for i, name := range names {
		distinct := slices.Compact(slices.Sorted(slices.Values(askedOf[name.Name])))
		if len(distinct) <= mostTraceNames {
			names[i].TraceNames = distinct
		}
	}
}

// traceNamesInQueues lists, by score name, the names of the traces in the queues that ask it.
func traceNamesInQueues(tx *store.Tx) map[string][]string {
	scanQueue := func(row db.Row) (queue domain.Queue, err error) {
		var settings string
		if err := row.Scan(&queue.ID, &settings); err != nil {
			return queue, err
		}
		err = store.FromJSON(settings, &queue.QueueSettings)
		return queue, err
	}
	askedOf := map[string][]string{}
	for _, queue := range db.All(tx, scanQueue, `SELECT id, settings FROM queues WHERE project = ?`, tx.Project) {
		traceNames := db.Column[string](tx, `
			SELECT (SELECT name FROM traces t WHERE t.project = i.project AND t.trace = i.trace)
			FROM queue_items i WHERE i.project = ? AND i.queue = ? ORDER BY i.position DESC LIMIT ?`,
			tx.Project, queue.ID, itemsLookedAt)
		for _, name := range queue.Criteria {
			askedOf[name] = append(askedOf[name], traceNames...)
		}
	}
	return askedOf
}
