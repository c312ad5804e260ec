package client

import (
	"context"
	"net/http"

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
	return c.ScoreNamesFrom(ctx, domain.Viewpoint{})
}

// ScoreNamesFrom is ScoreNames, as seen from a viewpoint.
func (c *Client) ScoreNamesFrom(ctx context.Context, viewpoint domain.Viewpoint) (domain.ScoreNames, error) {
	return get[domain.ScoreNames](ctx, c, at("scores", "names"), viewpoint)
}

// AllScoreNames is ScoreNames, with those that haven't been used lately.
func (c *Client) AllScoreNames(ctx context.Context) (domain.ScoreNames, error) {
	return get[domain.ScoreNames](ctx, c, at("scores", "names"), domain.ScoreNameQuery{All: true})
}

// ScoreNamesWith is ScoreNames, with one that may not have been used lately.
func (c *Client) ScoreNamesWith(ctx context.Context, name string) (domain.ScoreNames, error) {
	return get[domain.ScoreNames](ctx, c, at("scores", "names"), domain.ScoreNameQuery{With: name})
}

// Annotations gets a trace's scores, corrections and rulings.
func (c *Client) Annotations(ctx context.Context, trace string) (domain.Annotations, error) {
	return c.AnnotationsFrom(ctx, trace, domain.Viewpoint{})
}

// AnnotationsFrom is Annotations, as seen from a viewpoint.
func (c *Client) AnnotationsFrom(
	ctx context.Context,
	trace string,
	viewpoint domain.Viewpoint,
) (domain.Annotations, error) {
	return get[domain.Annotations](ctx, c, at("traces", trace, "annotations"), viewpoint)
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

// EditScore changes part of the caller's score, or deletes it.
func (c *Client) EditScore(ctx context.Context, trace string, edit domain.Edit) (domain.EditedScore, error) {
	return call[domain.EditedScore](ctx, c, http.MethodPatch, at("traces", trace, "scores"), nil, edit)
}

// EditRuling changes part of a ruling, or withdraws it.
func (c *Client) EditRuling(ctx context.Context, trace string, edit domain.Edit) (domain.EditedRuling, error) {
	return call[domain.EditedRuling](ctx, c, http.MethodPatch, at("traces", trace, "rulings"), nil, edit)
}

// EditCorrection changes or deletes the caller's correction.
func (c *Client) EditCorrection(
	ctx context.Context,
	trace string,
	edit domain.CorrectionEdit,
) (domain.EditedCorrection, error) {
	return call[domain.EditedCorrection](ctx, c, http.MethodPatch, at("traces", trace, "corrections"), nil, edit)
}
