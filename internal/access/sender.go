package access

import (
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// SendingMachine is the author of the evaluations that the caller's app sends. An app that runs with a
// person's key gets an author of its own, or the audit would count its scores as that person's.
func SendingMachine(tx *store.Tx) domain.Author {
	caller := tx.Caller.Author
	if caller.Kind == domain.Machine {
		return caller
	}
	const suffix = "’s app"
	app := domain.Author{ID: caller.ID + "_app", Kind: domain.Machine}
	if !tx.Exists(`SELECT 1 FROM roles WHERE project = ? AND author = ?`, tx.Project, app.ID) {
		name := freeName(tx, domain.Clip(caller.Name, domain.MaxNameLength-len(suffix))+suffix)
		tx.Exec(`INSERT INTO authors (id, org, name, folded_name, kind, created_at) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT DO NOTHING`, app.ID, tx.Caller.Org.ID, name, search.Fold(name), string(app.Kind), tx.Now)
		saveRole(tx, app.ID, domain.Permissions{domain.ScopeIngest})
	}
	tx.Get(`SELECT name FROM authors WHERE id = ?`, []any{app.ID}, &app.Name)
	return app
}
