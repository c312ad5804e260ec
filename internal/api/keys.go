package api

import (
	"context"

	"divergent/internal/domain"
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
}
