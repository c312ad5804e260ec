package writer

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// A trace with no more spans than this is cheaper to load whole, with the rest of its batch, than to ask about.
const smallTrace = 48

// nodesOfSmall loads every span of the small traces in a batch.
func nodesOfSmall(tx *store.Tx, stored map[string]*traces.Row) map[int64]map[rollup.SpanID]*rollup.Node {
	nodes := map[int64]map[rollup.SpanID]*rollup.Node{}
	var small []int64
	for _, trace := range stored {
		if trace.Spans <= smallTrace {
			small = append(small, trace.Key)
			nodes[trace.Key] = map[rollup.SpanID]*rollup.Node{}
		}
	}
	if len(small) == 0 {
		return nodes
	}
	wanted := store.Where(`project = ? AND trace IN (?)`, tx.Project, db.In(small))
	eachNode(tx, "", wanted, func(trace int64, id rollup.SpanID, node rollup.Node) { nodes[trace][id] = &node })
	return nodes
}

// loadLedger gives a ledger that knows of some spans of a stored trace.
func (w *spanWriter) loadLedger(trace *traces.Row, rows []rollup.Row) *rollup.Ledger {
	if nodes, small := w.nodes[trace.Key]; small {
		return &rollup.Ledger{Total: trace.Tokens, Nodes: nodes}
	}
	return ledgerAround(w.Tx, trace, rows)
}

// ledgerAround loads some spans and their parents, and further ancestors as they are reached.
func ledgerAround(tx *store.Tx, trace *traces.Row, rows []rollup.Row) *rollup.Ledger {
	ledger := &rollup.Ledger{Total: trace.Tokens, Nodes: make(map[rollup.SpanID]*rollup.Node, len(rows)+1)}
	load := func(ids []int64, visit func(int64, rollup.SpanID, rollup.Node)) {
		wanted := store.Where(`project = ? AND trace = ? AND span_id IN (?)`, tx.Project, trace.Key, db.In(ids))
		eachNode(tx, tx.UsingIndex("spans_by_id"), wanted, visit)
	}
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
		load(chunk, func(_ int64, id rollup.SpanID, node rollup.Node) { *ledger.Nodes[id] = node })
	}
	ledger.Load = func(id rollup.SpanID) (loaded rollup.Node) {
		load([]int64{int64(id)}, func(_ int64, _ rollup.SpanID, node rollup.Node) { loaded = node })
		return loaded
	}
	return ledger
}

// eachNode visits the spans that pass a condition, both those that have arrived and those awaited.
func eachNode(
	tx *store.Tx,
	index string,
	wanted *store.Conditions,
	visit func(trace int64, id rollup.SpanID, node rollup.Node),
) {
	query := `SELECT trace, span_id, TRUE, parent_id, class, input_tokens, output_tokens, usage_below
		FROM spans ` + index + ` WHERE ` + wanted.SQL() + `
		UNION ALL SELECT trace, span_id, FALSE, 0, 0, 0, 0, usage_below FROM awaited_spans WHERE ` + wanted.SQL()
	tx.Each(query, wanted.With(wanted.Args...), func(row db.Row) error {
		var trace, id, parent, class int64
		var node rollup.Node
		err := row.Scan(&trace, &id, &node.Arrived, &parent, &class, &node.Usage.Input, &node.Usage.Output, &node.Below)
		if err != nil {
			return err
		}
		node.Parent = rollup.SpanID(parent)
		node.Kind = rollup.KindOf(class)
		visit(trace, rollup.SpanID(id), node)
		return nil
	})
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
	ledger := ledgerAround(tx, trace, rows)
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
