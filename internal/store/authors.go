package store

import (
	"context"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/traces/search"
)

// Authors lists the org's active keys that can score, and every key that has scores.
func (s *Store) Authors(ctx context.Context, caller domain.Caller) (domain.Authors, error) {
	return read(ctx, s, caller, func(tx *tx) (domain.Authors, error) {
		return domain.Authors{Authors: db.All(tx.Tx, scanAuthor, `SELECT id, name, kind FROM api_keys k WHERE org = ? AND (
			(NOT revoked AND scopes NOT IN ('traces:ingest', 'traces:read')) OR
			(revoked AND `+exists(`scores s WHERE s.org = k.org AND s.author = k.id`)+`)) ORDER BY id`, tx.org)}, nil
	})
}

func scanAuthor(row db.Row) (author domain.Author, err error) {
	err = row.Scan(&author.ID, &author.Name, &author.Kind)
	return author, err
}

// authorsByID holds every key that the org has ever had.
func (tx *tx) authorsByID() map[string]*domain.Author {
	authors := map[string]*domain.Author{}
	for _, author := range db.All(tx.Tx, scanAuthor, `SELECT id, name, kind FROM api_keys WHERE org = ?`, tx.org) {
		authors[author.ID] = &author
	}
	return authors
}

// nobody is an id that no author has. Like any filter value, an unknown author matches nothing.
const nobody = "?"

// authorID finds the author that an id, a name or "me" stands for. A name means
// its active key or, failing that, the last one that had it.
func (tx *tx) authorID(who string) string {
	who = domain.Label(strings.TrimSpace(who))
	if strings.EqualFold(who, domain.Me) {
		return tx.caller.Author.ID
	}
	id := nobody
	tx.Get(`SELECT id FROM api_keys WHERE org = ? AND (id = ? OR folded_name = ?) ORDER BY id = ? DESC, revoked, id DESC LIMIT 1`,
		db.Args(tx.org, who, search.Fold(who), who), &id)
	return id
}

func (tx *tx) knownAuthorID(field, who string) (string, error) {
	id := tx.authorID(who)
	if id == nobody {
		return "", domain.Invalid(field, "must be an author's id or name, and %q is neither", domain.Clip(who, 60))
	}
	return id, nil
}
