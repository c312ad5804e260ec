package scores

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
)

func (s Service) preferenceRoutes(a *api.API) {
	type newPreference struct{ Body domain.NewPreference }
	api.HandleUpsert(a, api.Route{
		ID: "set_preference", Pattern: "PUT /api/preferences", Needs: domain.ToScore,
		Summary: "Set the caller's choice between two traces, given either way round",
	}, func(ctx context.Context, caller domain.Caller, in *newPreference) (domain.Preference, bool, error) {
		return s.SetPreference(ctx, caller, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "list_preferences", Pattern: "GET /api/preferences", Needs: domain.ToReadTraces,
		Summary: "List preferences by id, each pair the way round that it was first given",
	}, api.WithQuery(s.Preferences))

	type onePreference struct {
		Preference string `path:"preference"`
	}
	api.Handle(a, api.Route{
		ID: "delete_preference", Pattern: "DELETE /api/preferences/{preference}", Needs: domain.ToScore,
		Summary: "Delete a preference; another author's needs traces:write",
	}, func(ctx context.Context, caller domain.Caller, in *onePreference) (domain.Deleted, error) {
		return s.DeletePreference(ctx, caller, in.Preference)
	})

	const rulings = "/api/pairs/{trace}/{other}/rulings"
	api.HandleUpsert(a, api.Route{
		ID: "set_pair_ruling", Pattern: "PUT " + rulings, Needs: domain.ToAdminister,
		Summary: "Give the final word on a pair: a for the first trace, b for the other, or tie",
	}, s.setPairRuling)
	api.Handle(a, api.Route{
		ID: "edit_pair_ruling", Pattern: "PATCH " + rulings, Needs: domain.ToAdminister,
		Summary: "Change part of a ruling on a pair, if it is still as the caller saw it",
	}, s.editPairRuling)
	api.Handle(a, api.Route{
		ID: "delete_pair_ruling", Pattern: "DELETE " + rulings, Needs: domain.ToAdminister,
		Summary: "Withdraw a ruling on a pair",
	}, s.deletePairRuling)
}
