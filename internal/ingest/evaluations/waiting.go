package evaluations

import (
	"context"
	"encoding/hex"
	"log/slog"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// waiting is an evaluation in the table waiting_scores.
type waiting struct {
	Evaluation
	author domain.Author
	target store.Target // once it has arrived
}

func wait(tx *store.Tx, author domain.Author, e Evaluation) {
	tx.Exec(`INSERT INTO waiting_scores
			(project, trace_id, session_id, span_id, name, author, value, comment, root_is_trace, received_at)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (project, trace_id, session_id, span_id, name, author)
		DO UPDATE SET value = excluded.value, comment = excluded.comment, received_at = excluded.received_at`,
		tx.Project, e.TraceID, e.SessionID, e.SpanID, e.Name, author.ID, e.Value.JSON(), e.Comment, e.RootIsTrace, tx.Now)
}

const selectWaiting = `SELECT w.trace_id, w.session_id, w.span_id, w.name, w.value, w.comment, w.root_is_trace,
	k.id, k.name, k.kind FROM waiting_scores w JOIN authors k ON k.id = w.author WHERE w.project = ? `

func scanWaiting(row db.Row) (w waiting, err error) {
	var value string
	err = row.Scan(&w.TraceID, &w.SessionID, &w.SpanID, &w.Name, &value, &w.Comment, &w.RootIsTrace,
		&w.author.ID, &w.author.Name, &w.author.Kind)
	if err != nil {
		return w, err
	}
	err = w.Value.UnmarshalJSON([]byte(value))
	return w, err
}

// arrivals names the traces and sessions whose waiting evaluations are worth a look.
type arrivals struct {
	traces, sessions []string
}

func (a *arrivals) add(e Evaluation) {
	if e.SessionID != "" {
		a.sessions = append(a.sessions, e.SessionID)
	} else {
		a.traces = append(a.traces, e.TraceID)
	}
}

// Settle scores what was waiting for spans of these traces, which have just been stored.
func (s Service) Settle(ctx context.Context, project int64, traceIDs [][]byte) error {
	return s.settleIfDue(ctx, project, func(tx *store.Tx) (arrived arrivals) {
		for _, trace := range traces.ByID(tx, traceIDs) {
			arrived.traces = append(arrived.traces, trace.HexID())
			if trace.Session.Value != "" {
				arrived.sessions = append(arrived.sessions, trace.Session.Value)
			}
		}
		return arrived
	})
}

// settleIfDue reads first, so that ingest takes the reviewers' lock only when there is something to score.
func (s Service) settleIfDue(ctx context.Context, project int64, find func(*store.Tx) arrivals) error {
	var arrived arrivals
	isDue, err := store.Read(ctx, s.Store, store.Server(project), func(tx *store.Tx) (bool, error) {
		arrived = find(tx)
		return len(due(tx, arrived)) > 0, nil
	})
	if err != nil || !isDue {
		return err
	}
	return s.Store.Repeat(ctx, store.Server(project), store.LockReviewsInBulk, func(tx *store.Tx) (bool, error) {
		return settle(tx, arrived), nil
	})
}

// due lists a transaction's worth of the evaluations whose targets are now stored.
func due(tx *store.Tx, arrived arrivals) (ready []waiting) {
	var candidates []waiting
	if len(arrived.traces) > 0 {
		candidates = db.All(tx, scanWaiting, selectWaiting+`AND w.trace_id IN (?)`, tx.Project, db.In(arrived.traces))
	}
	if len(arrived.sessions) > 0 {
		query := selectWaiting + `AND w.trace_id = '' AND w.session_id IN (?)`
		candidates = append(candidates, db.All(tx, scanWaiting, query, tx.Project, db.In(arrived.sessions))...)
	}
	for _, candidate := range candidates {
		var isStored bool
		candidate.target, isStored = candidate.findTarget(tx)
		if isStored {
			ready = append(ready, candidate)
		}
		if len(ready) == perTransaction {
			break
		}
	}
	return ready
}

func (e Evaluation) findTarget(tx *store.Tx) (store.Target, bool) {
	if e.SessionID != "" {
		session := traces.LoadSessions(tx, []string{e.SessionID})[e.SessionID]
		if session == nil {
			return store.Target{}, false
		}
		return session.Target(tx), true
	}
	id, _ := hex.DecodeString(e.TraceID)
	trace := traces.ByID(tx, [][]byte{id})[string(id)]
	if trace == nil {
		return store.Target{}, false
	}
	if e.SpanID == "" {
		return trace.Target(e.Part()), true
	}
	span, isStored := traces.SpansOf(tx, trace).Row(rollup.ParseID(e.SpanID))
	if e.RootIsTrace && span.Parent == 0 {
		e.SpanID = ""
	}
	return trace.Target(e.Part()), isStored
}

// settle turns the evaluations that are due into scores, and reports whether there may be more.
func settle(tx *store.Tx, arrived arrivals) (more bool) {
	ready := due(tx, arrived)
	for _, w := range ready {
		tx.Exec(`DELETE FROM waiting_scores
			WHERE project = ? AND trace_id = ? AND session_id = ? AND span_id = ? AND name = ? AND author = ?`,
			tx.Project, w.TraceID, w.SessionID, w.SpanID, w.Name, w.author.ID)
		if err := w.score(tx); err != nil {
			slog.Warn("an evaluation could not become a score", "trace", w.target.TraceID, "name", w.Name, "error", err)
		}
	}
	return len(ready) == perTransaction
}

func (w waiting) score(tx *store.Tx) error {
	machine := store.Server(tx.Project)
	machine.Author = w.author
	tx = tx.As(machine)
	old := scores.Mine(tx, w.target, w.Name)
	if scores.IsUnchanged(old, w.Value, w.Comment) && old.TraceID == w.target.TraceID {
		return nil
	}
	_, err := scores.Set(tx, w.target, w.Judgement, old)
	return err
}
