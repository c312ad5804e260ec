package traces

import (
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// ModeKey is what the spellings of a failure mode's name have in common.
func ModeKey(name string) string { return search.Fold(domain.SpellMode(domain.Label(name))) }

// ByAuthors narrows rows, aliased s, to those of an author's id or name, me, people or machines. No text is everyone.
func ByAuthors(tx *store.Tx, rows *store.Conditions, who string) *store.Conditions {
	const ofKind = `(SELECT kind FROM authors WHERE id = s.author) = ?`
	switch strings.ToLower(who) {
	case "":
		return rows
	case domain.People:
		return rows.And(ofKind, string(domain.Person))
	case domain.Machines:
		return rows.And(ofKind, string(domain.Machine))
	default:
		return rows.And(`s.author = ?`, tx.AuthorID(who))
	}
}

func modeSource(tx *store.Tx, mode, by string) source {
	tagged := ByAuthors(tx, tx.Visible(), by).And(`s.mode = ?`, ModeKey(mode))
	return source{table: "note_modes s", index: "note_modes_by_mode", trace: "s.trace", where: tagged}
}

// Touch has queues' rules examine some traces again.
func Touch(tx *store.Tx, keys ...int64) {
	tx.Exec(`UPDATE traces SET touched_at = ? WHERE project = ? AND trace IN (?)`, tx.Now, tx.Project, db.In(keys))
}
