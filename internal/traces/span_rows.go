package traces

import "divergent/internal/db"

// Rows lists all of the trace's spans without their content, in order of start.
func (r *SpanReader) Rows() []SpanRow {
	return db.All(r, scanSpan, selectSpans+`WHERE project = ? AND trace = ? ORDER BY start_ns, span_id`,
		r.Project, r.trace.Key)
}
