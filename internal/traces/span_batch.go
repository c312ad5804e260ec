package traces

// Reading the spans of many traces in a few queries, for a job that wants all of each.

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// heldContent is all that is stored of one trace's spans, still compressed. It is a block.Source.
type heldContent struct {
	rows   []SpanRow
	blocks map[int64][]byte
	logs   map[rollup.SpanID][][]byte
	pieces func([]block.PieceID) map[block.PieceID][]byte
	bytes  int
	trace  *Row
}

// hasBlock is false for a block that came after the trace's row was read.
func (h *heldContent) hasBlock(number int64) bool { return number < int64(h.trace.Spans) }

func (h *heldContent) FirstBlocks(count int) (first [][]byte) {
	for _, number := range slices.Sorted(maps.Keys(h.blocks)) {
		first = append(first, h.blocks[number])
	}
	return first[:min(count, len(first))]
}

func (h *heldContent) Pieces(ids []block.PieceID) map[block.PieceID][]byte { return h.pieces(ids) }

// StoredBytes gives about the size of each trace's content as it is stored, by key.
func StoredBytes(tx *store.Tx, keys []int64) map[int64]int64 {
	sizes := map[int64]int64{}
	addUp := func(row db.Row) error {
		var key, size int64
		err := row.Scan(&key, &size)
		sizes[key] += size
		return err
	}
	_ = tx.Tx.SurviveDamage(func() { // whatever reads the content meets the damage again, and reports it
		const ofTraces = ` WHERE project = ? AND trace IN (?)`
		tx.Each(`SELECT trace, length(data) FROM span_blocks`+ofTraces, db.Args(tx.Project, db.In(keys)), addUp)
		tx.Each(`SELECT trace, bytes FROM piece_uses`+ofTraces, db.Args(tx.Project, db.In(keys)), addUp)
	})
	return sizes
}

// ReadAhead gives a reader for each of some traces, by key, that needs no further query.
// The reader of a trace on a damaged page is an ordinary one, which reads what it can.
func ReadAhead(tx *store.Tx, wanted []*Row) map[int64]*SpanReader {
	return readAhead(tx, wanted, func(wanted []*Row) map[int64]*heldContent {
		held := holdSpans(tx, wanted)
		holdPieces(tx, held)
		return held
	})
}

func readAhead(tx *store.Tx, wanted []*Row, hold func([]*Row) map[int64]*heldContent) map[int64]*SpanReader {
	readers := map[int64]*SpanReader{}
	var all map[int64]*heldContent
	damage := tx.Tx.SurviveDamage(func() { all = hold(wanted) })
	for _, trace := range wanted {
		held := all[trace.Key]
		if damage != nil && tx.SurviveDamage(trace.HexID(), func() { held = hold([]*Row{trace})[trace.Key] }) {
			held = nil
		}
		reader := SpansOf(tx, trace)
		if held != nil {
			reader.held, reader.rows, reader.blocks.Source = held, held.rows, held
		}
		readers[trace.Key] = reader
	}
	return readers
}

// holdSpans leaves pieces to be read as they are needed.
func holdSpans(tx *store.Tx, wanted []*Row) map[int64]*heldContent {
	byKey := map[int64]*heldContent{}
	listedByID := map[string]*heldContent{}
	var packed, listed []*Row
	for _, trace := range wanted {
		held := &heldContent{
			trace:  trace,
			blocks: map[int64][]byte{},
			logs:   map[rollup.SpanID][][]byte{},
			pieces: block.InDatabase{Tx: tx, Project: tx.Project}.Pieces,
		}
		byKey[trace.Key] = held
		if trace.Packed {
			packed = append(packed, trace)
		} else {
			listed = append(listed, trace)
			listedByID[string(trace.ID)] = held
		}
	}
	for key, outlines := range OutlinesOf(tx, packed) {
		byKey[key].rows = outlines.Rows
	}
	if len(listed) > 0 {
		holdRows(tx, listed, byKey)
		holdLogs(tx, listedByID)
	}
	holdBlocks(tx, byKey)
	return byKey
}

// keyedRow is a row that starts with a trace's key, for a scan of the columns after it.
type keyedRow struct {
	db.Row
	key *int64
}

func (r keyedRow) Scan(columns ...any) error { return r.Row.Scan(append([]any{r.key}, columns...)...) }

func holdRows(tx *store.Tx, listed []*Row, byKey map[int64]*heldContent) {
	query := strings.Replace(selectSpans, `SELECT`, `SELECT trace,`, 1) +
		`WHERE project = ? AND trace IN (?) ORDER BY trace, start_ns, span_id`
	tx.Each(query, db.Args(tx.Project, db.In(KeysOf(listed))), func(row db.Row) error {
		var key int64
		span, err := scanSpan(keyedRow{row, &key})
		if err != nil {
			return err
		}
		if held := byKey[key]; held.hasBlock(span.Block) {
			held.rows = append(held.rows, span)
		}
		return nil
	})
	for _, trace := range listed {
		trace.expectSpans(tx, len(byKey[trace.Key].rows))
	}
}

func inKeys(byKey map[int64]*heldContent) any { return db.In(slices.Sorted(maps.Keys(byKey))) }

func holdBlocks(tx *store.Tx, byKey map[int64]*heldContent) {
	const query = `SELECT trace, block, data FROM span_blocks WHERE project = ? AND trace IN (?)`
	tx.Each(query, db.Args(tx.Project, inKeys(byKey)), func(row db.Row) error {
		var key, number int64
		var data []byte
		if err := row.Scan(&key, &number, &data); err != nil {
			return err
		}
		if held := byKey[key]; held.hasBlock(number) {
			held.blocks[number] = data
			held.bytes += len(data)
		}
		return nil
	})
	for _, held := range byKey {
		if slices.ContainsFunc(held.rows, func(row SpanRow) bool { return held.blocks[row.Block] == nil }) {
			held.trace.noteMissing(tx)
		}
	}
}

func holdPieces(tx *store.Tx, byKey map[int64]*heldContent) {
	used := map[block.PieceID]bool{}
	const query = `SELECT trace, piece, bytes FROM piece_uses WHERE project = ? AND trace IN (?)`
	tx.Each(query, db.Args(tx.Project, inKeys(byKey)), func(row db.Row) error {
		var key, size int64
		var id []byte
		if err := row.Scan(&key, &id, &size); err != nil {
			return err
		}
		used[block.PieceIDOf(id)] = true
		byKey[key].bytes += int(size)
		return nil
	})
	pieces := block.InDatabase{Tx: tx, Project: tx.Project}.Pieces(slices.Collect(maps.Keys(used)))
	if len(pieces) < len(used) {
		tx.NoteMissing("pieces")
	}
	for _, held := range byKey {
		held.pieces = func([]block.PieceID) map[block.PieceID][]byte { return pieces }
	}
}

func holdLogs(tx *store.Tx, byID map[string]*heldContent) {
	if !tx.Exists(`SELECT 1 FROM span_logs WHERE project = ?`, tx.Project) {
		return // as for most projects
	}
	var ids [][]byte
	for id := range byID {
		ids = append(ids, []byte(id))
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
func (r *SpanReader) HeldBytes() int {
	if r.held == nil {
		return 0
	}
	return r.held.bytes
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
			err := r.blocks.EachWhole(data, func(record block.Record) { request.Add(record.Origin, record.Data) })
			if err != nil {
				reports.ReportDamage(traceID, err)
				return []byte(damagedRequest)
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
