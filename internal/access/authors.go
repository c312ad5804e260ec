package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Authors lists the org's active keys that can score, and every key that has scores.
func (s Service) Authors(ctx context.Context, caller domain.Caller) (domain.Authors, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Authors, error) {
		return domain.Authors{Authors: db.All(tx, store.ScanAuthor, `SELECT id, name, kind FROM api_keys k
			WHERE org = ? AND (
			(NOT revoked AND scopes NOT IN ('traces:ingest', 'traces:read')) OR
			(revoked AND `+store.Exists(`scores s WHERE s.org = k.org AND s.author = k.id`)+`)) ORDER BY id`, tx.Org)}, nil
	})
}
