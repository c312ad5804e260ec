package writer

import (
	"cmp"
	"slices"

	"divergent/internal/ingest"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/search"
	"divergent/internal/traces/search/postings"
)

// reading is a stored trace as it would be summarised if it arrived today.
type reading struct {
	old     *traces.Row
	summary rollup.Summary
	ledger  *rollup.Ledger
	rows    []traces.SpanRow
	differs bool // whether the stored rows, or their marks, are other than these
	words   postings.Terms
}

// readAfresh reads every span of a trace, a block at a time. It returns nil if one can't be read.
func readAfresh(tx *store.Tx, trace *traces.Row, words *search.Gatherer) *reading {
	spans := traces.SpansOf(tx, trace)
	stored := slices.Clone(spans.Rows())
	slices.SortStableFunc(stored, func(a, b traces.SpanRow) int { return cmp.Compare(a.Block, b.Block) })

	fresh := &reading{old: trace, ledger: newLedger()}
	var rows []rollup.Row
	var gatherer rollup.TraitGatherer
	for span := range spans.SpansFrom(0) {
		if span.Damaged {
			return nil
		}
		facts := genai.Read(&span.Span)
		row := rollup.NewRow(&span.Span, facts)
		fresh.summary.Add(&row, facts)
		fresh.ledger.Add(&row)
		gatherer.Add(&span.Span)
		fresh.rows = append(fresh.rows, traces.SpanRow{Row: row, Block: stored[len(rows)].Block})
		rows = append(rows, row)
	}
	if len(rows) != trace.Spans {
		return nil
	}
	fresh.summary.Traits = gatherer.Traits
	ingest.ReadContent(&fresh.summary, words, rows, contentOf(spans, rows))
	fresh.words = words.Take()
	fresh.differs = !slices.Equal(fresh.rows, stored) || (!trace.Packed && !hasMarksOf(tx, trace, fresh.ledger))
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

// save stores all but the terms, and returns the new row. The trace doesn't count as touched: nothing new has come.
func (r *reading) save(tx *store.Tx) *traces.Row {
	trace := *r.old
	trace.Summary = r.summary
	trace.Tokens = r.ledger.Total
	if r.differs {
		trace.Packed = false
		tx.Exec(`DELETE FROM spans WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
		tx.Exec(`DELETE FROM awaited_spans WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
		var rows spanRows
		rows.add(tx, &growingTrace{Row: &trace, ledger: r.ledger, added: r.rows})
		rows.save(tx)
	}
	tx.Exec(`UPDATE traces SET `+traces.SetSummary+`, reader = ? WHERE project = ? AND trace = ?`,
		append(trace.SummaryValues(), rollup.Version, tx.Project, trace.Key)...)
	if trace.Session.Value != r.old.Session.Value {
		traces.MoveHolds(tx, &trace)
	}
	return &trace
}
