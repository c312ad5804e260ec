package writer

import (
	"cmp"
	"reflect"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// reading is a stored trace as it would be summarised if it arrived today.
type reading struct {
	old     *traces.Row
	summary rollup.Summary
	ledger  rollup.Ledger
	changed []rollup.Row // the spans whose stored rows differ
	terms   []int64
}

// storedRow is the columns of a span's row that come from reading it.
type storedRow struct {
	id, block int64
	model     string
	class     int64
	usage     rollup.Usage
	below     *int64
}

func scanStoredRow(row db.Row) (s storedRow, err error) {
	err = row.Scan(&s.id, &s.block, &s.model, &s.class, &s.usage.Input, &s.usage.Output, &s.below)
	return s, err
}

func (s storedRow) matches(row *rollup.Row, node *rollup.Node) bool {
	return s.model == row.Model && s.class == row.Class() && s.usage == row.Usage &&
		reflect.DeepEqual(s.below, node.Below)
}

// readAfresh reads every span of a trace, a block at a time. It returns nil if one can't be read.
func readAfresh(tx *store.Tx, trace *traces.Row) *reading {
	stored := db.All(tx, scanStoredRow, `SELECT span_id, block, model, class, input_tokens, output_tokens, usage_below
		FROM spans WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
	slices.SortStableFunc(stored, func(a, b storedRow) int { return cmp.Compare(a.block, b.block) })
	spans := traces.SpansOf(tx, trace)
	spans.HasNoLogs = len(traces.WithLogs(tx, [][]byte{trace.ID})) == 0

	fresh := &reading{old: trace, ledger: rollup.Ledger{Nodes: map[rollup.SpanID]*rollup.Node{}}}
	rows := make([]rollup.Row, len(stored))
	var gatherer rollup.TraitGatherer
	for i := range stored {
		span := spans.Load(rollup.SpanID(stored[i].id))
		if span == nil || span.Damaged {
			return nil
		}
		facts := genai.Read(&span.Span)
		rows[i] = rollup.NewRow(&span.Span, facts)
		fresh.summary.Add(&rows[i], facts)
		fresh.ledger.Add(&rows[i])
		gatherer.Add(&span.Span)
	}
	fresh.summary.Traits = gatherer.Traits
	text := fresh.summary.PickContent(rows, contentOf(spans, rows))
	fresh.terms = fresh.summary.Terms(tx.Project, text)
	for i := range rows {
		if !stored[i].matches(&rows[i], fresh.ledger.Nodes[rows[i].ID]) {
			fresh.changed = append(fresh.changed, rows[i])
		}
	}
	return fresh
}

// contentOf loads stored spans for PickContent.
func contentOf(spans *traces.SpanReader, rows []rollup.Row) func(int) *otlp.Span {
	return func(i int) *otlp.Span {
		if span := spans.Load(rows[i].ID); span != nil {
			return &span.Span
		}
		return &otlp.Span{Source: &otlp.Source{}} // the transaction has failed
	}
}

// save stores all but the terms. The trace doesn't count as touched, since nothing new has come.
func (r *reading) save(tx *store.Tx) {
	trace := *r.old
	trace.Summary = r.summary
	trace.Tokens = r.ledger.Total
	tx.Exec(`UPDATE traces SET `+traces.SetSummary+`, reader = ? WHERE project = ? AND trace = ?`,
		append(trace.SummaryValues(), rollup.Version, tx.Project, trace.Key)...)
	if trace.Session.Value != r.old.Session.Value {
		traces.MoveHolds(tx, &trace)
	}
	for _, row := range r.changed {
		tx.Exec(`UPDATE spans `+tx.UsingIndex("spans_by_id")+`
			SET model = ?, class = ?, input_tokens = ?, output_tokens = ?, usage_below = ?
			WHERE project = ? AND trace = ? AND span_id = ?`,
			row.Model, row.Class(), row.Usage.Input, row.Usage.Output, r.ledger.Nodes[row.ID].Below,
			tx.Project, trace.Key, int64(row.ID))
	}
	tx.Exec(`DELETE FROM awaited_spans WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
	var awaited []any
	for id, node := range r.ledger.Nodes {
		if !node.Arrived && node.Below != nil {
			awaited = append(awaited, tx.Project, trace.Key, int64(id), *node.Below)
		}
	}
	tx.Insert("awaited_spans", awaitedColumns, awaited)
}
