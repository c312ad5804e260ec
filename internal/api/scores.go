package api

import (
	"context"

	"divergent/internal/domain"
)

type onTrace[T any] struct {
	InTrace
	Body T
}

// InTarget is a trace, or one of its spans.
type InTarget struct {
	InTrace
	SpanID string `query:"span_id" doc:"16 hex characters."`
}

func (a *API) scoreRoutes() {
	handleUpsert(a, Route{"set_score", "PUT /api/traces/{trace}/scores", domain.ToScore, "Set the caller's score of one name"},
		func(ctx context.Context, caller domain.Caller, in *onTrace[domain.Judgement]) (domain.Score, bool, error) {
			return a.store.SetScore(ctx, caller, in.Trace, in.Body)
		})

	type oneScore struct {
		InTrace
		Score string `path:"score"`
	}
	handle(a, Route{"delete_score", "DELETE /api/traces/{trace}/scores/{score}", domain.ToScore, "Delete a score; another author's needs traces:write"},
		func(ctx context.Context, caller domain.Caller, in *oneScore) (domain.Deleted, error) {
			return a.store.DeleteScore(ctx, caller, in.Trace, in.Score)
		})
	handle(a, Route{"list_scores", "GET /api/scores", domain.ToReadTraces, "List scores by id; without trace, needs traces:read"},
		func(ctx context.Context, caller domain.Caller, query *domain.ScoreQuery) (domain.ScorePage, error) {
			if err := caller.Scopes.Require(domain.ToAudit); err != nil && query.Trace == "" {
				return domain.ScorePage{}, err
			}
			return a.store.Scores(ctx, caller, *query)
		})
	handle(a, Route{"list_score_changes", "GET /api/scores/changes", domain.ToAudit, "List changes to scores, oldest first"}, withQuery(a.store.Changes))
	handle(a, Route{"list_score_names", "GET /api/scores/names", domain.ToReadTraces, "List the criteria and the names used lately"}, noInput(a.store.ScoreNames))
	handle(a, Route{"get_annotations", "GET /api/traces/{trace}/annotations", domain.ToReadTraces, "Get a trace's scores, corrections and rulings"}, byTrace(a.store.Annotations))

	handleUpsert(a, Route{"set_correction", "PUT /api/traces/{trace}/corrections", domain.ToScore, "Set the answer that the caller expected"},
		func(ctx context.Context, caller domain.Caller, in *onTrace[domain.NewCorrection]) (domain.Correction, bool, error) {
			return a.store.SetCorrection(ctx, caller, in.Trace, in.Body)
		})
	handle(a, Route{"delete_correction", "DELETE /api/traces/{trace}/corrections", domain.ToScore, "Delete the caller's correction"},
		func(ctx context.Context, caller domain.Caller, in *InTarget) (domain.Deleted, error) {
			return a.store.DeleteCorrection(ctx, caller, in.Trace, in.SpanID)
		})

	handleUpsert(a, Route{"set_ruling", "PUT /api/traces/{trace}/rulings", domain.ToAdminister, "Give the final word on one name; no score changes"},
		func(ctx context.Context, caller domain.Caller, in *onTrace[domain.Judgement]) (domain.Ruling, bool, error) {
			return a.store.SetRuling(ctx, caller, in.Trace, in.Body)
		})

	type oneRuling struct {
		InTarget
		Name string `query:"name" doc:"A score name."`
	}
	handle(a, Route{"delete_ruling", "DELETE /api/traces/{trace}/rulings", domain.ToAdminister, "Withdraw a ruling"},
		func(ctx context.Context, caller domain.Caller, in *oneRuling) (domain.Deleted, error) {
			return a.store.DeleteRuling(ctx, caller, in.Trace, in.SpanID, in.Name)
		})
}
