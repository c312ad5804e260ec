// Package expiry removes traces, when someone deletes one or its retention runs out.
package expiry

import (
	"context"
	"encoding/hex"
	"errors"

	"divergent/internal/api"
	"divergent/internal/audit/snapshots"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/scores/history"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/wordindex"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

// DeleteTrace deletes a trace and all that was said of it.
// Its spans are refused for a day, so that a late batch doesn't bring it back.
func (s Service) DeleteTrace(ctx context.Context, caller domain.Caller, id string) (domain.Deleted, error) {
	var spansAreLeft bool
	remove := func(tx *store.Tx) (*traces.Row, error) {
		trace, err := traces.Find(tx, id)
		if domain.HasCode(err, domain.NotFound) {
			return removeFromSnapshots(tx, id, err)
		}
		if err != nil {
			return nil, err
		}
		snapshots.TakeOut(tx, trace.HexID())
		scoreCount := tx.Int(`SELECT count(*) FROM scores WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
		Remove(tx, []*traces.Row{trace})
		history.Record(tx, history.Event{Op: domain.OpTraceDeleted, TraceID: trace.HexID(), ScoresDeleted: &scoreCount})
		tx.Exec(`INSERT INTO deleted_traces (project, trace_id, trace, deleted_at) VALUES (?, ?, ?, ?)
			ON CONFLICT (project, trace_id) DO UPDATE SET trace = excluded.trace, deleted_at = excluded.deleted_at`,
			tx.Project, trace.ID, trace.Key, tx.Now)
		scores.Publish(tx, domain.TraceDeleted, trace.Key, domain.Score{TraceID: trace.HexID()})
		spansAreLeft = tx.Exists(`SELECT 1 FROM purges WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
		return trace, nil
	}
	trace, err := store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, remove)
	if errors.Is(err, db.ErrDamaged) || errors.Is(err, db.ErrDiskFull) { // now that it is known, Remove goes gently
		trace, err = store.Write(ctx, s.Store, caller, store.LockTracesAndReviews, remove)
	}
	if err != nil {
		return domain.Deleted{}, err
	}
	// The trace is gone whatever happens now, and the next sweep finishes what these can't.
	ctx = context.WithoutCancel(ctx)
	if spansAreLeft {
		_ = s.purge(ctx, caller, removedTrace{trace.Key, trace.HexID()})
	}
	_ = wordindex.Keeper{Store: s.Store}.Erase(ctx, caller.Project.ID, trace.Key, trace.Key)
	s.Store.NoteDeletion()
	_ = s.Store.Scrub(ctx)
	return domain.Deleted{Deleted: trace.HexID()}, nil
}

// removeFromSnapshots deletes a trace that has expired, and lives on only there. If it doesn't, it fails with notFound.
func removeFromSnapshots(tx *store.Tx, id string, notFound error) (*traces.Row, error) {
	id, _ = domain.ParseTraceID("trace", id) // it has been looked for, so it is well formed
	if !snapshots.TakeOut(tx, id) {
		return nil, notFound
	}
	history.Record(tx, history.Event{Op: domain.OpTraceDeleted, TraceID: id, ScoresDeleted: new(int64(0))})
	raw, err := hex.DecodeString(id)
	return &traces.Row{ID: raw}, err
}

// Remove makes traces vanish, with all that was said of them. It needs both locks.
// The spans of a large one, or of all if it must go gently, are left for purge.
func Remove(tx *store.Tx, doomed []*traces.Row) {
	gently := mustGoGently(tx)
	keys := traces.KeysOf(doomed)
	usesPieces := piecesUsed(tx, keys)
	piecesAtOnce := db.MaxList
	var small []int64
	var ids [][]byte
	var hexIDs []string
	for _, trace := range doomed {
		ids = append(ids, trace.ID)
		hexIDs = append(hexIDs, trace.HexID())
		if trace.Spans <= store.BatchRows && usesPieces[trace.Key] <= piecesAtOnce && !gently {
			piecesAtOnce -= usesPieces[trace.Key]
			small = append(small, trace.Key)
		} else {
			tx.Exec(`INSERT INTO purges (project, trace, trace_id) VALUES (?, ?, ?)`, tx.Project, trace.Key, trace.HexID())
		}
	}
	queues.RemoveItemsOn(tx, keys)
	traces.DropHold(tx, traces.Judged, keys...)
	partners := removeFromPairs(tx, keys)
	fellowTurns := scores.ScoredWith(tx, keys)

	// Going by the schema means that no table added later can be left out.
	for column, tables := range tx.Store.TraceColumns {
		for _, table := range tables {
			statement := `DELETE FROM ` + table + ` WHERE project = ? AND ` + column + ` IN (?)`
			switch table {
			case "purges", "deleted_traces", "score_changes": // these say that the trace has gone
			case "queue_items", "queue_answers": // gone already, with the queues' counts put right
			case "trace_terms": // which each engine keeps in its own way
			case "piece_uses": // with the pieces, below
			case "spans", "span_blocks", "awaited_spans":
				tx.Exec(statement, tx.Project, db.In(small))
			default:
				tx.Exec(statement, tx.Project, db.In(keys))
			}
		}
	}
	for _, key := range small {
		if usesPieces[key] > 0 {
			releasePieces(tx, key, db.MaxList)
		}
	}
	scores.RefreshDisputed(tx, fellowTurns)
	for _, partner := range partners {
		scores.ReleaseUnlessJudged(tx, partner)
	}
	tx.DeleteTerms(tx.Project, keys)
	wordindex.NoteGone(tx, keys)
	tx.Exec(`DELETE FROM span_logs WHERE project = ? AND trace_id IN (?)`, tx.Project, db.In(ids))
	tx.Exec(`DELETE FROM waiting_scores WHERE project = ? AND trace_id IN (?)`, tx.Project, db.In(hexIDs))
	tx.Exec(`DELETE FROM history `+tx.UsingIndex("history_by_trace")+` WHERE project = ? AND trace_id IN (?) AND op <> ?`,
		tx.Project, db.In(hexIDs), string(domain.OpTraceDeleted))
	tx.Exec(`UPDATE score_changes `+tx.UsingIndex("score_changes_with_comment")+` SET comment = ''
		WHERE project = ? AND trace IN (?) AND comment <> ''`, tx.Project, db.In(keys))
	tx.Exec(`UPDATE score_changes AS s `+tx.UsingIndex("score_changes_of_sessions")+` SET part = ?
		WHERE project = ? AND trace IN (?) AND `+store.OfSession, string(domain.SessionPart("")), tx.Project, db.In(keys))
}

// PublishForScored tells the feed of those traces that have scores.
func PublishForScored(tx *store.Tx, op domain.ChangeOp, doomed []*traces.Row) {
	arrivals := traces.KeysOf(doomed)
	scored := map[int64]bool{}
	for _, arrival := range db.Column[int64](tx, `SELECT DISTINCT trace FROM scores WHERE project = ? AND trace IN (?)`,
		tx.Project, db.In(arrivals)) {
		scored[arrival] = true
	}
	for _, trace := range doomed {
		if scored[trace.Key] {
			scores.Publish(tx, op, trace.Key, domain.Score{TraceID: trace.HexID()})
		}
	}
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "delete_trace", Pattern: "DELETE /api/traces/{trace}", Needs: domain.ToWrite,
		Summary: "Delete a trace and all that was said of it",
	}, api.ByTrace(s.DeleteTrace))
}
