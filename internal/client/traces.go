package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// Traces lists one page of traces.
func (c *Client) Traces(ctx context.Context, query domain.TraceQuery) (domain.TracePage, error) {
	return get[domain.TracePage](ctx, c, at("traces"), query)
}

// Activity counts matching traces over time.
func (c *Client) Activity(ctx context.Context, query domain.ActivityQuery) (domain.Activity, error) {
	return get[domain.Activity](ctx, c, at("activity"), query)
}

// Suggestions lists recent values for each filter.
func (c *Client) Suggestions(ctx context.Context) (domain.Suggestions, error) {
	return get[domain.Suggestions](ctx, c, at("suggestions"), nil)
}

// Trace gets a trace and one page of its spans.
func (c *Client) Trace(ctx context.Context, trace string, query domain.SpanQuery) (domain.TraceDetail, error) {
	return get[domain.TraceDetail](ctx, c, at("traces", trace), query)
}

// Span gets a span with all its content.
func (c *Client) Span(ctx context.Context, trace, span string) (domain.Span, error) {
	return get[domain.Span](ctx, c, at("traces", trace, "spans", span), nil)
}

// Conversation gets a trace's own input and output.
func (c *Client) Conversation(ctx context.Context, trace string) (domain.Conversation, error) {
	return get[domain.Conversation](ctx, c, at("traces", trace, "conversation"), nil)
}

// FindInTrace lists the spans that hold some text.
func (c *Client) FindInTrace(ctx context.Context, trace, text string) (domain.Found, error) {
	return get[domain.Found](ctx, c, at("traces", trace, "find"), domain.Filter{Q: text})
}

// Neighbours gets the traces on either side of one in a filtered list.
func (c *Client) Neighbours(ctx context.Context, trace string, list domain.SortedFilter) (domain.Neighbours, error) {
	return get[domain.Neighbours](ctx, c, at("traces", trace, "neighbours"), list)
}

// DeleteTrace deletes a trace.
func (c *Client) DeleteTrace(ctx context.Context, trace string) (domain.Deleted, error) {
	return remove(ctx, c, at("traces", trace), nil)
}

// SampleStatus counts the sample traces.
func (c *Client) SampleStatus(ctx context.Context) (domain.SampleStatus, error) {
	return get[domain.SampleStatus](ctx, c, at("sample"), nil)
}

// LoadSample loads generated sample data.
func (c *Client) LoadSample(ctx context.Context) (domain.SampleStatus, error) {
	return post[domain.SampleStatus](ctx, c, at("sample"), nil)
}

// RemoveSample removes the sample data.
func (c *Client) RemoveSample(ctx context.Context) (domain.SampleStatus, error) {
	return call[domain.SampleStatus](ctx, c, http.MethodDelete, at("sample"), nil, nil)
}

// WholeTrace gets a trace with all its spans.
func (c *Client) WholeTrace(ctx context.Context, trace string) (domain.TraceDetail, error) {
	query := domain.SpanQuery{Limit: 1000}
	whole, err := c.Trace(ctx, trace, query)
	for err == nil && whole.SpansNext != nil {
		var page domain.TraceDetail
		query.After = *whole.SpansNext
		page, err = c.Trace(ctx, trace, query)
		whole.Spans = append(whole.Spans, page.Spans...)
		whole.SpansNext = page.SpansNext
	}
	return whole, err
}
