package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// Views lists the project's saved views.
func (c *Client) Views(ctx context.Context) (domain.Views, error) {
	return get[domain.Views](ctx, c, at("views"), nil)
}

// CreateView saves a filter and a sort under a name.
func (c *Client) CreateView(ctx context.Context, settings domain.ViewSettings) (domain.View, error) {
	return post[domain.View](ctx, c, at("views"), settings)
}

// UpdateView changes a view, given its id or name.
func (c *Client) UpdateView(ctx context.Context, view string, change domain.ViewChange) (domain.View, error) {
	return call[domain.View](ctx, c, http.MethodPatch, at("views", view), nil, change)
}

// DeleteView deletes a view, given its id or name.
func (c *Client) DeleteView(ctx context.Context, view string) (domain.Deleted, error) {
	return remove(ctx, c, at("views", view), nil)
}
