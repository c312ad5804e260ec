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

// IsFormer holds for an author, aliased k, who can't work in the project of a role, aliased r: they have
// left it, or were imported.
const IsFormer = `(k.revoked OR r.scopes = '')`

// ShownOfAuthor selects an id, a name, a kind, whether the author has left, and whether they were imported.
const ShownOfAuthor = `k.id, k.name, k.kind, ` + IsFormer + ` AND NOT k.imported, k.imported`

// ofProject joins the authors that a project, its parameter, has ever had to their roles.
const ofProject = ` FROM roles r JOIN authors k ON k.id = r.author WHERE r.project = ? `

// AuthorsByID holds every author that the project has ever had.
func (tx *Tx) AuthorsByID() map[string]*domain.Author {
	authors := map[string]*domain.Author{}
	tx.Each(`SELECT `+ShownOfAuthor+ofProject, db.Args(tx.Project), func(row db.Row) error {
		var author domain.Author
		err := row.Scan(&author.ID, &author.Name, &author.Kind, &author.Former, &author.Imported)
		authors[author.ID] = &author
		return err
	})
	return authors
}

// nobody is an id that no author has. Like any filter value, an unknown author matches nothing.
const nobody = "?"

// AuthorIDs finds the authors that an id, a name or "me" stands for. A name may have been
// several people's: whoever has it now comes first, and then the last who had it.
func (tx *Tx) AuthorIDs(who string) []string {
	who = domain.Label(strings.TrimSpace(who))
	if strings.EqualFold(who, domain.Me) {
		return []string{tx.Caller.Author.ID}
	}
	ids := db.Column[string](tx, `SELECT k.id`+ofProject+`AND (k.id = ? OR k.folded_name = ?)
		ORDER BY k.id = ? DESC, `+IsFormer+`, k.id DESC LIMIT ?`, tx.Project, who, search.Fold(who), who, db.MaxList)
	if len(ids) == 0 {
		return []string{nobody}
	}
	return ids
}

// AuthorID is the first of AuthorIDs.
func (tx *Tx) AuthorID(who string) string { return tx.AuthorIDs(who)[0] }

// KnownAuthorID is AuthorID, where an unknown author is the caller's mistake.
func (tx *Tx) KnownAuthorID(field, who string) (string, error) {
	id := tx.AuthorID(who)
	if id == nobody {
		return "", domain.Invalid(field, "must be an author's id or name, and %q is neither", domain.Clip(who, 60))
	}
	return id, nil
}
