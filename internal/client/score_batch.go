package client

import (
	"context"

	"divergent/internal/domain"
)

// SetScores sets up to domain.MaxScoresPerCall scores: all, or none.
func (c *Client) SetScores(ctx context.Context, scores []domain.NewScore) (domain.ScoreCounts, error) {
	return put[domain.ScoreCounts](ctx, c, at("scores"), domain.NewScores{Scores: scores})
}
