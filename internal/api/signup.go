package api

import (
	"context"

	"divergent/internal/domain"
)

// signupRoutes are the two ways to come by a key without a lead handing it over.
func (a *API) signupRoutes() {
	handleCreate(a, Route{"start_login", "POST /api/logins", keyless, "Start div login"},
		func(ctx context.Context, _ domain.Caller, in *inBody[domain.LoginRequest]) (domain.Login, error) {
			if err := a.guard.Limit(ctx); err != nil {
				return domain.Login{}, err
			}
			login, err := a.store.StartLogin(ctx, in.Body)
			if a.publicURL != "" {
				login.URL = a.publicURL + domain.LoginPath(login.Code)
			}
			return login, err
		})
	handle(a, Route{"get_login", "GET /api/logins/{id}", domain.ToWrite, "Look up a login by its code; also needs traces:read"}, byID(a.store.Login))
	handle(a, Route{"approve_login", "POST /api/logins/{id}/approve", domain.ToWrite, "Approve a login by its code; also needs traces:read"}, byID(a.store.ApproveLogin))
	handle(a, Route{"collect_login", "POST /api/logins/collect", keyless, "Collect a login's key, once it is approved"},
		func(ctx context.Context, _ domain.Caller, in *inBody[domain.Token]) (domain.LoginResult, error) {
			return a.store.CollectLogin(ctx, in.Body.Token)
		})
	handle(a, Route{"logout", "POST /api/me/logout", nil, "End the secret of a key that div login made"}, noInput(a.store.Logout))

	handle(a, Route{"list_invites", "GET /api/invites", domain.ToAdminister, "List the invitations that can still be used"}, noInput(a.store.Invites))
	handleCreate(a, Route{"create_invite", "POST /api/invites", domain.ToAdminister, "Invite a reviewer"},
		func(ctx context.Context, caller domain.Caller, in *inBody[*domain.NewInvite]) (domain.Invite, error) {
			return a.store.CreateInvite(ctx, caller, domain.OrZero(in.Body))
		})
	handle(a, Route{"delete_invite", "DELETE /api/invites/{id}", domain.ToAdminister, "Withdraw an invitation"}, byID(a.store.DeleteInvite))
	handleCreate(a, Route{"accept_invite", "POST /api/invites/accept", keyless, "Trade an invitation for a reviewer's key"},
		func(ctx context.Context, _ domain.Caller, in *inBody[domain.InviteAcceptance]) (domain.Joined, error) {
			return a.store.AcceptInvite(ctx, in.Body)
		})
}
