package writer

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// growingTrace is a trace that a transaction is adding spans to.
type growingTrace struct {
	*traces.Row
	before    *rollup.Summary // nil if it is new
	wasListed bool            // whether the table of spans had its rows when the transaction began
	ledger    *rollup.Ledger
	sums      []uint32 // of its blocks, while it is packed

	outlined []traces.SpanRow // those that its outlines had
	added    []traces.SpanRow
	awaited  []int64 // of the added, those that were awaited
}

func newLedger() *rollup.Ledger { return &rollup.Ledger{Nodes: map[rollup.SpanID]*rollup.Node{}} }

// openStored gets stored traces ready to grow. A packed one's tokens are counted again from its few rows.
func openStored(tx *store.Tx, stored map[string]*traces.Row) map[string]*growingTrace {
	var packed []*traces.Row
	for _, row := range stored {
		if row.Packed {
			packed = append(packed, row)
		}
	}
	outlines := traces.OutlinesOf(tx, packed)
	opened := make(map[string]*growingTrace, len(stored))
	for id, row := range stored {
		trace := &growingTrace{Row: row, before: new(row.Summary), wasListed: !row.Packed}
		opened[id] = trace
		if trace.wasListed {
			trace.ledger = listedLedger(tx, row)
			continue
		}
		trace.ledger = newLedger()
		trace.outlined, trace.sums = outlines[row.Key].Rows, outlines[row.Key].Sums
		if len(trace.outlined) < row.Spans && tx.OnCluster() {
			tx.Fail(db.ErrOutOfStep) // or the spans that a worker doesn't show yet could be stored twice
		}
		for i := range trace.outlined {
			trace.ledger.Add(&trace.outlined[i].Row)
		}
	}
	return opened
}

// placesOfFresh finds those of some spans that are new to the trace, and that it has room for.
func (t *growingTrace) placesOfFresh(sent *ingest.Trace, refused ingest.Refusals) (fresh []int) {
	for i, row := range sent.Rows {
		switch {
		case t.ledger.Node(row.ID).Arrived:
			sent.Known++
		case t.Spans+len(fresh) >= domain.MaxSpansPerTrace:
			refused[ingest.ReasonTraceFull]++
		default:
			fresh = append(fresh, i)
		}
	}
	return fresh
}

// startsWith reports whether blocks can build on a base. Any trace starts with an empty one.
func (t *growingTrace) startsWith(base block.Base) bool {
	return len(base.Sums) <= len(t.sums) && slices.Equal(base.Sums, t.sums[:len(base.Sums)])
}

func (t *growingTrace) addRows(rows []rollup.Row, block int64) {
	t.added = slices.Grow(t.added, len(rows))
	for i := range rows {
		if t.wasListed && t.ledger.Node(rows[i].ID).Below != nil {
			t.awaited = append(t.awaited, int64(rows[i].ID))
		}
		t.ledger.Add(&rows[i])
		t.added = append(t.added, traces.SpanRow{Row: rows[i], Block: block})
	}
}

var (
	spanColumns = []string{
		"project", "trace", "start_ns", "span_id", "parent_id", "duration_ns", "name", "model",
		"class", "input_tokens", "output_tokens", "usage_below", "block",
	}
	awaitedColumns = []string{"project", "trace", "span_id", "usage_below"}
)

// spanRows gathers the rows of the traces that aren't packed.
type spanRows struct {
	spans, awaited []any
}

func (r *spanRows) add(tx *store.Tx, trace *growingTrace) {
	if trace.Packed {
		return
	}
	if len(trace.outlined) > 0 {
		lockRows(tx, trace.Row)
	}
	for ids := range slices.Chunk(trace.awaited, db.MaxList) {
		tx.Exec(`DELETE FROM awaited_spans WHERE project = ? AND trace = ? AND span_id IN (?)`,
			tx.Project, trace.Key, db.In(ids))
	}
	project, key := any(tx.Project), any(trace.Key)
	for _, row := range slices.Concat(trace.outlined, trace.added) {
		node := trace.ledger.Nodes[row.ID]
		node.Changed = false // it is inserted as it stands
		var below any
		if node.Below != nil {
			below = *node.Below
		}
		r.spans = append(r.spans, project, key, row.Start, int64(row.ID), int64(row.Parent), row.End-row.Start,
			row.Name, row.Model, row.Class(), row.Usage.Input, row.Usage.Output, below, row.Block)
	}
	for id, node := range trace.ledger.Nodes {
		switch {
		case !node.Changed:
		case trace.wasListed:
			saveMark(tx, trace.Row, id, node)
		default:
			r.awaited = append(r.awaited, project, key, int64(id), *node.Below)
		}
	}
}

func (r *spanRows) save(tx *store.Tx) {
	tx.Insert("spans", spanColumns, r.spans)
	tx.Insert("awaited_spans", awaitedColumns, r.awaited)
}

// unpack moves a packed trace's rows to the table of spans, where they can be changed one by one.
func unpack(tx *store.Tx, row *traces.Row) {
	if !row.Packed {
		return
	}
	trace := openStored(tx, map[string]*traces.Row{"": row})[""]
	row.Packed = false
	var rows spanRows
	rows.add(tx, trace)
	rows.save(tx)
	tx.Exec(`UPDATE traces SET packed = FALSE WHERE project = ? AND trace = ?`, tx.Project, row.Key)
}
