package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// SetPreference sets the caller's choice between two traces.
func (c *Client) SetPreference(ctx context.Context, preference domain.NewPreference) (domain.Preference, error) {
	return put[domain.Preference](ctx, c, at("preferences"), preference)
}

// Preferences lists one page of preferences.
func (c *Client) Preferences(ctx context.Context, query domain.PreferenceQuery) (domain.PreferencePage, error) {
	return get[domain.PreferencePage](ctx, c, at("preferences"), query)
}

// DeletePreference deletes a preference.
func (c *Client) DeletePreference(ctx context.Context, id string) (domain.Deleted, error) {
	return remove(ctx, c, at("preferences", id), nil)
}

// LinkedPair gets two traces' shared input and their answers, with links in place of media.
func (c *Client) LinkedPair(ctx context.Context, pair domain.TracePair) (domain.PairContent, error) {
	return get[domain.PairContent](ctx, c, at("pairs", pair.A, pair.B), domain.ContentQuery{Media: domain.MediaLinked})
}

// EditPairRuling gives, changes or withdraws the final word on a pair.
func (c *Client) EditPairRuling(
	ctx context.Context,
	pair domain.TracePair,
	edit domain.Edit,
) (domain.EditedRuling, error) {
	return call[domain.EditedRuling](ctx, c, http.MethodPatch, at("pairs", pair.A, pair.B, "rulings"), nil, edit)
}
