// Package scores keeps what authors say of traces: scores, corrections and rulings, with their criteria and the feed.
package scores

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/store"

	"divergent/internal/domain"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

type onTrace[T any] struct {
	api.InTrace
	Body T
}

// InTarget is a trace, or one of its spans.
type InTarget struct {
	api.InTrace
	SpanID string `query:"span_id" doc:"16 hex characters."`
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	s.criteriaRoutes(a)
	s.editRoutes(a)
	s.preferenceRoutes(a)
	api.HandleUpsert(a, api.Route{
		ID: "set_score", Pattern: "PUT /api/traces/{trace}/scores", Needs: domain.ToScore,
		Summary: "Set the caller's score of one name",
	}, func(ctx context.Context, caller domain.Caller, in *onTrace[domain.Judgement]) (domain.Score, bool, error) {
		return s.SetScore(ctx, caller, in.Trace, in.Body)
	})

	api.HandleBulk(a, api.Route{
		ID: "set_scores", Pattern: "PUT /api/scores", Needs: domain.ToScore,
		Summary: "Set up to 1,000 scores: all, or none",
	}, api.WithBody(s.SetScores))

	type oneScore struct {
		api.InTrace
		Score string `path:"score"`
	}
	api.Handle(a, api.Route{
		ID: "delete_score", Pattern: "DELETE /api/traces/{trace}/scores/{score}", Needs: domain.ToScore,
		Summary: "Delete a score; another author's needs traces:write",
	}, func(ctx context.Context, caller domain.Caller, in *oneScore) (domain.Deleted, error) {
		return s.DeleteScore(ctx, caller, in.Trace, in.Score)
	})
	api.Handle(a, api.Route{
		ID: "list_scores", Pattern: "GET /api/scores", Needs: domain.ToReadTraces,
		Summary: "List scores by id; without trace, needs traces:read",
	}, func(ctx context.Context, caller domain.Caller, query *domain.ScoreQuery) (domain.ScorePage, error) {
		if err := caller.Scopes.Require(domain.ToAudit); err != nil && query.Trace == "" {
			return domain.ScorePage{}, err
		}
		return s.Scores(ctx, caller, *query)
	})
	api.Handle(a, api.Route{
		ID: "list_score_changes", Pattern: "GET /api/scores/changes", Needs: domain.ToAudit,
		Summary: "List changes to scores, oldest first",
	}, api.WithQuery(s.Changes))
	api.Handle(a, api.Route{
		ID: "list_score_names", Pattern: "GET /api/scores/names", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "List the criteria and the names used lately",
	}, api.WithQuery(s.ScoreNames))

	type viewOfTrace struct {
		api.InTrace
		domain.Viewpoint
	}
	api.Handle(a, api.Route{
		ID: "get_annotations", Pattern: "GET /api/traces/{trace}/annotations", Needs: domain.ToReadTraces.OrAnnotator(),
		Summary: "Get a trace's scores, corrections and rulings",
	}, func(ctx context.Context, caller domain.Caller, in *viewOfTrace) (domain.Annotations, error) {
		return s.Annotations(ctx, caller, in.Trace, in.Viewpoint)
	})

	api.HandleUpsert(a, api.Route{
		ID: "set_correction", Pattern: "PUT /api/traces/{trace}/corrections", Needs: domain.ToScore.OrAnnotator(),
		Summary: "Set the answer that the caller expected",
	}, func(ctx context.Context, caller domain.Caller, in *onTrace[domain.NewCorrection]) (domain.Correction, bool, error) {
		return s.SetCorrection(ctx, caller, in.Trace, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "delete_correction", Pattern: "DELETE /api/traces/{trace}/corrections", Needs: domain.ToScore.OrAnnotator(),
		Summary: "Delete the caller's correction",
	}, func(ctx context.Context, caller domain.Caller, in *InTarget) (domain.Deleted, error) {
		return s.DeleteCorrection(ctx, caller, in.Trace, in.SpanID)
	})

	api.HandleUpsert(a, api.Route{
		ID: "set_ruling", Pattern: "PUT /api/traces/{trace}/rulings", Needs: domain.ToAdminister,
		Summary: "Give the final word on one name; no score changes",
	}, func(ctx context.Context, caller domain.Caller, in *onTrace[domain.Judgement]) (domain.Ruling, bool, error) {
		return s.SetRuling(ctx, caller, in.Trace, in.Body)
	})

	type oneRuling struct {
		InTarget
		SessionID string `query:"session_id" doc:"The trace's session, for the ruling on all of it."`
		Name      string `query:"name" doc:"A score name."`
	}
	api.Handle(a, api.Route{
		ID: "delete_ruling", Pattern: "DELETE /api/traces/{trace}/rulings", Needs: domain.ToAdminister,
		Summary: "Withdraw a ruling",
	}, func(ctx context.Context, caller domain.Caller, in *oneRuling) (domain.Deleted, error) {
		part, err := domain.ParsePart(in.SpanID, in.SessionID)
		if err != nil {
			return domain.Deleted{}, err
		}
		return s.DeleteRuling(ctx, caller, in.Trace, part, in.Name)
	})
}
