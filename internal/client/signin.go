package client

import (
	"context"

	"divergent/internal/domain"
)

// SignInOptions says how people can sign in.
func (c *Client) SignInOptions(ctx context.Context) (domain.SignInOptions, error) {
	return get[domain.SignInOptions](ctx, c, at("signin"), nil)
}

// SignInWithKey starts a browser session for the key's author.
func (c *Client) SignInWithKey(ctx context.Context, device domain.Device) (domain.SignedIn, error) {
	return post[domain.SignedIn](ctx, c, at("signin", "key"), device)
}

// SignInWithPassword starts a browser session.
func (c *Client) SignInWithPassword(ctx context.Context, request domain.PasswordSignIn) (domain.SignedIn, error) {
	return post[domain.SignedIn](ctx, c, at("signin", "password"), request)
}

// Link says whose a link is, without using it.
func (c *Client) Link(ctx context.Context, token string) (domain.Link, error) {
	return post[domain.Link](ctx, c, at("signin", "link", "lookup"), domain.Token{Token: token})
}

// SignInWithLink uses a link, and starts a browser session.
func (c *Client) SignInWithLink(ctx context.Context, request domain.LinkSignIn) (domain.SignedIn, error) {
	return post[domain.SignedIn](ctx, c, at("signin", "link"), request)
}

// StartProvider begins a sign-in through OpenID Connect.
func (c *Client) StartProvider(ctx context.Context, start domain.ProviderStart) (domain.ProviderTrip, error) {
	return post[domain.ProviderTrip](ctx, c, at("signin", "provider", "start"), start)
}

// SignInWithProvider finishes it, and starts a browser session.
func (c *Client) SignInWithProvider(ctx context.Context, back domain.ProviderSignIn) (domain.ProviderSignedIn, error) {
	return post[domain.ProviderSignedIn](ctx, c, at("signin", "provider"), back)
}

// ConnectProvider finishes it, and makes that identity the caller's.
func (c *Client) ConnectProvider(ctx context.Context, back domain.ProviderReturn) (domain.Account, error) {
	return put[domain.Account](ctx, c, at("me", "provider"), back)
}

// Account says how the caller signs in, and lists their browser sessions.
func (c *Client) Account(ctx context.Context) (domain.Account, error) {
	return get[domain.Account](ctx, c, at("me", "account"), nil)
}

// SetPassword adds or changes the caller's password.
func (c *Client) SetPassword(ctx context.Context, change domain.PasswordChange) (domain.Account, error) {
	return put[domain.Account](ctx, c, at("me", "password"), change)
}

// EndSignIn ends one of the caller's browser sessions.
func (c *Client) EndSignIn(ctx context.Context, id string) (domain.Deleted, error) {
	return remove(ctx, c, at("me", "sign-ins", id), nil)
}
