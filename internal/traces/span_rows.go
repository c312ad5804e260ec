package traces

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
)

// Rows lists all of the trace's spans without their content, in order of start.
func (r *SpanReader) Rows() []SpanRow {
	if r.held != nil {
		return r.held.rows
	}
	return db.All(r, scanSpan, selectSpans+`WHERE project = ? AND trace = ? ORDER BY start_ns, span_id`,
		r.Project, r.trace.Key)
}

// SurvivingRows is Rows for a job that goes on past damage.
func (r *SpanReader) SurvivingRows() (rows []SpanRow, damaged bool) {
	damaged = r.surviveDamage(func() { rows = r.Rows() })
	return rows, damaged
}

// Step is one of Rows with all its content.
func (r *SpanReader) Step(id rollup.SpanID) domain.Span {
	span := r.Load(id)
	if span == nil { // the transaction has failed
		return domain.Span{}
	}
	return span.present(r.trace.Start, domain.ContentQuery{})
}
