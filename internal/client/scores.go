package client

import (
	"context"

	"divergent/internal/domain"
)

// SetScore sets the caller's score.
func (c *Client) SetScore(ctx context.Context, trace string, score domain.Judgement) (domain.Score, error) {
	return put[domain.Score](ctx, c, at("traces", trace, "scores"), score)
}

// DeleteScore deletes a score.
func (c *Client) DeleteScore(ctx context.Context, trace, score string) (domain.Deleted, error) {
	return remove(ctx, c, at("traces", trace, "scores", score), nil)
}

// Scores lists one page of scores.
func (c *Client) Scores(ctx context.Context, query domain.ScoreQuery) (domain.ScorePage, error) {
	return get[domain.ScorePage](ctx, c, at("scores"), query)
}

// Changes lists one page of the feed.
func (c *Client) Changes(ctx context.Context, query domain.ChangeQuery) (domain.ChangePage, error) {
	return get[domain.ChangePage](ctx, c, at("scores", "changes"), query)
}

// ScoreNames lists the criteria and the names used lately.
func (c *Client) ScoreNames(ctx context.Context) (domain.ScoreNames, error) {
	return get[domain.ScoreNames](ctx, c, at("scores", "names"), nil)
}

// Annotations gets a trace's scores, corrections and rulings.
func (c *Client) Annotations(ctx context.Context, trace string) (domain.Annotations, error) {
	return get[domain.Annotations](ctx, c, at("traces", trace, "annotations"), nil)
}

// SetCorrection sets the answer that the caller expected.
func (c *Client) SetCorrection(
	ctx context.Context,
	trace string,
	correction domain.NewCorrection,
) (domain.Correction, error) {
	return put[domain.Correction](ctx, c, at("traces", trace, "corrections"), correction)
}

// DeleteCorrection deletes the caller's correction.
func (c *Client) DeleteCorrection(ctx context.Context, trace, span string) (domain.Deleted, error) {
	return remove(ctx, c, at("traces", trace, "corrections"), target{SpanID: span})
}

// SetRuling gives the final word on one name.
func (c *Client) SetRuling(ctx context.Context, trace string, ruling domain.Judgement) (domain.Ruling, error) {
	return put[domain.Ruling](ctx, c, at("traces", trace, "rulings"), ruling)
}

// DeleteRuling withdraws a ruling.
func (c *Client) DeleteRuling(ctx context.Context, trace, span, name string) (domain.Deleted, error) {
	return remove(ctx, c, at("traces", trace, "rulings"), target{SpanID: span, Name: name})
}

type target struct {
	SpanID string `query:"span_id"`
	Name   string `query:"name"`
}
