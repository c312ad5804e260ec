package api

import (
	"context"
	"math/rand/v2"
	"time"

	"divergent/internal/domain"
	"divergent/internal/sample"
)

func (a *API) sampleRoutes() {
	handle(a, Route{"get_sample", "GET /api/sample", domain.ToReadTraces, "Count the generated sample traces"}, noInput(a.store.SampleStatus))
	handle(a, Route{"load_sample", "POST /api/sample", domain.ToAdminister, "Load generated sample data"},
		noInput(func(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
			return a.store.LoadSample(ctx, caller, sample.Generate(time.Now(), rand.Uint64()))
		}))
	handle(a, Route{"remove_sample", "DELETE /api/sample", domain.ToAdminister, "Remove the sample data"}, noInput(a.store.RemoveSample))
}
