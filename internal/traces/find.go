package traces

import (
	"context"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// FindInTrace lists the spans that hold some text, in any letter case: in their
// name, id, status, attribute values, events or log records.
func (s Service) FindInTrace(ctx context.Context, caller domain.Caller, traceID, text string) (domain.Found, error) {
	wanted := search.Fold(strings.TrimSpace(text))
	if wanted == "" {
		return domain.Found{}, domain.Invalid("q", "is required: the text to find")
	}
	isLarge, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (bool, error) {
		trace, err := Find(tx, traceID)
		return err == nil && takesLongToRead(tx, trace), err
	})
	if err != nil {
		return domain.Found{}, err
	}
	if isLarge {
		done, err := s.Store.DB.AwaitLongTurn(ctx)
		if err != nil {
			return domain.Found{}, err
		}
		defer done()
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Found, error) {
		trace, err := Find(tx, traceID)
		if err != nil {
			return domain.Found{}, err
		}
		return findText(tx, trace, wanted), nil
	})
}

// takesLongToRead is true from about a megabyte of content, as far as can be told without reading it.
func takesLongToRead(tx *store.Tx, trace *Row) bool {
	const manySpans, manyBlocks, manyStoredBytes = 1000, 4, 256 << 10
	var blocks, bytes int64
	tx.SurviveDamage(trace.HexID(), func() {
		tx.Get(`SELECT count(*), COALESCE(sum(length(data)), 0) FROM span_blocks WHERE project = ? AND trace = ?`,
			db.Args(tx.Project, trace.Key), &blocks, &bytes)
	})
	return trace.Spans > manySpans || blocks > manyBlocks || bytes > manyStoredBytes
}

func findText(tx *store.Tx, trace *Row, wanted string) (found domain.Found) {
	seen := map[rollup.SpanID]bool{}
	note := func(id rollup.SpanID, matches bool) {
		if matches && !seen[id] {
			seen[id] = true
			found.Spans = append(found.Spans, id.String())
		}
	}
	const spans = `SELECT 0, data FROM span_blocks WHERE project = ? AND trace = ? ORDER BY block`
	spansDamaged := eachRecord(tx, trace, spans, trace.Key, func(_ rollup.SpanID, record []byte) {
		span := otlp.DecodeSpan(record, nil)
		id := rollup.IDOf(span.ID)
		note(id, id.String() == wanted || search.SpanHolds(&span, wanted))
	})
	const logs = `SELECT span_id, data FROM span_logs WHERE project = ? AND trace_id = ?`
	logsDamaged := eachRecord(tx, trace, logs, trace.ID, func(id rollup.SpanID, record []byte) {
		note(id, search.EventHolds(otlp.DecodeLog(record), wanted))
	})
	found.Damaged = spansDamaged || logsDamaged
	return found
}

// eachRecord visits the records in the blocks that a query gives, and reports whether some couldn't be read.
func eachRecord(tx *store.Tx, trace *Row, query string, key any, visit func(rollup.SpanID, []byte)) (damaged bool) {
	readBlock := func(row db.Row) error {
		var id int64
		var data []byte
		if err := row.Scan(&id, &data); err != nil {
			return err
		}
		records, err := block.Decode(data)
		if err != nil {
			damaged = true
			tx.Store.ReportDamage(trace.HexID(), err)
		}
		for _, record := range records {
			visit(rollup.SpanID(id), record.Data)
		}
		return nil
	}
	onDamagedPage := tx.SurviveDamage(trace.HexID(), func() { tx.Each(query, db.Args(tx.Project, key), readBlock) })
	return damaged || onDamagedPage
}
