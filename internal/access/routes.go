// Package access says who may do what: projects, keys, invitations and div login.
package access

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store     *store.Store
	PublicURL string // where people reach the dashboard, if that is known
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API, guard *Guard) {
	s.keyRoutes(a)
	s.signupRoutes(a, guard)
}

func (s Service) keyRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "get_me", Pattern: "GET /api/me",
		Summary: "Who this key is",
	}, api.NoInput(func(_ context.Context, caller domain.Caller) (domain.Caller, error) { return caller, nil }))
	api.Handle(a, api.Route{
		ID: "list_authors", Pattern: "GET /api/authors", Needs: domain.ToSeeQueues,
		Summary: "List everyone who can score, or has",
	}, api.NoInput(s.Authors))
	api.Handle(a, api.Route{
		ID: "list_keys", Pattern: "GET /api/keys", Needs: domain.ToAdminister,
		Summary: "List the active keys",
	}, api.NoInput(s.Keys))
	api.HandleCreate(a, api.Route{
		ID: "create_key", Pattern: "POST /api/keys", Needs: domain.ToAdminister,
		Summary: "Make a key",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[domain.NewKey]) (domain.Key, error) {
		return s.CreateKey(ctx, caller, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "rotate_key", Pattern: "POST /api/keys/{id}/rotate", Needs: domain.ToAdminister,
		Summary: "Give a key a new secret",
	}, api.ByID(s.RotateKey))
	api.Handle(a, api.Route{
		ID: "revoke_key", Pattern: "DELETE /api/keys/{id}", Needs: domain.ToAdminister,
		Summary: "Revoke a key; its scores stay",
	}, api.ByID(s.RevokeKey))
}
