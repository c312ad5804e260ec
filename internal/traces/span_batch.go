package traces

// Reading the spans of many traces in a few queries, for a job that wants all of each.

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// heldSpans is all that is stored of one trace's spans. Their content is still compressed.
type heldSpans struct {
	rows   []SpanRow // in order of start
	places map[rollup.SpanID]int
	blocks map[int64][]byte
	logs   map[rollup.SpanID][][]byte
}

func (h *heldSpans) row(id rollup.SpanID) (SpanRow, bool) {
	place, found := h.places[id]
	if !found {
		return SpanRow{}, false
	}
	return h.rows[place], true
}

// StoredBytes gives the size of each trace's content, as it is compressed, by key.
func StoredBytes(tx *store.Tx, keys []int64) map[int64]int64 {
	sizes := map[int64]int64{}
	_ = tx.Tx.SurviveDamage(func() { // ReadAhead meets the damage again, and reports it
		tx.Each(`SELECT trace, length(data) FROM span_blocks WHERE project = ? AND trace IN (?)`,
			db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
				var key, size int64
				err := row.Scan(&key, &size)
				sizes[key] += size
				return err
			})
	})
	return sizes
}

// ReadAhead gives a reader for each of some traces, by key, that needs no further query.
// The reader of a trace on a damaged page is an ordinary one, which reads what it can.
func ReadAhead(tx *store.Tx, wanted []*Row) map[int64]*SpanReader {
	readers := map[int64]*SpanReader{}
	var held map[int64]*heldSpans
	damage := tx.Tx.SurviveDamage(func() { held = holdSpans(tx, wanted) })
	for _, trace := range wanted {
		reader := SpansOf(tx, trace)
		if damage == nil {
			reader.held = held[trace.Key]
		} else {
			tx.SurviveDamage(trace.HexID(), func() { reader.held = holdSpans(tx, []*Row{trace})[trace.Key] })
		}
		readers[trace.Key] = reader
	}
	return readers
}

// holdSpans gives nil if a query fails.
func holdSpans(tx *store.Tx, wanted []*Row) map[int64]*heldSpans {
	byKey := map[int64]*heldSpans{}
	byID := map[string]*heldSpans{}
	var keys []int64
	var ids [][]byte
	for _, trace := range wanted {
		held := &heldSpans{
			places: map[rollup.SpanID]int{},
			blocks: map[int64][]byte{},
			logs:   map[rollup.SpanID][][]byte{},
		}
		byKey[trace.Key] = held
		byID[string(trace.ID)] = held
		keys = append(keys, trace.Key)
		ids = append(ids, trace.ID)
	}
	holdRows(tx, keys, byKey)
	holdBlocks(tx, keys, byKey)
	holdLogs(tx, ids, byID)
	if tx.Failed() {
		return nil
	}
	return byKey
}

// keyedRow is a row that starts with a trace's key, for a scan of the columns after it.
type keyedRow struct {
	db.Row
	key *int64
}

func (r keyedRow) Scan(columns ...any) error { return r.Row.Scan(append([]any{r.key}, columns...)...) }

func holdRows(tx *store.Tx, keys []int64, byKey map[int64]*heldSpans) {
	query := strings.Replace(selectSpans, `SELECT`, `SELECT trace,`, 1) +
		`WHERE project = ? AND trace IN (?) ORDER BY trace, start_ns, span_id`
	tx.Each(query, db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
		var key int64
		span, err := scanSpan(keyedRow{row, &key})
		if err != nil {
			return err
		}
		held := byKey[key]
		held.places[span.ID] = len(held.rows)
		held.rows = append(held.rows, span)
		return nil
	})
}

func holdBlocks(tx *store.Tx, keys []int64, byKey map[int64]*heldSpans) {
	const query = `SELECT trace, block, data FROM span_blocks WHERE project = ? AND trace IN (?)`
	tx.Each(query, db.Args(tx.Project, db.In(keys)), func(row db.Row) error {
		var key, number int64
		var data []byte
		if err := row.Scan(&key, &number, &data); err != nil {
			return err
		}
		byKey[key].blocks[number] = data
		return nil
	})
}

func holdLogs(tx *store.Tx, ids [][]byte, byID map[string]*heldSpans) {
	if !tx.Exists(`SELECT 1 FROM span_logs WHERE project = ?`, tx.Project) {
		return // as for most projects
	}
	const query = `SELECT trace_id, span_id, data FROM span_logs WHERE project = ? AND trace_id IN (?)
		ORDER BY received_at`
	tx.Each(query, db.Args(tx.Project, db.In(ids)), func(row db.Row) error {
		var id, data []byte
		var span int64
		if err := row.Scan(&id, &span, &data); err != nil {
			return err
		}
		logs := byID[string(id)].logs
		logs[rollup.SpanID(span)] = append(logs[rollup.SpanID(span)], data)
		return nil
	})
}

// HeldBytes is the size of the content that was read ahead.
func (r *SpanReader) HeldBytes() (size int) {
	for _, data := range domain.OrZero(r.held).blocks {
		size += len(data)
	}
	return size
}

// damagedRequest stands for spans or log records that can't be read.
const damagedRequest = `{"damaged":true}`

// OTLP gives the spans and log records of a trace that was read ahead, as export requests in OTLP's JSON.
// It decompresses a block at a time, and can be used after the transaction has ended.
func (r *SpanReader) OTLP() iter.Seq[[]byte] {
	held := r.held
	traceID := r.trace.HexID()
	reports := r.Store
	asRequest := func(request *otlp.JSONWriter, blocks ...[]byte) []byte {
		for _, data := range blocks {
			records, err := block.Decode(data)
			if err != nil {
				reports.ReportDamage(traceID, err)
				return []byte(damagedRequest)
			}
			for _, record := range records {
				request.Add(record.Origin, record.Data)
			}
		}
		return request.Finish()
	}
	return func(yield func([]byte) bool) {
		if held == nil {
			yield([]byte(damagedRequest))
			return
		}
		for _, number := range slices.Sorted(maps.Keys(held.blocks)) {
			if !yield(asRequest(otlp.NewTraceJSON(), held.blocks[number])) {
				return
			}
		}
		for _, span := range slices.Sorted(maps.Keys(held.logs)) {
			if !yield(asRequest(otlp.NewLogJSON(), held.logs[span]...)) {
				return
			}
		}
	}
}
