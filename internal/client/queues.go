package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// Criteria lists the criteria.
func (c *Client) Criteria(ctx context.Context) (domain.Criteria, error) {
	return get[domain.Criteria](ctx, c, at("criteria"), nil)
}

// SetCriterion makes or replaces a criterion.
func (c *Client) SetCriterion(ctx context.Context, name string, rule domain.CriterionRule) (domain.Criterion, error) {
	return put[domain.Criterion](ctx, c, at("criteria", name), rule)
}

// DeleteCriterion deletes a criterion.
func (c *Client) DeleteCriterion(ctx context.Context, name string) (domain.Deleted, error) {
	return remove(ctx, c, at("criteria", name), nil)
}

// Queues lists the queues.
func (c *Client) Queues(ctx context.Context) (domain.Queues, error) {
	return get[domain.Queues](ctx, c, at("queues"), nil)
}

// Queue gets a queue.
func (c *Client) Queue(ctx context.Context, queue string) (domain.Queue, error) {
	return get[domain.Queue](ctx, c, at("queues", queue), nil)
}

// CreateQueue makes a queue.
func (c *Client) CreateQueue(ctx context.Context, settings domain.QueueChange) (domain.Queue, error) {
	return post[domain.Queue](ctx, c, at("queues"), settings)
}

// UpdateQueue changes a queue.
func (c *Client) UpdateQueue(ctx context.Context, queue string, change domain.QueueChange) (domain.Queue, error) {
	return call[domain.Queue](ctx, c, http.MethodPatch, at("queues", queue), nil, change)
}

// DeleteQueue deletes a queue.
func (c *Client) DeleteQueue(ctx context.Context, queue string) (domain.Deleted, error) {
	return remove(ctx, c, at("queues", queue), nil)
}

// AddItems fills a queue.
func (c *Client) AddItems(ctx context.Context, queue string, items domain.NewItems) (domain.Added, error) {
	return post[domain.Added](ctx, c, at("queues", queue, "items"), items)
}

// Items lists one page of a queue's items.
func (c *Client) Items(ctx context.Context, queue string, query domain.ItemQuery) (domain.ItemPage, error) {
	return get[domain.ItemPage](ctx, c, at("queues", queue, "items"), query)
}

// Progress counts a queue's work, person by person.
func (c *Client) Progress(ctx context.Context, queue string) (domain.Progress, error) {
	return get[domain.Progress](ctx, c, at("queues", queue, "progress"), nil)
}

// Release frees the items that one reviewer holds.
func (c *Client) Release(ctx context.Context, queue, author string) (domain.Released, error) {
	return post[domain.Released](ctx, c, at("queues", queue, "release"), domain.Release{Author: author})
}

// Claim leases the caller's next item.
func (c *Client) Claim(ctx context.Context, queue string) (domain.Claim, error) {
	return post[domain.Claim](ctx, c, at("queues", queue, "claim"), nil)
}

// Item gets an item, with the caller's own answers.
func (c *Client) Item(ctx context.Context, queue, item string) (domain.ItemResult, error) {
	return get[domain.ItemResult](ctx, c, at("queues", queue, "items", item), nil)
}

// Renew extends the caller's lease on an item.
func (c *Client) Renew(ctx context.Context, queue, item string) (domain.ItemResult, error) {
	return post[domain.ItemResult](ctx, c, at("queues", queue, "items", item, "renew"), nil)
}

// Submit stores a review.
func (c *Client) Submit(ctx context.Context, queue, item string, review domain.Review) (domain.ItemResult, error) {
	return post[domain.ItemResult](ctx, c, at("queues", queue, "items", item, "submit"), review)
}

// Skip leaves an item to others.
func (c *Client) Skip(ctx context.Context, queue, item, reason string) (domain.ItemResult, error) {
	return post[domain.ItemResult](ctx, c, at("queues", queue, "items", item, "skip"), domain.Reason{Reason: reason})
}

// Flag brings an item to a lead's notice.
func (c *Client) Flag(ctx context.Context, queue, item, reason string) (domain.ItemResult, error) {
	return post[domain.ItemResult](ctx, c, at("queues", queue, "items", item, "flag"), domain.Reason{Reason: reason})
}

// ClearFlags marks an item's flags as dealt with.
func (c *Client) ClearFlags(ctx context.Context, queue, item string) (domain.Deleted, error) {
	return remove(ctx, c, at("queues", queue, "items", item, "flag"), nil)
}

// Reopen sends an item back.
func (c *Client) Reopen(ctx context.Context, queue, item string, reason domain.Reason) (domain.ItemResult, error) {
	return post[domain.ItemResult](ctx, c, at("queues", queue, "items", item, "reopen"), reason)
}

// Unskip takes back a skip or a flag.
func (c *Client) Unskip(ctx context.Context, queue, item string) (domain.ItemResult, error) {
	return call[domain.ItemResult](ctx, c, http.MethodDelete, at("queues", queue, "items", item, "skip"), nil, nil)
}

// UnskipAll takes back all of the caller's skips.
func (c *Client) UnskipAll(ctx context.Context, queue string) (domain.Unskipped, error) {
	return call[domain.Unskipped](ctx, c, http.MethodDelete, at("queues", queue, "skips"), nil, nil)
}

// Give hands items to one reviewer, or to whoever claims them.
func (c *Client) Give(ctx context.Context, queue string, handover domain.Handover) (domain.HandedOver, error) {
	return post[domain.HandedOver](ctx, c, at("queues", queue, "give"), handover)
}

// RemoveItem takes an item out of its queue.
func (c *Client) RemoveItem(ctx context.Context, queue, item string) (domain.Deleted, error) {
	return remove(ctx, c, at("queues", queue, "items", item), nil)
}

// PreviewRule counts the traces already there that a rule would add.
func (c *Client) PreviewRule(ctx context.Context, preview domain.RulePreview) (domain.Added, error) {
	return post[domain.Added](ctx, c, at("queues", "preview"), preview)
}

// SetGold makes a trace or a span a gold item.
func (c *Client) SetGold(ctx context.Context, queue string, gold domain.NewGold) (domain.ItemStatus, error) {
	return put[domain.ItemStatus](ctx, c, at("queues", queue, "gold"), gold)
}

// ClearGold makes a gold item an ordinary one.
func (c *Client) ClearGold(ctx context.Context, queue, item string) (domain.Deleted, error) {
	return remove(ctx, c, at("queues", queue, "items", item, "gold"), nil)
}

// Resume lets a paused reviewer go on.
func (c *Client) Resume(ctx context.Context, queue, author string) (domain.Standing, error) {
	return post[domain.Standing](ctx, c, at("queues", queue, "reviewers", author, "resume"), nil)
}

// SetAside sets a reviewer's work in a queue aside.
func (c *Client) SetAside(ctx context.Context, queue, author string) (domain.Moved, error) {
	return put[domain.Moved](ctx, c, at("queues", queue, "reviewers", author, "aside"), nil)
}

// Restore undoes SetAside.
func (c *Client) Restore(ctx context.Context, queue, author string) (domain.Moved, error) {
	return call[domain.Moved](ctx, c, http.MethodDelete, at("queues", queue, "reviewers", author, "aside"), nil, nil)
}

// Waiting says what waits for the caller in every queue.
func (c *Client) Waiting(ctx context.Context) (domain.Waiting, error) {
	return get[domain.Waiting](ctx, c, at("waiting"), nil)
}
