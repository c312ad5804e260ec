package client

import (
	"context"

	"divergent/internal/domain"
)

// RestoreLabels stores up to domain.MaxLabelsPerCall labels from a file: all, or none.
func (c *Client) RestoreLabels(ctx context.Context, labels []domain.ArchivedLabel) (domain.Restored, error) {
	return put[domain.Restored](ctx, c, at("labels"), domain.ArchivedLabels{Labels: labels})
}
