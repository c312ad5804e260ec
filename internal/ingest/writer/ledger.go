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
			small, nodes[trace.Key] = append(small, trace.Key), map[rollup.SpanID]*rollup.Node{}
		}
	}
	if len(small) > 0 {
		eachNode(tx, "", store.Where(`project = ? AND trace IN (?)`,
			tx.Project, db.In(small)), func(trace int64, id rollup.SpanID, node rollup.Node) { nodes[trace][id] = &node })
	}
	return nodes
}

// loadLedger gives a ledger that knows of some spans of a stored trace. Of a large
// Find it loads them and their parents, and further ancestors as they are reached.
func (w *spanWriter) loadLedger(trace *traces.Row, rows []rollup.Row) *rollup.Ledger {
	if nodes, small := w.nodes[trace.Key]; small {
		return &rollup.Ledger{Total: trace.Tokens, Nodes: nodes}
	}
	ledger := &rollup.Ledger{Total: trace.Tokens, Nodes: make(map[rollup.SpanID]*rollup.Node, len(rows)+1)}
	load := func(ids []int64, visit func(int64, rollup.SpanID, rollup.Node)) {
		eachNode(w.Tx, w.UsingIndex("spans_by_id"), store.Where(`project = ? AND trace = ? AND span_id IN (?)`,
			w.Project, trace.Key, db.In(ids)), visit)
	}
	var ids []int64
	for _, row := range rows {
		for _, id := range [...]rollup.SpanID{row.ID, row.Parent} {
			if id != 0 && ledger.Nodes[id] == nil {
				ledger.Nodes[id], ids = &rollup.Node{}, append(ids, int64(id))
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
	tx.Each(`SELECT trace, span_id, TRUE, parent_id, input_tokens, output_tokens, usage_below
		FROM spans `+index+` WHERE `+wanted.SQL()+`
		UNION ALL SELECT trace, span_id, FALSE, 0, 0, 0, usage_below FROM awaited_spans
		WHERE `+wanted.SQL(), wanted.With(wanted.Args...), func(row db.Row) error {
		var trace, id, parent int64
		var node rollup.Node
		err := row.Scan(&trace, &id, &node.Arrived, &parent, &node.Usage.Input, &node.Usage.Output, &node.Below)
		if node.Parent = rollup.SpanID(parent); err == nil {
			visit(trace, rollup.SpanID(id), node)
		}
		return err
	})
}
