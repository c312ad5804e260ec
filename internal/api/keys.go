package api

import (
	"context"
	"math/rand/v2"
	"time"

	"divergent/internal/domain"
	"divergent/internal/sample"
)

func (a *API) keyRoutes() {
	handle(a, Route{"get_me", "GET /api/me", nil, "Who this key is"},
		noInput(func(_ context.Context, caller domain.Caller) (domain.Caller, error) { return caller, nil }))
	handle(a, Route{"list_authors", "GET /api/authors", domain.ToSeeQueues, "List everyone who can score, or has"}, noInput(a.store.Authors))
	handle(a, Route{"list_keys", "GET /api/keys", domain.ToAdminister, "List the active keys"}, noInput(a.store.Keys))
	handleCreate(a, Route{"create_key", "POST /api/keys", domain.ToAdminister, "Make a key"},
		func(ctx context.Context, caller domain.Caller, in *inBody[domain.NewKey]) (domain.Key, error) {
			return a.store.CreateKey(ctx, caller, in.Body)
		})
	handle(a, Route{"rotate_key", "POST /api/keys/{id}/rotate", domain.ToAdminister, "Give a key a new secret"}, byID(a.store.RotateKey))
	handle(a, Route{"revoke_key", "DELETE /api/keys/{id}", domain.ToAdminister, "Revoke a key; its scores stay"}, byID(a.store.RevokeKey))

	handle(a, Route{"get_sample", "GET /api/sample", domain.ToReadTraces, "Count the generated sample traces"}, noInput(a.store.SampleStatus))
	handle(a, Route{"load_sample", "POST /api/sample", domain.ToAdminister, "Load generated sample data"},
		noInput(func(ctx context.Context, caller domain.Caller) (domain.SampleStatus, error) {
			return a.store.LoadSample(ctx, caller, sample.Generate(time.Now(), rand.Uint64()))
		}))
	handle(a, Route{"remove_sample", "DELETE /api/sample", domain.ToAdminister, "Remove the sample data"}, noInput(a.store.RemoveSample))
}
