package db

import (
	"strconv"
	"strings"
)

// TraceTerms are the search terms of one trace.
type TraceTerms struct {
	Trace int64
	Terms []int64
}

// AddTerms indexes traces that have no terms yet.
func (tx *Tx) AddTerms(project int64, traces []TraceTerms) {
	var values []any
	terms := 0
	for _, trace := range traces {
		terms += len(trace.Terms)
		switch {
		case len(trace.Terms) == 0: // nothing finds it, and PostgreSQL would be given NULL
		case tx.postgres:
			values = append(values, project, trace.Trace, trace.Terms)
		default:
			values = append(values, trace.Trace, spell(trace.Terms))
		}
	}
	if tx.postgres {
		tx.Insert("trace_terms", []string{"project", "trace", "terms"}, values)
	} else {
		tx.Insert("trace_terms", []string{"rowid", "terms"}, values)
		// Rounded up, or small writes would never merge.
		tx.mergeTerms((terms + termsPerMergedPage - 1) / termsPerMergedPage)
	}
}

// DeleteTerms takes traces out of the index.
func (tx *Tx) DeleteTerms(project int64, traces []int64) {
	switch {
	case len(traces) == 0:
	case tx.postgres:
		tx.Exec(`DELETE FROM trace_terms WHERE project = ? AND trace IN (?)`, project, In(traces))
	default:
		tx.Exec(`DELETE FROM trace_terms WHERE rowid IN (?)`, In(traces))
		tx.mergeTerms(len(traces))
	}
}

const (
	termsPerMergedPage = 40 // a page holds some 300 new terms, and each is merged once for each level of the index
	pagesPerMerge      = 16
)

// mergeTerms does up to so many pages of the merging that FTS5 has due, and stops for a
// reviewer's write. Left to itself, FTS5 merges for half a second at a time after deletions.
func (tx *Tx) mergeTerms(pages int) {
	const changes = `SELECT total_changes()`
	for before := tx.Int(changes); pages > 0; pages -= pagesPerMerge {
		tx.Exec(`INSERT INTO trace_terms (trace_terms, rank) VALUES ('merge', ?)`, pagesPerMerge)
		after := tx.Int(changes)
		nothingWasDue := after-before < 2
		if nothingWasDue || tx.conn.(*sqliteConn).gate.awaited() {
			return
		}
		before = after
	}
}

// MatchTerms gives the SQL for the rows of trace_terms that have all the terms:
// the column with the trace, the condition and its parameters.
func (tx *Tx) MatchTerms(project int64, terms []int64) (column, condition string, args []any) {
	if tx.postgres {
		return "trace_terms.trace", "trace_terms.project = ? AND trace_terms.terms @> ?", Args(project, terms)
	}
	return "trace_terms.rowid", "trace_terms MATCH ?", Args(spell(terms)) // the project is hashed into each term
}

// spell writes terms as words for FTS5. In lower case, none can be one of its operators.
func spell(terms []int64) string {
	var words strings.Builder
	words.Grow(13 * len(terms))
	var word [16]byte
	for _, term := range terms {
		words.Write(append(strconv.AppendInt(word[:0], term, 32), ' '))
	}
	return words.String()
}
