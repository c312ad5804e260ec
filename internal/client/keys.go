package client

import (
	"context"

	"divergent/internal/domain"
)

// Me says who the key is.
func (c *Client) Me(ctx context.Context) (domain.Caller, error) {
	return get[domain.Caller](ctx, c, at("me"), nil)
}

// Authors lists everyone who can score, or has.
func (c *Client) Authors(ctx context.Context) (domain.Authors, error) {
	return get[domain.Authors](ctx, c, at("authors"), nil)
}

// Keys lists the active keys.
func (c *Client) Keys(ctx context.Context) (domain.Keys, error) {
	return get[domain.Keys](ctx, c, at("keys"), nil)
}

// CreateKey makes a key.
func (c *Client) CreateKey(ctx context.Context, key domain.NewKey) (domain.Key, error) {
	return post[domain.Key](ctx, c, at("keys"), key)
}

// RotateKey gives a key a new secret.
func (c *Client) RotateKey(ctx context.Context, id string) (domain.Key, error) {
	return post[domain.Key](ctx, c, at("keys", id, "rotate"), nil)
}

// RevokeKey revokes a key.
func (c *Client) RevokeKey(ctx context.Context, id string) (domain.Deleted, error) {
	return remove(ctx, c, at("keys", id), nil)
}

// Offboarding lists what revoking an author would end.
func (c *Client) Offboarding(ctx context.Context, id string) (domain.Offboarding, error) {
	return get[domain.Offboarding](ctx, c, at("keys", id, "offboarding"), nil)
}

// Candidates lists the people who could be given a role in this project.
func (c *Client) Candidates(ctx context.Context) (domain.Keys, error) {
	return get[domain.Keys](ctx, c, at("keys", "candidates"), nil)
}

// SetRole gives an author a role in this project.
func (c *Client) SetRole(ctx context.Context, id string, role domain.RoleChange) (domain.Key, error) {
	return put[domain.Key](ctx, c, at("keys", id, "role"), role)
}

// RemoveRole takes an author out of this project alone.
func (c *Client) RemoveRole(ctx context.Context, id string) (domain.Deleted, error) {
	return remove(ctx, c, at("keys", id, "role"), nil)
}

// CreateLink makes a link with which a person can choose a new password.
func (c *Client) CreateLink(ctx context.Context, id string) (domain.Link, error) {
	return post[domain.Link](ctx, c, at("keys", id, "reset"), nil)
}
