package store

import (
	"cmp"
	"errors"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
)

const selectSpans = `SELECT span_id, parent_id, start_ns, duration_ns, name, model, class, input_tokens, output_tokens, block FROM spans `

type spanRow struct {
	rollup.Row
	block int64
}

func scanSpan(row db.Row) (span spanRow, err error) {
	var id, parent, duration, class int64
	err = row.Scan(&id, &parent, &span.Start, &duration, &span.Name, &span.Model, &class, &span.Usage.Input, &span.Usage.Output, &span.block)
	span.ID, span.Parent, span.End = rollup.SpanID(id), rollup.SpanID(parent), span.Start+duration
	span.SetClass(class)
	return span, err
}

// storedSpan is a span with its content, and its log records among its events.
type storedSpan struct {
	otlp.Span
	row      rollup.Row
	redacted int
}

// spanReader loads a trace's spans. It keeps the last span and block, which are often wanted again.
type spanReader struct {
	*tx
	trace   *traceRow
	last    *storedSpan
	block   int64
	records []block.Record

	hasNoLogs bool // where that is known, and saves looking
}

func (tx *tx) spansOf(trace *traceRow) *spanReader { return &spanReader{tx: tx, trace: trace} }

func (r *spanReader) row(id rollup.SpanID) (spanRow, bool) {
	rows := db.All(r.Tx, scanSpan, selectSpans+r.UsingIndex("spans_by_id")+` WHERE org = ? AND trace = ? AND span_id = ?`, r.org, r.trace.arrival, int64(id))
	if len(rows) == 0 {
		return spanRow{}, false
	}
	return rows[0], true
}

// load returns nil if the trace has no such span.
func (r *spanReader) load(id rollup.SpanID) *storedSpan {
	if id == 0 {
		return nil
	}
	if r.last != nil && r.last.row.ID == id {
		return r.last
	}
	row, found := r.row(id)
	if !found {
		return nil
	}
	if r.records == nil || r.block != row.block {
		var data []byte
		r.Get(`SELECT data FROM span_blocks WHERE org = ? AND trace = ? AND block = ?`, db.Args(r.org, r.trace.arrival, row.block), &data)
		records, err := block.Decode(data)
		r.block, r.records = row.block, records
		r.Fail(err)
	}
	for _, record := range r.records {
		if _, recordID, _, _ := otlp.SpanIDs(record.Data); rollup.IDOf(recordID) == id {
			r.last = &storedSpan{otlp.DecodeSpan(record.Data, record.Origin.Decode()), row.Row, record.Redacted}
			if !r.hasNoLogs {
				r.addLogs(r.last)
			}
			return r.last
		}
	}
	r.Fail(errors.New("a span is missing from its stored block"))
	return nil
}

func (r *spanReader) addLogs(span *storedSpan) {
	own := len(span.Events)
	for _, data := range db.Column[[]byte](r.Tx, `SELECT data FROM span_logs WHERE org = ? AND trace_id = ? AND span_id = ? ORDER BY received_at`,
		r.org, r.trace.id, int64(span.row.ID)) {
		records, err := block.Decode(data)
		r.Fail(err)
		for _, record := range records {
			span.Events = append(span.Events, otlp.DecodeLog(record.Data))
			span.redacted += record.Redacted
		}
	}
	slices.SortStableFunc(span.Events[own:], func(a, b otlp.Event) int { return cmp.Compare(a.Time, b.Time) })
}
