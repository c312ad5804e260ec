package traces

import (
	"cmp"
	"errors"
	"iter"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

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
	trace  *Row
	rows   []SpanRow // all of them, in order of start, or nil
	places map[rollup.SpanID]int

	blocks  block.Reader
	last    *StoredSpan
	block   int64
	records map[rollup.SpanID]block.Record

	hasNoLogs bool // where that is known, and saves looking

	held *heldContent // nil unless the trace was read ahead
}

// SpansOf makes a reader.
func SpansOf(tx *store.Tx, trace *Row) *SpanReader {
	return &SpanReader{
		Tx:        tx,
		trace:     trace,
		blocks:    block.Reader{Source: block.InDatabase{Tx: tx, Project: tx.Project, Trace: trace.Key}},
		hasNoLogs: trace.Packed, // log records unpack a trace
	}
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
		r.addContent(span, row.Block)
		if !r.hasNoLogs {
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

// SpansFrom loads every span in the blocks from one on, a block at a time.
func (r *SpanReader) SpansFrom(firstBlock int64) iter.Seq[*StoredSpan] {
	return func(yield func(*StoredSpan) bool) {
		rows, _ := r.SurvivingRows()
		rows = slices.DeleteFunc(slices.Clone(rows), func(row SpanRow) bool { return row.Block < firstBlock })
		slices.SortStableFunc(rows, func(a, b SpanRow) int { return cmp.Compare(a.Block, b.Block) })
		if !r.hasNoLogs && r.held == nil {
			r.hasNoLogs = len(WithLogs(r.Tx, [][]byte{r.trace.ID})) == 0
		}
		for _, row := range rows {
			span := r.Load(row.ID)
			if r.Failed() || !yield(span) {
				return
			}
		}
	}
}

var errNotInBlock = errors.New("a span is missing from its stored block")

func (r *SpanReader) addContent(span *StoredSpan, number int64) {
	err := r.openBlock(number)
	record, found := r.records[span.row.ID]
	if err == nil && !found {
		err = errNotInBlock
	}
	var data []byte
	if err == nil {
		data, err = r.blocks.Whole(record)
	}
	if err != nil {
		r.markDamaged(span, err)
		return
	}
	span.Span = otlp.DecodeSpan(data, record.Origin.Decode())
	span.redacted = record.Redacted
}

func (r *SpanReader) openBlock(number int64) error {
	if r.records != nil && r.block == number {
		return nil
	}
	r.records = nil
	records, err := r.blocks.Decode(r.blockData(number))
	if err != nil {
		return err
	}
	r.block = number
	r.records = make(map[rollup.SpanID]block.Record, len(records))
	for _, record := range records {
		r.records[rollup.IDOf(record.Span)] = record
	}
	return nil
}

func (r *SpanReader) addLogs(span *StoredSpan) {
	own := len(span.Events)
	for _, data := range r.logData(span.row.ID) {
		records, err := block.Decode(data)
		if err != nil {
			r.markDamaged(span, err)
		}
		for _, record := range records {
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

func (r *SpanReader) markDamaged(span *StoredSpan, cause error) {
	r.trace.noteMissing(r.Tx)
	if !r.Failed() { // or it is a query that found nothing, and no fault of the trace's
		span.Damaged = true
		r.Store.ReportDamage(r.trace.HexID(), cause)
	}
}
