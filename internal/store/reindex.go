package store

import (
	"cmp"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest"
	"divergent/internal/ingest/rollup"
)

// staleTerms is a trace that can now be found by something else than before.
type staleTerms struct {
	trace *traceRow
	sent  *ingest.Trace // the spans that changed it, if they are at hand and it has no log records
}

// reindex replaces the terms of some traces. SQLite's index writes a new segment
// whenever a row is out of order, so they all go together, sorted.
func (tx *tx) reindex(stale []staleTerms) {
	if len(stale) == 0 {
		return
	}
	slices.SortFunc(stale, func(a, b staleTerms) int { return cmp.Compare(a.trace.arrival, b.trace.arrival) })
	arrivals, terms := make([]int64, len(stale)), make([]db.TraceTerms, len(stale))
	for i, each := range stale {
		arrivals[i], terms[i] = each.trace.arrival, tx.termsOf(each.trace, each.sent)
	}
	tx.DeleteTerms(tx.org, arrivals)
	tx.AddTerms(tx.org, terms)
}

// termsOf takes the trace's text from sent, if it came from there. Otherwise it
// reads it from the stored spans again, which costs less than keeping a second copy.
func (tx *tx) termsOf(trace *traceRow, sent *ingest.Trace) db.TraceTerms {
	var text rollup.Text
	spans := tx.spansOf(trace)
	spans.hasNoLogs = sent != nil
	if sent != nil && sent.Summary.Input == trace.Input {
		text.Input = sent.Text.Input
	} else if span := spans.load(trace.Input.Span); span != nil {
		text.Input, _ = rollup.InputText(&span.Span)
	}
	if sent != nil && sent.Summary.Output == trace.Output {
		text.Output = sent.Text.Output
	} else if span := spans.load(trace.Output.Span); span != nil {
		text.Output, _ = rollup.OutputText(&span.Span)
	}
	return db.TraceTerms{Trace: trace.arrival, Terms: trace.Terms(tx.org, text)}
}
