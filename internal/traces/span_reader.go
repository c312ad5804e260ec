package traces

import (
	"cmp"
	"errors"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

const selectSpans = `SELECT span_id, parent_id, start_ns, duration_ns, name, model, class, input_tokens, output_tokens,
	block FROM spans `

type SpanRow struct {
	rollup.Row
	block int64
}

func scanSpan(row db.Row) (span SpanRow, err error) {
	var id, parent, duration, class int64
	err = row.Scan(&id, &parent, &span.Start, &duration, &span.Name, &span.Model, &class, &span.Usage.Input,
		&span.Usage.Output, &span.block)
	span.ID = rollup.SpanID(id)
	span.Parent = rollup.SpanID(parent)
	span.End = span.Start + duration
	span.SetClass(class)
	return span, err
}

// StoredSpan is a span with its content, and its log records among its events.
type StoredSpan struct {
	otlp.Span
	row      rollup.Row
	redacted int

	Damaged bool // some or all of its content could not be read
}

// SpanReader loads a trace's spans. It keeps the last span and block, which are often wanted again.
type SpanReader struct {
	*store.Tx
	trace   *Row
	last    *StoredSpan
	block   int64
	records []block.Record

	HasNoLogs bool // where that is known, and saves looking

	held *heldSpans // nil unless ReadAhead has read all of the trace
}

func SpansOf(tx *store.Tx, trace *Row) *SpanReader { return &SpanReader{Tx: tx, trace: trace} }

func (r *SpanReader) Row(id rollup.SpanID) (SpanRow, bool) {
	if r.held != nil {
		return r.held.row(id)
	}
	rows := db.All(r, scanSpan,
		selectSpans+r.UsingIndex("spans_by_id")+` WHERE project = ? AND trace = ? AND span_id = ?`, r.Project,
		r.trace.Key, int64(id))
	if len(rows) == 0 {
		return SpanRow{}, false
	}
	return rows[0], true
}

// Load returns nil if the trace has no such span. A span that is damaged comes with what is left of it.
func (r *SpanReader) Load(id rollup.SpanID) *StoredSpan {
	if id == 0 {
		return nil
	}
	if r.last != nil && r.last.row.ID == id {
		return r.last
	}
	span := &StoredSpan{Span: otlp.Span{Source: &otlp.Source{}}, row: rollup.Row{ID: id}}
	var found bool
	onDamagedPage := r.surviveDamage(func() {
		var row SpanRow
		row, found = r.Row(id)
		if !found {
			return
		}
		span.row = row.Row
		r.addContent(span, row.block)
		if !r.HasNoLogs {
			r.addLogs(span)
		}
	})
	if !found && !onDamagedPage {
		return nil
	}
	span.Damaged = span.Damaged || onDamagedPage
	r.last = span
	return span
}

var errNotInBlock = errors.New("a span is missing from its stored block")

func (r *SpanReader) addContent(span *StoredSpan, number int64) {
	if r.records == nil || r.block != number {
		data := r.blockData(number)
		if r.Failed() {
			return
		}
		r.block = number
		r.records = r.decode(span, data)
	}
	for _, record := range r.records {
		if _, recordID, _, _ := otlp.SpanIDs(record.Data); rollup.IDOf(recordID) == span.row.ID {
			span.Span = otlp.DecodeSpan(record.Data, record.Origin.Decode())
			span.redacted = record.Redacted
			return
		}
	}
	r.markDamaged(span, errNotInBlock)
}

func (r *SpanReader) addLogs(span *StoredSpan) {
	own := len(span.Events)
	for _, data := range r.logData(span.row.ID) {
		for _, record := range r.decode(span, data) {
			span.Events = append(span.Events, otlp.DecodeLog(record.Data))
			span.redacted += record.Redacted
		}
	}
	slices.SortStableFunc(span.Events[own:], func(a, b otlp.Event) int { return cmp.Compare(a.Time, b.Time) })
	span.RestoreUploads()
}

func (r *SpanReader) blockData(number int64) (data []byte) {
	if r.held != nil {
		return r.held.blocks[number]
	}
	r.Get(`SELECT data FROM span_blocks WHERE project = ? AND trace = ? AND block = ?`,
		db.Args(r.Project, r.trace.Key, number), &data)
	return data
}

func (r *SpanReader) logData(id rollup.SpanID) [][]byte {
	if r.held != nil {
		return r.held.logs[id]
	}
	return db.Column[[]byte](r, `SELECT data FROM span_logs WHERE project = ? AND trace_id = ? AND span_id = ?
		ORDER BY received_at`, r.Project, r.trace.ID, int64(id))
}

// surviveDamage spares what is already in memory the savepoint that a read takes on PostgreSQL.
func (r *SpanReader) surviveDamage(reads func()) (damaged bool) {
	if r.held != nil {
		reads()
		return false
	}
	return r.SurviveDamage(r.trace.HexID(), reads)
}

func (r *SpanReader) decode(span *StoredSpan, data []byte) []block.Record {
	records, err := block.Decode(data)
	if err != nil {
		r.markDamaged(span, err)
	}
	return records
}

func (r *SpanReader) markDamaged(span *StoredSpan, cause error) {
	span.Damaged = true
	r.Store.ReportDamage(r.trace.HexID(), cause)
}
