package access

import (
	"context"
	"fmt"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// Authors lists the project's active authors who can score, and every former or imported one who has scores.
func (s Service) Authors(ctx context.Context, caller domain.Caller) (domain.Authors, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Authors, _ error) {
		hasScores := store.Exists(`scores s WHERE s.project = r.project AND s.author = k.id`)
		query := `SELECT ` + store.ShownOfAuthor + `, r.scopes, ` + hasScores + `
			FROM roles r JOIN authors k ON k.id = r.author
			WHERE r.project = ? AND (NOT ` + store.IsFormer + ` OR ` + hasScores + `) ORDER BY k.id`
		tx.Each(query, db.Args(tx.Project), func(row db.Row) error {
			var author domain.Author
			var scopes string
			var hasScored bool
			err := row.Scan(&author.ID, &author.Name, &author.Kind, &author.Former, &author.Imported, &scopes, &hasScored)
			if hasScored || author.Imported || domain.SplitScopes(scopes).Allow(domain.ToScore.OrAnnotator()) {
				result.Authors = append(result.Authors, author)
			}
			return err
		})
		return result, nil
	})
}

// AddAuthor makes an author with a role in this project, and no way to sign in yet.
func AddAuthor(tx *store.Tx, request domain.NewKey) domain.Author {
	author := insertAuthor(tx, tx.Caller.Org.ID, request.Name, request.Kind)
	saveRole(tx, author.ID, request.Scopes)
	return author
}

func insertAuthor(tx *store.Tx, org int64, name string, kind domain.AuthorKind) domain.Author {
	author := domain.Author{ID: domain.NewID("key"), Name: name, Kind: kind}
	tx.Exec(`INSERT INTO authors (id, org, name, folded_name, kind, created_at) VALUES (?, ?, ?, ?, ?, ?)`,
		author.ID, org, name, search.Fold(name), string(kind), tx.Now)
	return author
}

// isNameTaken reports whether an active author of this project has a name.
func isNameTaken(tx *store.Tx, name string) bool {
	return tx.Exists(`SELECT 1 FROM authors k JOIN roles r ON r.author = k.id
		WHERE k.org = ? AND k.folded_name = ? AND r.project = ? AND NOT `+store.IsFormer,
		tx.Caller.Org.ID, search.Fold(name), tx.Project)
}

// freeName numbers a name, if need be, to tell it from those in this project.
func freeName(tx *store.Tx, wanted string) string {
	const roomForNumber = 8
	name := wanted
	for number := 2; isNameTaken(tx, name); number++ {
		name = fmt.Sprintf("%s (%d)", domain.Clip(wanted, domain.MaxNameLength-roomForNumber), number)
	}
	return name
}
