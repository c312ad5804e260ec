package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// Sessions lists one page of sessions.
func (c *Client) Sessions(ctx context.Context, query domain.SessionQuery) (domain.SessionPage, error) {
	return get[domain.SessionPage](ctx, c, at("sessions"), query)
}

// Turns reads a stretch of a session.
func (c *Client) Turns(ctx context.Context, query domain.TurnQuery) (domain.TurnPage, error) {
	return get[domain.TurnPage](ctx, c, at("sessions", "turns"), query)
}

// SessionScores gets a session with its own scores and rulings.
func (c *Client) SessionScores(ctx context.Context, view domain.SessionView) (domain.JudgedSession, error) {
	return get[domain.JudgedSession](ctx, c, at("sessions", "scores"), view)
}

// SetSessionScore sets the caller's score of one name on a whole session.
func (c *Client) SetSessionScore(ctx context.Context, score domain.SessionJudgement) (domain.Score, error) {
	return call[domain.Score](ctx, c, http.MethodPut, at("sessions", "scores"), nil, score)
}
