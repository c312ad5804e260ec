package client

import (
	"context"

	"divergent/internal/domain"
)

// Compare says whether one set of traces scores better than another.
func (c *Client) Compare(ctx context.Context, query domain.CompareQuery) (domain.Difference, error) {
	return get[domain.Difference](ctx, c, at("audit", "compare"), query)
}

// CompareChoices lists what the traces with a score can be told apart by.
func (c *Client) CompareChoices(ctx context.Context, scope domain.AuditScope) (domain.CompareChoices, error) {
	return get[domain.CompareChoices](ctx, c, at("audit", "compare", "choices"), scope)
}

// Estimate gets a judge's mean, corrected by people's labels.
func (c *Client) Estimate(ctx context.Context, query domain.EstimateQuery) (domain.Estimate, error) {
	return get[domain.Estimate](ctx, c, at("audit", "estimate"), query)
}
