package store

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest"
	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/rollup"
)

// AddLogs stores GenAI log records, for their spans to take up whichever comes first.
func (s *Store) AddLogs(ctx context.Context, org int64, logs []ingest.Log, refused ingest.Refusals) error {
	for batch := range slices.Chunk(logs, ingest.BatchSpans) {
		_, err := write(ctx, s, inOrg(org), toIngest, func(tx *tx) (struct{}, error) {
			tx.addLogs(batch, refused)
			return struct{}{}, nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (tx *tx) addLogs(logs []ingest.Log, refused ingest.Refusals) {
	ids := make([][]byte, len(logs))
	for i := range logs {
		ids[i] = logs[i].Trace[:]
	}
	stored, deleted := tx.tracesByID(ids), tx.recentlyDeleted(ids)
	// Times are made unique, to keep the order of records that share a timestamp.
	received := max(tx.now, tx.Int(`SELECT max(latest) FROM arrival_clocks`))
	touched := map[*traceRow][]rollup.SpanID{}
	for _, log := range logs {
		id := log.Trace[:]
		if deleted[string(id)] {
			refused[ingest.ReasonDeleted]++
			continue
		}
		received++
		trace := stored[string(id)]
		added := tx.Affected(`INSERT INTO span_logs (org, trace_id, span_id, fingerprint, received_at, joined, data)
			VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			tx.org, log.Trace[:], int64(log.Span), log.Fingerprint, received, trace != nil, log.Block)
		if added > 0 && trace != nil && !slices.Contains(touched[trace], log.Span) {
			touched[trace] = append(touched[trace], log.Span)
		}
	}
	tx.Exec(`UPDATE arrival_clocks SET latest = ? WHERE org = ?`, received, tx.org)
	var stale []staleTerms
	for trace, spans := range touched {
		tx.readAgain(trace, spans)
		stale = append(stale, staleTerms{trace: trace})
	}
	tx.reindex(stale)
}

func (tx *tx) tracesWithLogs(ids [][]byte) map[string]bool {
	if !tx.Exists(`SELECT 1 FROM span_logs WHERE org = ?`, tx.org) {
		return nil // as for most orgs
	}
	return tx.idSet(`SELECT DISTINCT trace_id FROM span_logs WHERE org = ? AND trace_id IN (?)`, tx.org, db.In(ids))
}

// joinLogs lets newly stored spans take up the log records that came before them.
func (tx *tx) joinLogs(trace *traceRow, rows []rollup.Row) {
	tx.Exec(`UPDATE span_logs SET joined = TRUE WHERE org = ? AND trace_id = ? AND NOT joined`, tx.org, trace.id)
	for chunk := range slices.Chunk(rows, db.MaxList) {
		ids := make([]int64, len(chunk))
		for i, row := range chunk {
			ids[i] = int64(row.ID)
		}
		tx.readAgain(trace, db.Column[rollup.SpanID](tx.Tx,
			`SELECT DISTINCT span_id FROM span_logs WHERE org = ? AND trace_id = ? AND span_id IN (?)`, tx.org, trace.id, db.In(ids)))
	}
}

// readAgain offers the trace the content of spans that have gained log records. Its terms are then stale.
func (tx *tx) readAgain(trace *traceRow, ids []rollup.SpanID) {
	reader := tx.spansOf(trace)
	var rows []rollup.Row
	for _, id := range ids {
		if row, found := reader.row(id); found {
			rows = append(rows, row.Row)
		}
	}
	if len(rows) == 0 {
		return
	}
	var reread rollup.Summary
	reread.PickContent(rows, func(i int) *otlp.Span {
		if span := reader.load(rows[i].ID); span != nil {
			return &span.Span
		}
		return &otlp.Span{Source: &otlp.Source{}} // the transaction has failed
	})
	trace.Merge(&reread)
	tx.saveSummary(trace)
}
