package access

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
)

// limited is keyless, with each call counted against the address that it came from.
func limited[Body, Out any](
	g *Guard,
	by *attempts,
	serve func(context.Context, Body) (Out, error),
) api.Serve[api.InBody[Body], Out] {
	return keyless(func(ctx context.Context, body Body) (result Out, _ error) {
		if err := g.limit(ctx, by); err != nil {
			return result, err
		}
		return serve(ctx, body)
	})
}

func (g *Guard) loginRoutes(a *api.API) {
	s := g.Service
	api.HandleCreate(a, api.Route{
		ID: "start_login", Pattern: "POST /api/logins", Needs: api.Keyless,
		Summary: "Start div login",
	}, limited(g, &g.keyless, s.StartLogin))
	api.Handle(a, api.Route{
		ID: "get_login", Pattern: "GET /api/logins/{id}", Needs: domain.ToWrite,
		Summary: "Look up a login by its code; for a person who also has traces:read",
	}, api.ByID(s.Login))
	api.Handle(a, api.Route{
		ID: "approve_login", Pattern: "POST /api/logins/{id}/approve", Needs: domain.ToWrite,
		Summary: "Approve a login by its code; for a person who also has traces:read",
	}, api.ByID(s.ApproveLogin))
	api.Handle(a, api.Route{
		ID: "cancel_login", Pattern: "DELETE /api/logins/{id}", Needs: domain.ToWrite,
		Summary: "Cancel a login by its code; for a person who also has traces:read",
	}, api.ByID(s.CancelLogin))
	api.Handle(a, api.Route{
		ID: "collect_login", Pattern: "POST /api/logins/collect", Needs: api.Keyless,
		Summary: "Collect a login's key, once it is approved",
	}, byToken(s.CollectLogin))
}

func (g *Guard) signInRoutes(a *api.API) {
	s := g.Service
	api.Handle(a, api.Route{
		ID: "get_sign_in_options", Pattern: "GET /api/signin", Needs: api.Keyless,
		Summary: "Say how people can sign in",
	}, api.NoInput(s.SignInOptions))
	api.HandleCreate(a, api.Route{
		ID: "sign_in_with_key", Pattern: "POST /api/signin/key", Needs: api.AnyKey,
		Summary: "Start a browser session for this key's author",
	}, api.WithOptionalBody(s.SignInWithKey))
	api.HandleCreate(a, api.Route{
		ID: "sign_in_with_password", Pattern: "POST /api/signin/password", Needs: api.Keyless,
		Summary: "Start a browser session with an email and a password",
	}, keyless(func(ctx context.Context, request domain.PasswordSignIn) (domain.SignedIn, error) {
		return tryPassword(ctx, g, request.Email, func() (domain.SignedIn, error) {
			return s.SignInWithPassword(ctx, request)
		})
	}))
	api.Handle(a, api.Route{
		ID: "get_link", Pattern: "POST /api/signin/link/lookup", Needs: api.Keyless,
		Summary: "Say whose a link is, without using it",
	}, byToken(s.Link))
	api.HandleCreate(a, api.Route{
		ID: "sign_in_with_link", Pattern: "POST /api/signin/link", Needs: api.Keyless,
		Summary: "Use a link: set a new password, and start a browser session",
	}, limited(g, &g.signIns, s.SignInWithLink))
	api.Handle(a, api.Route{
		ID: "start_provider", Pattern: "POST /api/signin/provider/start", Needs: api.Keyless,
		Summary: "Begin a sign-in through OpenID Connect",
	}, limited(g, &g.signIns, s.StartProvider))
	api.HandleCreate(a, api.Route{
		ID: "sign_in_with_provider", Pattern: "POST /api/signin/provider", Needs: api.Keyless,
		Summary: "Finish a sign-in through OpenID Connect, and start a browser session",
	}, limited(g, &g.signIns, s.SignInWithProvider))
}

// accountRoutes are about the caller alone, so they need no role.
func (g *Guard) accountRoutes(a *api.API) {
	s := g.Service
	api.Handle(a, api.Route{
		ID: "get_me", Pattern: "GET /api/me", Needs: api.AnyKey,
		Summary: "Who this key is",
	}, api.NoInput(func(_ context.Context, caller domain.Caller) (domain.Caller, error) { return caller, nil }))
	api.Handle(a, api.Route{
		ID: "get_account", Pattern: "GET /api/me/account", Needs: api.AnyKey,
		Summary: "Say how the caller signs in, and list their browser sessions",
	}, api.NoInput(s.Account))
	api.Handle(a, api.Route{
		ID: "set_password", Pattern: "PUT /api/me/password", Needs: api.AnyKey,
		Summary: "Add or change the caller's password",
	}, api.WithBody(func(ctx context.Context, caller domain.Caller, to domain.PasswordChange) (domain.Account, error) {
		return tryPassword(ctx, g, caller.Author.ID, func() (domain.Account, error) {
			return s.SetPassword(ctx, caller, to)
		})
	}))
	api.Handle(a, api.Route{
		ID: "connect_provider", Pattern: "PUT /api/me/provider", Needs: api.AnyKey,
		Summary: "Finish a trip to the OpenID Connect provider, and make that identity the caller's",
	}, api.WithBody(s.ConnectProvider))
	api.Handle(a, api.Route{
		ID: "end_sign_in", Pattern: "DELETE /api/me/sign-ins/{id}", Needs: api.AnyKey,
		Summary: "End one of the caller's browser sessions",
	}, api.ByID(s.EndSignIn))
	api.Handle(a, api.Route{
		ID: "logout", Pattern: "POST /api/me/logout", Needs: api.AnyKey,
		Summary: "End this key, if it is a browser session's or came from div login",
	}, api.NoInput(s.Logout))
}
