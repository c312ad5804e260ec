package access

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// Authors lists the project's active authors who can score, and every former one who has scores.
func (s Service) Authors(ctx context.Context, caller domain.Caller) (domain.Authors, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Authors, _ error) {
		hasScores := store.Exists(`scores s WHERE s.project = r.project AND s.author = k.id`)
		tx.Each(`SELECT k.id, k.name, k.kind, k.revoked, r.scopes FROM roles r JOIN authors k ON k.id = r.author
			WHERE r.project = ? AND (NOT k.revoked OR `+hasScores+`) ORDER BY k.id`,
			db.Args(tx.Project), func(row db.Row) error {
				var author domain.Author
				var revoked bool
				var scopes string
				err := row.Scan(&author.ID, &author.Name, &author.Kind, &revoked, &scopes)
				if revoked || domain.SplitScopes(scopes).Allow(domain.ToScore) {
					result.Authors = append(result.Authors, author)
				}
				return err
			})
		return result, nil
	})
}

// AddAuthor makes an author with a role in this project, and no way to sign in yet.
func AddAuthor(tx *store.Tx, request domain.NewKey) domain.Author {
	author := domain.Author{ID: domain.NewID("key"), Name: request.Name, Kind: request.Kind}
	tx.Exec(`INSERT INTO authors (id, org, name, folded_name, kind, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		author.ID, tx.Caller.Org.ID, author.Name, search.Fold(author.Name), string(author.Kind), tx.Now)
	tx.Exec(
		`INSERT INTO roles (project, author, scopes) VALUES (?, ?, ?)`,
		tx.Project,
		author.ID,
		request.Scopes.Join(","),
	)
	return author
}
