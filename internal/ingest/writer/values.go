package writer

import (
	"cmp"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// valueTerms gathers the changes to the index of filter values.
type valueTerms struct {
	stale []int64
	fresh []db.TraceTerms
}

// add takes the trace's summary as it was indexed, or nil if it is new.
func (v *valueTerms) add(tx *store.Tx, trace *traces.Row, before *rollup.Summary) {
	terms := trace.Terms(tx.Project)
	if before == nil {
		v.fresh = append(v.fresh, db.TraceTerms{Trace: trace.Key, Terms: terms})
	} else if !slices.Equal(terms, before.Terms(tx.Project)) {
		v.replace(trace.Key, terms)
	}
}

func (v *valueTerms) replace(trace int64, terms []int64) {
	v.stale = append(v.stale, trace)
	v.fresh = append(v.fresh, db.TraceTerms{Trace: trace, Terms: terms})
}

// save sorts the traces, since SQLite's index writes a new segment whenever a row is out of order.
func (v *valueTerms) save(tx *store.Tx) {
	slices.Sort(v.stale)
	slices.SortFunc(v.fresh, func(a, b db.TraceTerms) int { return cmp.Compare(a.Trace, b.Trace) })
	tx.DeleteTerms(tx.Project, v.stale)
	tx.AddTerms(tx.Project, v.fresh)
}
