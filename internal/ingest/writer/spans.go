package writer

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

var (
	spanColumns = []string{
		"project", "trace", "start_ns", "span_id", "parent_id", "duration_ns", "name", "model",
		"class", "input_tokens", "output_tokens", "usage_below", "block",
	}
	blockColumns   = []string{"project", "trace", "block", "data"}
	awaitedColumns = []string{"project", "trace", "span_id", "usage_below"}
)

// spanWriter gathers a batch's new rows, to insert them table by table.
type spanWriter struct {
	*store.Tx
	refused                        ingest.Refusals
	traces, spans, blocks, awaited []any
	terms                          []db.TraceTerms
	nodes                          map[int64]map[rollup.SpanID]*rollup.Node // of each small stored trace
}

// AddSpans writes one batch. Only sample data has arrivals of its own, by trace id.
func AddSpans(tx *store.Tx, batch []*ingest.Trace, refused ingest.Refusals, sampleArrivals map[string]int64) {
	ids := make([][]byte, len(batch))
	for i, trace := range batch {
		ids[i] = trace.ID[:]
	}
	stored := traces.ByID(tx, ids)
	deleted := recentlyDeleted(tx, ids)
	logged := traces.WithLogs(tx, ids)
	clock := readClock(tx)

	w := spanWriter{Tx: tx, refused: refused, nodes: nodesOfSmall(tx, stored)}
	var finishing []func()
	var stale []staleTerms
	for _, sent := range batch {
		id := sent.ID[:]
		trace := stored[string(id)]
		switch {
		case deleted[string(id)]:
			refused[ingest.ReasonDeleted] += len(sent.Rows)
			continue
		case trace != nil:
			before := trace.Summary
			sent = w.extend(trace, sent)
			if sent == nil {
				continue
			}
			saveSummary(tx, trace)
			if trace.Session.Value != before.Session.Value || (trace.Session.Value != "" && trace.Start != before.Start) {
				traces.MoveHolds(tx, trace)
			}
			if !trace.SameTerms(&before) && !logged[string(id)] {
				stale = append(stale, staleTerms{trace, sent})
			}
		case sampleArrivals != nil:
			arrival := sampleArrivals[string(id)]
			trace = &traces.Row{Key: arrival, ID: id, ReceivedAt: arrival, Sample: true}
			w.create(trace, sent)
		default:
			trace = &traces.Row{ID: id}
			trace.Key, trace.ReceivedAt = clock.next()
			w.create(trace, sent)
		}
		if logged[string(id)] {
			finishing = append(finishing, func() { joinLogs(tx, trace, sent.Rows) })
			stale = append(stale, staleTerms{trace: trace})
		}
	}
	clock.save()
	tx.Insert("traces", traces.Columns, w.traces)
	tx.Insert("spans", spanColumns, w.spans)
	tx.Insert("span_blocks", blockColumns, w.blocks)
	tx.Insert("awaited_spans", awaitedColumns, w.awaited)
	tx.AddTerms(tx.Project, w.terms)
	for _, finish := range finishing { // these read the spans just inserted
		finish()
	}
	reindex(tx, stale)
}

func (w *spanWriter) create(trace *traces.Row, sent *ingest.Trace) {
	w.addRows(trace, sent, &rollup.Ledger{Nodes: make(map[rollup.SpanID]*rollup.Node, len(sent.Rows))})
	retainedFrom := max(trace.ReceivedAt, w.Now)
	w.traces = append(w.traces, trace.Key, w.Project, trace.ID, trace.ReceivedAt, retainedFrom, trace.Sample,
		rollup.Version)
	w.traces = append(w.traces, trace.SummaryValues()...)
	w.terms = append(w.terms, db.TraceTerms{Trace: trace.Key, Terms: sent.Terms})
}

// extend adds to a stored trace the spans that are new and have room. It returns those, or nil.
func (w *spanWriter) extend(trace *traces.Row, sent *ingest.Trace) *ingest.Trace {
	ledger := w.loadLedger(trace, sent.Rows)
	var fresh []int
	var awaited []int64
	for i, row := range sent.Rows {
		switch node := ledger.Node(row.ID); {
		case node.Arrived:
		case trace.Spans+len(fresh) >= domain.MaxSpansPerTrace:
			w.refused[ingest.ReasonTraceFull]++
		default:
			fresh = append(fresh, i)
			if node.Below != nil {
				awaited = append(awaited, int64(row.ID))
			}
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	if len(fresh) < len(sent.Rows) {
		sent = sent.Only(w.Project, fresh)
	}
	for ids := range slices.Chunk(awaited, db.MaxList) {
		w.Exec(`DELETE FROM awaited_spans WHERE project = ? AND trace = ? AND span_id IN (?)`, w.Project, trace.Key,
			db.In(ids))
	}
	w.addRows(trace, sent, ledger)
	return sent
}

func (w *spanWriter) addRows(trace *traces.Row, sent *ingest.Trace, ledger *rollup.Ledger) {
	for i := range sent.Rows {
		ledger.Add(&sent.Rows[i])
	}
	// A block is numbered by how many spans the trace had before it.
	project := any(w.Project)
	arrival := any(trace.Key)
	blocks := sent.Blocks
	var block any
	for i, row := range sent.Rows {
		if len(blocks) > 0 && blocks[0].First == i {
			block = int64(trace.Spans + i)
			w.blocks = append(w.blocks, project, arrival, block, blocks[0].Data)
			blocks = blocks[1:]
		}
		node := ledger.Nodes[row.ID]
		var below any
		node.Changed = false // it is inserted as it stands
		if node.Below != nil {
			below = *node.Below
		}
		w.spans = append(w.spans, project, arrival, row.Start, int64(row.ID), int64(row.Parent), row.End-row.Start,
			row.Name, row.Model, row.Class(), row.Usage.Input, row.Usage.Output, below, block)
	}
	for id, node := range ledger.Nodes {
		switch {
		case !node.Changed:
		case trace.Spans == 0:
			w.awaited = append(w.awaited, project, arrival, int64(id), *node.Below)
		default:
			saveMark(w.Tx, trace, id, node)
		}
	}
	trace.Tokens = ledger.Total
	trace.Merge(&sent.Summary)
}

// saveSummary stores a trace's changed summary.
func saveSummary(tx *store.Tx, trace *traces.Row) {
	tx.Exec(`UPDATE traces SET `+traces.SetSummary+`, touched_at = ? WHERE project = ? AND trace = ?`,
		append(trace.SummaryValues(), tx.Now, tx.Project, trace.Key)...)
}

func recentlyDeleted(tx *store.Tx, ids [][]byte) map[string]bool {
	since := tx.Now - domain.RefuseDeletedFor.Microseconds()
	if !tx.Exists(`SELECT 1 FROM deleted_traces WHERE project = ? AND deleted_at > ?`, tx.Project, since) {
		return nil
	}
	return traces.IDSet(tx, `SELECT trace_id FROM deleted_traces
		WHERE project = ? AND trace_id IN (?) AND deleted_at + 0 > ?`, tx.Project, db.In(ids), since)
}
