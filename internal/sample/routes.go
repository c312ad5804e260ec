package sample

import (
	"context"
	"math/rand/v2"
	"time"

	"divergent/internal/api"
	"divergent/internal/store"

	"divergent/internal/domain"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "get_sample", Pattern: "GET /api/sample", Needs: domain.ToReadTraces,
		Summary: "Count the generated sample traces",
	}, api.NoInput(s.SampleStatus))
	api.Handle(a, api.Route{
		ID: "load_sample", Pattern: "POST /api/sample", Needs: domain.ToAdminister,
		Summary: "Load generated sample data",
	}, api.NoInput(func(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
		return s.LoadSample(ctx, caller, Generate(time.Now(), rand.Uint64()))
	}))
	api.Handle(a, api.Route{
		ID: "remove_sample", Pattern: "DELETE /api/sample", Needs: domain.ToAdminister,
		Summary: "Remove the sample data",
	}, api.NoInput(s.RemoveSample))
}
