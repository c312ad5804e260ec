package access

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
)

// Routes adds the feature's calls to the API.
func (g *Guard) Routes(a *api.API) {
	g.Service.projectRoutes(a)
	g.Service.keyRoutes(a)
	g.Service.inviteRoutes(a)
	g.loginRoutes(a)
	g.signInRoutes(a)
	g.accountRoutes(a)
}

func (s Service) projectRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_projects", Pattern: "GET /api/projects", Needs: api.AnyKey,
		Summary: "List the projects that the caller can reach",
	}, api.NoInput(s.Projects))
	api.HandleCreate(a, api.Route{
		ID: "create_project", Pattern: "POST /api/projects", Needs: domain.ToAdminister,
		Summary: "Make a project; only an owner can",
	}, api.WithBody(s.CreateProject))
	api.Handle(a, api.Route{
		ID: "rename_project", Pattern: "PATCH /api/project", Needs: domain.ToAdminister,
		Summary: "Rename the project that the call is in",
	}, api.WithBody(s.RenameProject))
}

func (s Service) keyRoutes(a *api.API) {
	admin := domain.ToAdminister
	api.Handle(a, api.Route{
		ID: "list_authors", Pattern: "GET /api/authors", Needs: domain.ToSeeQueues,
		Summary: "List everyone who can score, or has",
	}, api.NoInput(s.Authors))
	api.Handle(a, api.Route{
		ID: "list_keys", Pattern: "GET /api/keys", Needs: admin,
		Summary: "List the project's people and programs",
	}, api.NoInput(s.Keys))
	api.Handle(a, api.Route{
		ID: "list_candidates", Pattern: "GET /api/keys/candidates", Needs: admin,
		Summary: "List the people who could be given a role in this project",
	}, api.NoInput(s.Candidates))
	api.HandleCreate(a, api.Route{
		ID: "create_key", Pattern: "POST /api/keys", Needs: admin,
		Summary: "Make an author with a key, and a role in this project",
	}, api.WithBody(s.CreateKey))
	api.Handle(a, api.Route{
		ID: "rotate_key", Pattern: "POST /api/keys/{id}/rotate", Needs: admin,
		Summary: "Give an author a new key, and sign them out",
	}, api.ByID(s.RotateKey))
	api.HandleCreate(a, api.Route{
		ID: "create_link", Pattern: "POST /api/keys/{id}/reset", Needs: admin,
		Summary: "Make a link with which a person can choose a new password",
	}, api.ByID(s.CreateLink))

	type newRole struct {
		api.InID
		Body domain.RoleChange
	}
	api.Handle(a, api.Route{
		ID: "set_role", Pattern: "PUT /api/keys/{id}/role", Needs: admin,
		Summary: "Give an author a role in this project",
	}, func(ctx context.Context, caller domain.Caller, in *newRole) (domain.Key, error) {
		return s.SetRole(ctx, caller, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "remove_role", Pattern: "DELETE /api/keys/{id}/role", Needs: admin,
		Summary: "Take an author out of this project alone",
	}, api.ByID(s.RemoveRole))
	api.Handle(a, api.Route{
		ID: "get_offboarding", Pattern: "GET /api/keys/{id}/offboarding", Needs: admin,
		Summary: "List what revoking an author would end",
	}, api.ByID(s.Offboarding))
	api.Handle(a, api.Route{
		ID: "revoke_key", Pattern: "DELETE /api/keys/{id}", Needs: admin,
		Summary: "End an author everywhere; their scores stay",
	}, api.ByID(s.RevokeKey))
}

func (s Service) inviteRoutes(a *api.API) {
	api.Handle(a, api.Route{
		ID: "list_invites", Pattern: "GET /api/invites", Needs: domain.ToAdminister,
		Summary: "List the invitations that can still be used",
	}, api.NoInput(s.Invites))
	api.HandleCreate(a, api.Route{
		ID: "create_invite", Pattern: "POST /api/invites", Needs: domain.ToAdminister,
		Summary: "Invite a person",
	}, api.WithOptionalBody(s.CreateInvite))
	api.Handle(a, api.Route{
		ID: "delete_invite", Pattern: "DELETE /api/invites/{id}", Needs: domain.ToAdminister,
		Summary: "Withdraw an invitation",
	}, api.ByID(s.DeleteInvite))
	api.Handle(a, api.Route{
		ID: "get_invitation", Pattern: "POST /api/invites/lookup", Needs: api.Keyless,
		Summary: "Say what an invitation offers, without using it",
	}, byToken(s.Invitation))
	api.HandleCreate(a, api.Route{
		ID: "accept_invite", Pattern: "POST /api/invites/accept", Needs: api.Keyless,
		Summary: "Accept an invitation as a new person",
	}, keyless(s.AcceptInvite))
	api.Handle(a, api.Route{
		ID: "join", Pattern: "POST /api/invites/join", Needs: api.AnyKey,
		Summary: "Accept an invitation as the person that the caller is",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[domain.Token]) (domain.Joined, error) {
		return s.Join(ctx, caller, in.Body.Token)
	})
}

// keyless adapts a call that takes a body, and no caller.
func keyless[Body, Out any](serve func(context.Context, Body) (Out, error)) api.Serve[api.InBody[Body], Out] {
	return func(ctx context.Context, _ domain.Caller, in *api.InBody[Body]) (Out, error) {
		return serve(ctx, in.Body)
	}
}

// byToken adapts a call whose token is its permission. That goes in the body, since addresses end up in logs.
func byToken[Out any](serve func(context.Context, string) (Out, error)) api.Serve[api.InBody[domain.Token], Out] {
	return keyless(func(ctx context.Context, body domain.Token) (Out, error) { return serve(ctx, body.Token) })
}
