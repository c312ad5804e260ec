package access

import (
	"context"

	"divergent/internal/api"

	"divergent/internal/domain"
)

// signupRoutes are the two ways to come by a key without a lead handing it over.
func (s Service) signupRoutes(a *api.API, guard *Guard) {
	api.HandleCreate(a, api.Route{
		ID: "start_login", Pattern: "POST /api/logins", Needs: api.Keyless,
		Summary: "Start div login",
	}, func(ctx context.Context, _ domain.Caller, in *api.InBody[domain.LoginRequest]) (domain.Login, error) {
		if err := guard.Limit(ctx); err != nil {
			return domain.Login{}, err
		}
		login, err := s.StartLogin(ctx, in.Body)
		if s.PublicURL != "" {
			login.URL = s.PublicURL + domain.LoginPath(login.Code)
		}
		return login, err
	})
	api.Handle(a, api.Route{
		ID: "get_login", Pattern: "GET /api/logins/{id}", Needs: domain.ToWrite,
		Summary: "Look up a login by its code; also needs traces:read",
	}, api.ByID(s.Login))
	api.Handle(a, api.Route{
		ID: "approve_login", Pattern: "POST /api/logins/{id}/approve", Needs: domain.ToWrite,
		Summary: "Approve a login by its code; also needs traces:read",
	}, api.ByID(s.ApproveLogin))
	api.Handle(a, api.Route{
		ID: "collect_login", Pattern: "POST /api/logins/collect", Needs: api.Keyless,
		Summary: "Collect a login's key, once it is approved",
	}, func(ctx context.Context, _ domain.Caller, in *api.InBody[domain.Token]) (domain.LoginResult, error) {
		return s.CollectLogin(ctx, in.Body.Token)
	})
	api.Handle(a, api.Route{
		ID: "logout", Pattern: "POST /api/me/logout",
		Summary: "End the secret of a key that div login made",
	}, api.NoInput(s.Logout))

	api.Handle(a, api.Route{
		ID: "list_invites", Pattern: "GET /api/invites", Needs: domain.ToAdminister,
		Summary: "List the invitations that can still be used",
	}, api.NoInput(s.Invites))
	api.HandleCreate(a, api.Route{
		ID: "create_invite", Pattern: "POST /api/invites", Needs: domain.ToAdminister,
		Summary: "Invite a reviewer",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[*domain.NewInvite]) (domain.Invite, error) {
		return s.CreateInvite(ctx, caller, domain.OrZero(in.Body))
	})
	api.Handle(a, api.Route{
		ID: "delete_invite", Pattern: "DELETE /api/invites/{id}", Needs: domain.ToAdminister,
		Summary: "Withdraw an invitation",
	}, api.ByID(s.DeleteInvite))
	api.HandleCreate(a, api.Route{
		ID: "accept_invite", Pattern: "POST /api/invites/accept", Needs: api.Keyless,
		Summary: "Trade an invitation for a reviewer's key",
	}, func(ctx context.Context, _ domain.Caller, in *api.InBody[domain.InviteAcceptance]) (domain.Joined, error) {
		return s.AcceptInvite(ctx, in.Body)
	})
}
