package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// CreateSnapshot freezes the traces that a filter keeps.
func (c *Client) CreateSnapshot(ctx context.Context, request domain.NewSnapshot) (domain.Snapshot, error) {
	return post[domain.Snapshot](ctx, c, at("snapshots"), request)
}

// Snapshots lists the snapshots, newest first.
func (c *Client) Snapshots(ctx context.Context) (domain.Snapshots, error) {
	return get[domain.Snapshots](ctx, c, at("snapshots"), nil)
}

// Snapshot gets a snapshot.
func (c *Client) Snapshot(ctx context.Context, id string) (domain.Snapshot, error) {
	return get[domain.Snapshot](ctx, c, at("snapshots", id), nil)
}

// DeleteSnapshot deletes a snapshot.
func (c *Client) DeleteSnapshot(ctx context.Context, id string) (domain.Deleted, error) {
	return remove(ctx, c, at("snapshots", id), nil)
}

// ExportSnapshot starts reading a snapshot's lines. Reading its body fails, and doesn't just end, if it is cut off.
func (c *Client) ExportSnapshot(ctx context.Context, id string) (*http.Response, error) {
	return c.open(ctx, http.MethodGet, at("snapshots", id, "export"), nil, nil)
}
