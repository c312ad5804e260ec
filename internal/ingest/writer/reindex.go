package writer

import (
	"cmp"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// staleTerms is a trace that can now be found by something else than before.
type staleTerms struct {
	trace *traces.Row
	sent  *ingest.Trace // the spans that changed it, if they are at hand and it has no log records
}

// reindex replaces the terms of some traces. SQLite's index writes a new segment
// whenever a row is out of order, so they all go together, sorted.
func reindex(tx *store.Tx, stale []staleTerms) {
	if len(stale) == 0 {
		return
	}
	slices.SortFunc(stale, func(a, b staleTerms) int { return cmp.Compare(a.trace.Key, b.trace.Key) })
	arrivals := make([]int64, len(stale))
	terms := make([]db.TraceTerms, len(stale))
	for i, each := range stale {
		arrivals[i] = each.trace.Key
		terms[i] = TermsOf(tx, each.trace, each.sent)
	}
	tx.DeleteTerms(tx.Project, arrivals)
	tx.AddTerms(tx.Project, terms)
}

// TermsOf takes the trace's text from sent, if it came from there. Otherwise it
// reads it from the stored spans again, which costs less than keeping a second copy.
func TermsOf(tx *store.Tx, trace *traces.Row, sent *ingest.Trace) db.TraceTerms {
	var text rollup.Text
	spans := traces.SpansOf(tx, trace)
	spans.HasNoLogs = sent != nil
	if sent != nil && sent.Summary.Input == trace.Input {
		text.Input = sent.Text.Input
	} else if span := spans.Load(trace.Input.Span); span != nil {
		text.Input = rollup.InputText(&span.Span)
	}
	if sent != nil && sent.Summary.Output == trace.Output {
		text.Output = sent.Text.Output
	} else if span := spans.Load(trace.Output.Span); span != nil {
		text.Output = rollup.OutputText(&span.Span)
	}
	return db.TraceTerms{Trace: trace.Key, Terms: trace.Terms(tx.Project, text)}
}
