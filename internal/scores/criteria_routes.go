package scores

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
)

// InName is the {name} in a path.
type InName struct {
	Name string `path:"name" doc:"A score name."`
}

func (s Service) criteriaRoutes(a *api.API) {
	see, admin := domain.ToSeeQueues, domain.ToAdminister
	api.Handle(a, api.Route{
		ID: "list_criteria", Pattern: "GET /api/criteria", Needs: see.OrAnnotator(),
		Summary: "List the criteria",
	}, api.NoInput(s.Criteria))

	type criterion struct {
		InName
		Body domain.CriterionRule
	}
	api.HandleUpsert(a, api.Route{
		ID: "set_criterion", Pattern: "PUT /api/criteria/{name}", Needs: admin,
		Summary: "Say which values a score name takes",
	}, func(ctx context.Context, caller domain.Caller, in *criterion) (domain.Criterion, bool, error) {
		criterion := domain.Criterion{Name: in.Name, CriterionRule: in.Body.WithDefaults()}
		created, err := s.SetCriterion(ctx, caller, criterion)
		return criterion, created, err
	})
	api.Handle(a, api.Route{
		ID: "delete_criterion", Pattern: "DELETE /api/criteria/{name}", Needs: admin,
		Summary: "Let a name take any value again",
	}, func(ctx context.Context, caller domain.Caller, in *InName) (domain.Deleted, error) {
		return s.DeleteCriterion(ctx, caller, in.Name)
	})
}
