package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// sweepRows is about how many rows one transaction deletes, while a reviewer's score may be waiting.
const sweepRows = 1000

// DeleteTrace deletes a trace and all that was said of it. Its spans are refused for a day, so that a late batch doesn't bring it back.
func (s *Store) DeleteTrace(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	trace, err := write(ctx, s, caller, toReshape, func(tx *tx) (*traceRow, error) {
		trace, err := tx.trace(id)
		if err != nil {
			return nil, err
		}
		scores := tx.Int(`SELECT count(*) FROM scores WHERE org = ? AND trace = ?`, tx.org, trace.arrival)
		tx.removeTraces([]*traceRow{trace})
		tx.record(event{op: domain.OpTraceDeleted, traceID: trace.hexID(), scoresDeleted: &scores})
		tx.Exec(`INSERT INTO deleted_traces (org, trace_id, trace, deleted_at) VALUES (?, ?, ?, ?)
			ON CONFLICT (org, trace_id) DO UPDATE SET trace = excluded.trace, deleted_at = excluded.deleted_at`, tx.org, trace.id, trace.arrival, tx.now)
		tx.publish(domain.TraceDeleted, trace.arrival, domain.Score{TraceID: trace.hexID()})
		return trace, nil
	})
	if err != nil {
		return domain.Deleted{}, err
	}
	// The trace is gone whatever happens now, and the next sweep finishes what these can't.
	ctx = context.WithoutCancel(ctx)
	if trace.Spans > sweepRows {
		_ = s.repeat(ctx, caller, toTidy, func(tx *tx) (bool, error) { return tx.purge(), nil })
	}
	s.noteDeletion()
	_ = s.scrub(ctx)
	return domain.Deleted{Deleted: trace.hexID()}, nil
}

func (tx *tx) recentlyDeleted(ids [][]byte) map[string]bool {
	since := tx.now - domain.RefuseDeletedFor.Microseconds()
	if !tx.Exists(`SELECT 1 FROM deleted_traces WHERE org = ? AND deleted_at > ?`, tx.org, since) {
		return nil
	}
	return tx.idSet(`SELECT trace_id FROM deleted_traces WHERE org = ? AND trace_id IN (?) AND deleted_at + 0 > ?`, tx.org, db.In(ids), since)
}

// removeTraces makes traces vanish, with their scores, history and queue items.
// The spans of a large one are left for purge. It needs both locks.
func (tx *tx) removeTraces(traces []*traceRow) {
	var arrivals, small []int64
	var ids [][]byte
	var hexIDs []string
	for _, trace := range traces {
		arrivals, ids, hexIDs = append(arrivals, trace.arrival), append(ids, trace.id), append(hexIDs, trace.hexID())
		if trace.Spans <= sweepRows {
			small = append(small, trace.arrival)
		} else {
			tx.Exec(`INSERT INTO purges (org, trace) VALUES (?, ?)`, tx.org, trace.arrival)
		}
	}
	tx.removeItemsOn(arrivals)
	tx.deleteRowsOf(arrivals, "traces", "scores", "rulings", "corrections", "disputed_traces")
	tx.deleteRowsOf(small, "spans", "span_blocks", "awaited_spans")
	tx.DeleteTerms(tx.org, arrivals)
	tx.Exec(`DELETE FROM span_logs WHERE org = ? AND trace_id IN (?)`, tx.org, db.In(ids))
	tx.Exec(`DELETE FROM history `+tx.UsingIndex("history_by_trace")+` WHERE org = ? AND trace_id IN (?) AND op <> ?`, tx.org, db.In(hexIDs), string(domain.OpTraceDeleted))
	tx.Exec(`UPDATE score_changes `+tx.UsingIndex("score_changes_with_comment")+` SET comment = '' WHERE org = ? AND trace IN (?) AND comment <> ''`, tx.org, db.In(arrivals))
}

// publishForScored tells the feed of those traces that have scores.
func (tx *tx) publishForScored(op domain.ChangeOp, traces []*traceRow) {
	arrivals := make([]int64, len(traces))
	for i, trace := range traces {
		arrivals[i] = trace.arrival
	}
	scored := map[int64]bool{}
	for _, arrival := range db.Column[int64](tx.Tx, `SELECT DISTINCT trace FROM scores WHERE org = ? AND trace IN (?)`, tx.org, db.In(arrivals)) {
		scored[arrival] = true
	}
	for _, trace := range traces {
		if scored[trace.arrival] {
			tx.publish(op, trace.arrival, domain.Score{TraceID: trace.hexID()})
		}
	}
}

func (tx *tx) deleteRowsOf(traces []int64, tables ...string) {
	for _, table := range tables {
		tx.Exec(`DELETE FROM `+table+` WHERE org = ? AND trace IN (?)`, tx.org, db.In(traces))
	}
}

// purge deletes one batch of a removed trace's spans, and reports whether there may be more.
func (tx *tx) purge() (more bool) {
	tx.Lock(purgeLock, tx.org)
	var trace int64
	if !tx.Get(`SELECT trace FROM purges WHERE org = ? LIMIT 1`, db.Args(tx.org), &trace) {
		return false
	}
	const blocksAtOnce = 8
	for _, step := range []struct {
		table, key string
		limit      int
	}{{"span_blocks", "block", blocksAtOnce}, {"spans", "start_ns, span_id", sweepRows}, {"awaited_spans", "span_id", sweepRows}} {
		if tx.Affected(`DELETE FROM `+step.table+` WHERE org = ? AND trace = ? AND (`+step.key+`) IN
			(SELECT `+step.key+` FROM `+step.table+` WHERE org = ? AND trace = ? ORDER BY `+step.key+` LIMIT ?)`, tx.org, trace, tx.org, trace, step.limit) > 0 {
			return true
		}
	}
	tx.deleteRowsOf([]int64{trace}, "purges")
	return true
}

// noteDeletion has the copies that SQLite keeps of deleted rows looked for, in its log and in its pages.
func (s *Store) noteDeletion() {
	s.unscrubbed.Store(true)
	s.db.NoteDeletion()
}

func (s *Store) scrub(ctx context.Context) error {
	if !s.unscrubbed.Swap(false) {
		return nil
	}
	err := s.db.Scrub(ctx)
	if err != nil {
		s.unscrubbed.Store(true)
	}
	return err
}
