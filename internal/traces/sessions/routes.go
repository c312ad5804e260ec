// Package sessions lists conversations, and reads their turns with what was said of them.
package sessions

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

// Routes adds the feature's calls to the API. A session's id is any text, so it is never part of a path.
func (s Service) Routes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_sessions", Pattern: "GET /api/sessions", Needs: domain.ToReadTraces,
		Summary: "List sessions, newest first or sorted",
	}, api.WithQuery(s.Sessions))
	api.Handle(a, api.Route{
		ID: "list_turns", Pattern: "GET /api/sessions/turns", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "Read a session's turns in order, with each message once",
	}, api.WithQuery(s.Turns))
	api.Handle(a, api.Route{
		ID: "get_session_scores", Pattern: "GET /api/sessions/scores", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "Get a session, with its own scores and rulings",
	}, api.WithQuery(s.Scores))
	api.HandleUpsert(a, api.Route{
		ID: "set_session_score", Pattern: "PUT /api/sessions/scores", Needs: domain.ToScore,
		Summary: "Set the caller's score of one name on a whole session",
	}, s.setScore)
}

func (s Service) setScore(
	ctx context.Context,
	caller domain.Caller,
	in *api.InBody[domain.SessionJudgement],
) (_ domain.Score, created bool, _ error) {
	return scores.Service{Store: s.Store}.SetSessionScore(ctx, caller, in.Body)
}
