package writer

import (
	"context"
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/ingest"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/search"
	"divergent/internal/traces/search/postings"
	"divergent/internal/traces/wordindex"
)

// AddLogs stores GenAI log records, for their spans to take up whichever comes first.
func (s *Service) AddLogs(ctx context.Context, project int64, logs []ingest.Log, refused ingest.Refusals) error {
	for batch := range slices.Chunk(logs, ingest.BatchSpans) {
		_, err := store.Write(
			ctx,
			s.Store,
			store.Server(project),
			store.NoLocksInBulk,
			func(tx *store.Tx) (struct{}, error) {
				addLogs(tx, batch, refused)
				return struct{}{}, nil
			},
		)
		if err != nil {
			return err
		}
		s.index().KeepUp(ctx)
	}
	return nil
}

func addLogs(tx *store.Tx, logs []ingest.Log, refused ingest.Refusals) {
	ids := make([][]byte, len(logs))
	for i := range logs {
		ids[i] = logs[i].Trace[:]
	}
	found := lockAndLookUp(tx, ids)
	tx.Wait()
	// Times are made unique, to keep the order of records that share a timestamp.
	clock := readClock(tx)
	touched := map[*traces.Row][]rollup.SpanID{}
	for _, log := range logs {
		id := log.Trace[:]
		if found.deleted[string(id)] {
			refused[ingest.ReasonDeleted]++
			continue
		}
		_, received := clock.next()
		trace := found.stored[string(id)]
		added := tx.Affected(`INSERT INTO span_logs (project, trace_id, span_id, fingerprint, received_at, joined, data)
			VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING`,
			tx.Project, log.Trace[:], int64(log.Span), log.Fingerprint, received, trace != nil, log.Block)
		if added > 0 && trace != nil && !slices.Contains(touched[trace], log.Span) {
			touched[trace] = append(touched[trace], log.Span)
		}
	}
	clock.save()
	var words []wordindex.Owed
	for trace, spans := range touched {
		unpack(tx, trace)
		words = append(words, readAgain(tx, trace, spans)...)
	}
	wordindex.Add(tx, words)
}

// joinLogs lets newly stored spans take up the log records that came before them.
func joinLogs(tx *store.Tx, trace *traces.Row, rows []traces.SpanRow) (words []wordindex.Owed) {
	tx.Exec(`UPDATE span_logs SET joined = TRUE WHERE project = ? AND trace_id = ? AND NOT joined`, tx.Project, trace.ID)
	for chunk := range slices.Chunk(rows, db.MaxList) {
		ids := make([]int64, len(chunk))
		for i, row := range chunk {
			ids[i] = int64(row.ID)
		}
		withLogs := db.Column[rollup.SpanID](tx, `SELECT DISTINCT span_id FROM span_logs
			WHERE project = ? AND trace_id = ? AND span_id IN (?)`, tx.Project, trace.ID, db.In(ids))
		words = append(words, readAgain(tx, trace, withLogs)...)
	}
	return words
}

// readAgain offers the trace the content and usage of spans that have gained log records. It returns their words.
func readAgain(tx *store.Tx, trace *traces.Row, ids []rollup.SpanID) []wordindex.Owed {
	reader := traces.SpansOf(tx, trace)
	owed := wordindex.Owed{Entry: postings.Entry{Trace: trace.Key}, FromBlock: math.MaxInt64}
	var rows, recounted []rollup.Row
	for _, id := range ids {
		stored, found := reader.Row(id)
		span := reader.Load(id)
		if !found || span == nil || span.Damaged {
			continue
		}
		row := stored.Row
		facts := genai.Read(&span.Span)
		row.Usage = rollup.Usage{Input: facts.InputTokens, Output: facts.OutputTokens}
		if row.Usage != stored.Usage {
			recounted = append(recounted, row)
		}
		rows = append(rows, row)
		owed.FromBlock = min(owed.FromBlock, stored.Block)
	}
	if len(rows) == 0 {
		return nil
	}
	before := trace.Summary
	recount(tx, trace, recounted)
	var reread rollup.Summary
	var words search.Gatherer
	ingest.ReadContent(&reread, &words, rows, contentOf(reader, rows))
	owed.Terms = words.Take()
	trace.Merge(&reread)
	var changed summaries
	changed.add(tx, trace, &before)
	changed.save(tx)
	return []wordindex.Owed{owed}
}
