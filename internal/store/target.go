package store

import "divergent/internal/domain"

// Target is whatever is judged: a trace, and a part of it. Scores, rulings, history and queue items all point at one.
type Target struct {
	Trace   int64 // the trace's key
	TraceID string
	Part    domain.TracePart
}

// OfSession keeps the rows, aliased s, whose part is a session. The indexes named *_by_session hold only
// those, and neither engine uses one unless the query repeats this condition.
const OfSession = `s.part LIKE 'session:%'`

// About keeps the rows, aliased s, that are about a target. A session is
// one target whichever of its turns was the last when it was judged.
func (tx *Tx) About(target Target) *Conditions {
	about := Where(`s.project = ? AND s.part = ?`, tx.Project, string(target.Part))
	if target.Part.IsSession() {
		return about.And(OfSession)
	}
	return about.And(`s.trace = ?`, target.Trace)
}

// IndexFor follows the name of a table, and its alias, in a query that About narrows.
// Without it, SQLite would read all the project's rows to find a session's.
func (tx *Tx) IndexFor(table string, part domain.TracePart) string {
	if part.IsSession() {
		return tx.UsingIndex(table + "_by_session")
	}
	return ""
}

// ScoreTable holds what authors say of a part: preferences for a pair, and else scores. Both have the same columns.
func ScoreTable(isPair bool) string {
	if isPair {
		return "preferences"
	}
	return "scores"
}
