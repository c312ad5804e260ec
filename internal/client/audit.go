package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// History lists one page of the history.
func (c *Client) History(ctx context.Context, query domain.HistoryQuery) (domain.HistoryPage, error) {
	return get[domain.HistoryPage](ctx, c, at("audit", "history"), query)
}

// NameUsages counts the scores of each name.
func (c *Client) NameUsages(ctx context.Context) (domain.NameUsages, error) {
	return get[domain.NameUsages](ctx, c, at("audit", "names"), nil)
}

// Overview gets one name's distribution and trend.
func (c *Client) Overview(ctx context.Context, query domain.AuditQuery) (domain.Overview, error) {
	return get[domain.Overview](ctx, c, at("audit", "overview"), query)
}

// Agreement gets how far people and judges agree.
func (c *Client) Agreement(ctx context.Context, query domain.AuditQuery) (domain.Agreement, error) {
	return get[domain.Agreement](ctx, c, at("audit", "agreement"), query)
}

// Figures gets the overview and the agreement together.
func (c *Client) Figures(ctx context.Context, query domain.AuditQuery) (domain.Figures, error) {
	return get[domain.Figures](ctx, c, at("audit", "figures"), query)
}

// Disputes lists one page of disputes.
func (c *Client) Disputes(ctx context.Context, query domain.DisputeQuery) (domain.DisputePage, error) {
	return get[domain.DisputePage](ctx, c, at("audit", "disputes"), query)
}

// Reviewers describes each person's work.
func (c *Client) Reviewers(ctx context.Context, query domain.AuditQuery) (domain.ReviewerReport, error) {
	return get[domain.ReviewerReport](ctx, c, at("audit", "reviewers"), query)
}

// Export starts an export. Reading its body fails, and doesn't just end, if it is cut off.
func (c *Client) Export(ctx context.Context, query domain.ExportQuery) (*http.Response, error) {
	return c.open(ctx, http.MethodGet, at("export"), query, nil)
}

// CountedItems lists one page of the items behind one of the audit's counts.
func (c *Client) CountedItems(ctx context.Context, query domain.CountedQuery) (domain.CountedPage, error) {
	return get[domain.CountedPage](ctx, c, at("audit", "items"), query)
}

// TwoJudges compares two judges on the same items.
func (c *Client) TwoJudges(ctx context.Context, query domain.TwoJudgesQuery) (domain.TwoJudges, error) {
	return get[domain.TwoJudges](ctx, c, at("audit", "judges"), query)
}

// Home gets the last period's figures beside the one's before.
func (c *Client) Home(ctx context.Context, query domain.HomeQuery) (domain.Home, error) {
	return get[domain.Home](ctx, c, at("audit", "home"), query)
}
