package scores

import (
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// ImportedAuthor finds the project's imported author of a name and a kind, or makes one. It needs the reviews lock.
//
// It is never someone who has a key, whatever their name: nobody can be made to have said something. Its role has no
// scopes, so it can't be given work, and its name stays free for a person who joins.
func ImportedAuthor(tx *store.Tx, named domain.ImportedAuthor) (domain.Author, error) {
	named, err := named.Clean()
	if err != nil {
		return domain.Author{}, err
	}
	author, found := db.One(tx, store.ScanAuthor, `SELECT k.id, k.name, k.kind
		FROM authors k JOIN roles r ON r.author = k.id AND r.project = ?
		WHERE k.`+store.InOrg+` AND k.folded_name = ? AND k.kind = ? AND k.imported`,
		tx.Project, tx.Project, search.Fold(named.Name), string(named.Kind))
	if !found {
		author = domain.Author{ID: domain.NewID("key"), Name: named.Name, Kind: named.Kind}
		tx.Exec(`INSERT INTO authors (id, org, name, folded_name, kind, imported, created_at)
			VALUES (?, (SELECT org FROM projects WHERE id = ?), ?, ?, ?, TRUE, ?)`,
			author.ID, tx.Project, author.Name, search.Fold(author.Name), string(author.Kind), tx.Now)
		tx.Exec(`INSERT INTO roles (project, author, scopes) VALUES (?, ?, '')`, tx.Project, author.ID)
	}
	author.Imported = true
	return author, nil
}
