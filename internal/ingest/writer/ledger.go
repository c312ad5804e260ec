package writer

import (
	"maps"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// listedLedger is the ledger of a trace whose rows are in the table of spans. It loads them as they are reached.
func listedLedger(tx *store.Tx, trace *traces.Row) *rollup.Ledger {
	lockRows(tx, trace)
	ledger := newLedger()
	ledger.Total = trace.Tokens
	ledger.Load = func(id rollup.SpanID) (loaded rollup.Node) {
		askForNodes(tx, trace, []int64{int64(id)}, func(_ rollup.SpanID, node rollup.Node) { loaded = node })
		tx.Wait()
		return loaded
	}
	return ledger
}

// lockRows is for every write to a stored trace's rows in the table of spans. It must have seen those before it.
func lockRows(tx *store.Tx, trace *traces.Row) {
	tx.AwaitRow(`SELECT 1 FROM span_blocks WHERE project = ? AND trace = ? AND block = 0`, tx.Project, trace.Key)
}

// askAround asks for some spans and their parents all at once. The ledger has them after tx.Wait.
func askAround(tx *store.Tx, trace *traces.Row, ledger *rollup.Ledger, rows []rollup.Row) {
	var ids []int64
	for _, row := range rows {
		for _, id := range [...]rollup.SpanID{row.ID, row.Parent} {
			if id != 0 && ledger.Nodes[id] == nil {
				ledger.Nodes[id] = &rollup.Node{}
				ids = append(ids, int64(id))
			}
		}
	}
	for chunk := range slices.Chunk(ids, db.MaxList) {
		askForNodes(tx, trace, chunk, func(id rollup.SpanID, node rollup.Node) { *ledger.Nodes[id] = node })
	}
}

// askForNodes asks for some spans, both those that have arrived and those awaited.
func askForNodes(tx *store.Tx, trace *traces.Row, ids []int64, visit func(rollup.SpanID, rollup.Node)) {
	scan := func(row db.Row) error {
		var id, parent, class int64
		var node rollup.Node
		err := row.Scan(&id, &node.Arrived, &parent, &class, &node.Usage.Input, &node.Usage.Output, &node.Below)
		if err != nil {
			return err
		}
		node.Parent = rollup.SpanID(parent)
		node.Kind = rollup.KindOf(class)
		visit(rollup.SpanID(id), node)
		return nil
	}
	for _, rows := range []string{
		`SELECT span_id, TRUE, parent_id, class, input_tokens, output_tokens, usage_below
			FROM spans ` + tx.UsingIndex("spans_by_id"),
		`SELECT span_id, FALSE, 0, 0, 0, 0, usage_below FROM awaited_spans`,
	} {
		tx.AskByKey(rows+` WHERE project = ? AND trace = ?`, db.Args(tx.Project, trace.Key), "span_id", ids, scan)
	}
}

// saveMark stores what has changed about the usage below a span of a stored trace, or below a parent that it awaits.
func saveMark(tx *store.Tx, trace *traces.Row, id rollup.SpanID, node *rollup.Node) {
	if node.Arrived {
		tx.Exec(`UPDATE spans `+tx.UsingIndex("spans_by_id")+` SET usage_below = ?
			WHERE project = ? AND trace = ? AND span_id = ?`, *node.Below, tx.Project, trace.Key, int64(id))
		return
	}
	tx.Exec(`INSERT INTO awaited_spans (project, trace, span_id, usage_below) VALUES (?, ?, ?, ?)
		ON CONFLICT (project, trace, span_id) DO UPDATE SET usage_below = excluded.usage_below`,
		tx.Project, trace.Key, int64(id), *node.Below)
}

// recount stores the usage that some spans have gained from log records, and counts it in the trace's totals.
func recount(tx *store.Tx, trace *traces.Row, rows []rollup.Row) {
	ledger := listedLedger(tx, trace)
	askAround(tx, trace, ledger, rows)
	tx.Wait()
	for _, row := range rows {
		ledger.Add(&row)
		tx.Exec(`UPDATE spans `+tx.UsingIndex("spans_by_id")+` SET input_tokens = ?, output_tokens = ?
			WHERE project = ? AND trace = ? AND span_id = ?`,
			row.Usage.Input, row.Usage.Output, tx.Project, trace.Key, int64(row.ID))
	}
	for id, node := range ledger.Nodes {
		if node.Changed {
			saveMark(tx, trace, id, node)
		}
	}
	trace.Tokens = ledger.Total
}

// hasMarksOf reports whether a listed trace's stored marks are those of a ledger.
func hasMarksOf(tx *store.Tx, trace *traces.Row, ledger *rollup.Ledger) bool {
	wanted := map[int64]int64{}
	for id, node := range ledger.Nodes {
		if node.Below != nil {
			wanted[int64(id)] = *node.Below
		}
	}
	stored := map[int64]int64{}
	const ofTrace = ` WHERE project = ? AND trace = ? AND usage_below IS NOT NULL`
	tx.Each(
		`SELECT span_id, usage_below FROM spans`+ofTrace+` UNION ALL SELECT span_id, usage_below FROM awaited_spans`+ofTrace,
		db.Args(tx.Project, trace.Key, tx.Project, trace.Key),
		func(row db.Row) error {
			var id, mark int64
			err := row.Scan(&id, &mark)
			stored[id] = mark
			return err
		},
	)
	return maps.Equal(stored, wanted)
}
