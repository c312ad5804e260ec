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

// NoteHasTerms is the condition that a note has all of some terms. It names the note's trace and id by their columns.
func NoteHasTerms(tx *store.Tx, traceColumn, noteColumn string, terms []int64) (condition string, args []any) {
	return `(SELECT count(*) FROM note_terms o WHERE o.project = ?
		AND o.trace = ` + traceColumn + ` AND o.note = ` + noteColumn + ` AND o.term IN (?)) = ?`,
		db.Args(tx.Project, db.In(terms), len(terms))
}

// QueryTerms are the terms that a text must have to match what someone typed.
func QueryTerms(project int64, query string) []int64 {
	terms := search.For(project)
	terms.AddQuery(query)
	return terms.List()
}

// throughNotes gives the sources that keep a trace whose note has a filter's words, or none if no note can.
func throughNotes(tx *store.Tx, filter domain.Filter) []source {
	words := QueryTerms(tx.Project, filter.Q)
	if len(words) == 0 || filter.QIn == domain.OwnText {
		return nil
	}
	if !tx.Exists(`SELECT 1 FROM note_terms WHERE project = ? AND term = ?`, tx.Project, words[0]) {
		return nil
	}
	hasAll, args := NoteHasTerms(tx, "s.trace", "s.note", words)
	noted := tx.Visible().And(`s.term = ?`, words[0]).And(hasAll, args...)
	sources := []source{{table: "note_terms s", index: "note_terms_by_term", trace: "s.trace", where: noted}}

	filter.Q = ""
	if others := termsOfFilter(tx.Project, filter); len(others) > 0 {
		sources = append(sources, termSource(tx, others))
	}
	return sources
}

// MatchesANote reports whether anyone's note has all of a search's words.
func MatchesANote(tx *store.Tx, query string) bool {
	words := QueryTerms(tx.Project, query)
	if len(words) == 0 {
		return false
	}
	hasAll, args := NoteHasTerms(tx, "s.trace", "s.note", words)
	noted := store.Where(`s.project = ? AND s.term = ?`, tx.Project, words[0]).And(hasAll, args...)
	return tx.Exists(`SELECT 1 FROM note_terms s `+tx.UsingIndex("note_terms_by_term")+` WHERE `+noted.SQL(),
		noted.Args...)
}

// Touch has queues' rules examine some traces again.
func Touch(tx *store.Tx, keys ...int64) {
	tx.Exec(`UPDATE traces SET touched_at = ? WHERE project = ? AND trace IN (?)`, tx.Now, tx.Project, db.In(keys))
}
