package store

import (
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/traces/search"
)

// InOrg is the condition on authors for those of the org that a project, its parameter, belongs to.
const InOrg = `org = (SELECT org FROM projects WHERE id = ?)`

// ScanAuthor reads an id, a name and a kind.
func ScanAuthor(row db.Row) (author domain.Author, err error) {
	err = row.Scan(&author.ID, &author.Name, &author.Kind)
	return author, err
}

// AuthorsByID holds every author that the org has ever had.
func (tx *Tx) AuthorsByID() map[string]*domain.Author {
	authors := map[string]*domain.Author{}
	for _, author := range db.All(tx, ScanAuthor, `SELECT id, name, kind FROM authors WHERE `+InOrg, tx.Project) {
		authors[author.ID] = &author
	}
	return authors
}

// nobody is an id that no author has. Like any filter value, an unknown author matches nothing.
const nobody = "?"

// AuthorID finds the author that an id, a name or "me" stands for. A name means
// its active key or, failing that, the last one that had it.
func (tx *Tx) AuthorID(who string) string {
	who = domain.Label(strings.TrimSpace(who))
	if strings.EqualFold(who, domain.Me) {
		return tx.Caller.Author.ID
	}
	id := nobody
	tx.Get(`SELECT id FROM authors WHERE `+InOrg+` AND (id = ? OR folded_name = ?)
		ORDER BY id = ? DESC, revoked, id DESC LIMIT 1`,
		db.Args(tx.Project, who, search.Fold(who), who), &id)
	return id
}

// KnownAuthorID is AuthorID, where an unknown author is the caller's mistake.
func (tx *Tx) KnownAuthorID(field, who string) (string, error) {
	id := tx.AuthorID(who)
	if id == nobody {
		return "", domain.Invalid(field, "must be an author's id or name, and %q is neither", domain.Clip(who, 60))
	}
	return id, nil
}
