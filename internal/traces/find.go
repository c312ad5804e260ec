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
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (found domain.Found, _ error) {
		trace, err := Find(tx, traceID)
		if err != nil {
			return found, err
		}
		seen := map[rollup.SpanID]bool{}
		note := func(id rollup.SpanID, matches bool) {
			if matches && !seen[id] {
				seen[id], found.Spans = true, append(found.Spans, id.String())
			}
		}
		eachRecord(tx, `SELECT 0, data FROM span_blocks WHERE project = ? AND trace = ? ORDER BY block`,
			trace.Key, func(_ rollup.SpanID, record []byte) {
				span := otlp.DecodeSpan(record, nil)
				id := rollup.IDOf(span.ID)
				note(id, id.String() == wanted || search.SpanHolds(&span, wanted))
			})
		eachRecord(tx, `SELECT span_id, data FROM span_logs WHERE project = ? AND trace_id = ?`,
			trace.ID, func(id rollup.SpanID, record []byte) {
				note(id, search.EventHolds(otlp.DecodeLog(record), wanted))
			})
		return found, nil
	})
}

func eachRecord(tx *store.Tx, query string, trace any, visit func(rollup.SpanID, []byte)) {
	tx.Each(query, db.Args(tx.Project, trace), func(row db.Row) error {
		var id int64
		var data []byte
		if err := row.Scan(&id, &data); err != nil {
			return err
		}
		records, err := block.Decode(data)
		for _, record := range records {
			visit(rollup.SpanID(id), record.Data)
		}
		return err
	})
}
