package db

// The steps of format 2 that SQL can't say the same way on both engines.

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
)

// splitLogins parts the approver of each div login key from its computer, which format 1 kept in one column.
func splitLogins(ctx context.Context, tx *sql.Tx) error {
	logins, err := textByID(ctx, tx, `SELECT id, login FROM api_keys WHERE login <> ''`)
	if err != nil {
		return err
	}
	for id, login := range logins {
		approver, computer, _ := strings.Cut(login, "\n")
		_, err := tx.ExecContext(ctx, `UPDATE authors SET approver = $1, computer = $2 WHERE id = $3`, approver,
			computer, id)
		if err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `DROP TABLE api_keys`)
	return err
}

// ownWords finds a stored rule's q, as 8-finding.sql leaves it.
var ownWords = regexp.MustCompile(`"q_in":"own","q":"(\\.|[^"\\])*"`)

// unstarRules makes a space of each * in a rule's q. In format 1 it only parted words, as in "4* hotel".
func unstarRules(ctx context.Context, tx *sql.Tx) error {
	starred, err := textByID(ctx, tx, `SELECT id, settings FROM queues WHERE settings LIKE '%*%'`)
	if err != nil {
		return err
	}
	for id, settings := range starred {
		unstarred := ownWords.ReplaceAllStringFunc(settings, strings.NewReplacer("*", " ").Replace)
		if _, err := tx.ExecContext(ctx, `UPDATE queues SET settings = $1 WHERE id = $2`, unstarred, id); err != nil {
			return err
		}
	}
	return nil
}

// textByID reads a query whose columns are an id and a text.
func textByID(ctx context.Context, tx *sql.Tx, query string) (map[string]string, error) {
	rows, err := tx.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	texts := map[string]string{}
	for rows.Next() {
		var id, text string
		if err := rows.Scan(&id, &text); err != nil {
			return nil, err
		}
		texts[id] = text
	}
	return texts, rows.Err()
}
