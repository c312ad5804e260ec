package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

var linked = domain.ContentQuery{Media: domain.MediaLinked}

// LinkedSpan is Span, with ids in place of the bytes of its images, recordings and files.
func (c *Client) LinkedSpan(ctx context.Context, trace, span string) (domain.Span, error) {
	return get[domain.Span](ctx, c, at("traces", trace, "spans", span), linked)
}

// LinkedConversation is Conversation, with ids in place of the bytes of its images, recordings and files.
func (c *Client) LinkedConversation(ctx context.Context, trace string) (domain.Conversation, error) {
	return get[domain.Conversation](ctx, c, at("traces", trace, "conversation"), linked)
}

// Media starts fetching the bytes that an id stands for. The caller closes the body.
func (c *Client) Media(ctx context.Context, trace, span, id string) (*http.Response, error) {
	return c.open(ctx, http.MethodGet, at("traces", trace, "spans", span, "media", id), nil, nil)
}
