package traces

import (
	"context"
	"slices"

	"divergent/internal/api"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

const maxEarlierTurns = 50

func (s Service) earlierTurnsRoute(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_earlier_turns", Pattern: "GET /api/traces/{trace}/earlier", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "List up to 50 turns that come before a trace in its session, in order",
	}, api.ByTrace(s.EarlierTurns))
}

// EarlierTurns lists the turns that lead up to a trace. Whoever may read the trace may read these.
func (s Service) EarlierTurns(ctx context.Context, caller domain.Caller, traceID string) (domain.EarlierTurns, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.EarlierTurns, error) {
		trace, err := Find(tx, traceID)
		if err != nil {
			return domain.EarlierTurns{}, err
		}
		rows := db.All(tx, Scan, SelectRows+tx.UsingIndex("traces_by_session")+`
			WHERE project = ? AND session_id = ? AND session_id <> '' AND start_ns <= ? AND (start_ns < ? OR trace < ?)
			ORDER BY start_ns DESC, trace DESC LIMIT ?`,
			tx.Project, trace.Session.Value, trace.Start, trace.Start, trace.Key, maxEarlierTurns+1)
		rows, more := store.Page(rows, maxEarlierTurns)
		slices.Reverse(rows)
		return domain.EarlierTurns{Traces: Present(tx, rows...), More: more}, nil
	})
}
