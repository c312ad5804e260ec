package client

import (
	"context"

	"divergent/internal/domain"
)

// StartLogin starts `div login`.
func (c *Client) StartLogin(ctx context.Context, request domain.LoginRequest) (domain.Login, error) {
	return post[domain.Login](ctx, c, at("logins"), request)
}

// Login looks up a login that waits for approval.
func (c *Client) Login(ctx context.Context, code string) (domain.Login, error) {
	return get[domain.Login](ctx, c, at("logins", code), nil)
}

// ApproveLogin approves a login.
func (c *Client) ApproveLogin(ctx context.Context, code string) (domain.Login, error) {
	return post[domain.Login](ctx, c, at("logins", code, "approve"), nil)
}

// CollectLogin collects a login's key, which is nil until it is approved.
func (c *Client) CollectLogin(ctx context.Context, token string) (domain.LoginResult, error) {
	return post[domain.LoginResult](ctx, c, at("logins", "collect"), domain.Token{Token: token})
}

// Logout ends the secret of a key that `div login` made.
func (c *Client) Logout(ctx context.Context) (domain.Deleted, error) {
	return post[domain.Deleted](ctx, c, at("me", "logout"), nil)
}

// Invites lists the invitations that can still be used.
func (c *Client) Invites(ctx context.Context) (domain.Invites, error) {
	return get[domain.Invites](ctx, c, at("invites"), nil)
}

// CreateInvite invites a reviewer.
func (c *Client) CreateInvite(ctx context.Context, invite domain.NewInvite) (domain.Invite, error) {
	return post[domain.Invite](ctx, c, at("invites"), invite)
}

// DeleteInvite withdraws an invitation.
func (c *Client) DeleteInvite(ctx context.Context, id string) (domain.Deleted, error) {
	return remove(ctx, c, at("invites", id), nil)
}

// AcceptInvite trades an invitation for a key.
func (c *Client) AcceptInvite(ctx context.Context, acceptance domain.InviteAcceptance) (domain.Joined, error) {
	return post[domain.Joined](ctx, c, at("invites", "accept"), acceptance)
}

// Invitation says what an invitation offers, without using it.
func (c *Client) Invitation(ctx context.Context, token string) (domain.Invitation, error) {
	return post[domain.Invitation](ctx, c, at("invites", "lookup"), domain.Token{Token: token})
}

// Join accepts an invitation as the key's author.
func (c *Client) Join(ctx context.Context, token string) (domain.Joined, error) {
	return post[domain.Joined](ctx, c, at("invites", "join"), domain.Token{Token: token})
}

// CancelLogin ends a login that waits for approval.
func (c *Client) CancelLogin(ctx context.Context, code string) (domain.Deleted, error) {
	return remove(ctx, c, at("logins", code), nil)
}
