package db

import (
	"context"
	"database/sql"
	"regexp"
	"strings"
)

// runScript gives PostgreSQL one statement at a time, since Citus can't pass a change to a table on to its
// workers if it came with other statements.
func runScript(ctx context.Context, tx *sql.Tx, script string, postgres bool) error {
	statements := []string{script}
	if postgres {
		statements = splitStatements(script)
	}
	for _, statement := range statements {
		if _, err := tx.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// A semicolon, or a comment or a quotation, in which one ends nothing.
var semicolonOrText = regexp.MustCompile(`(?s);|--[^\n]*|/\*.*?\*/|'[^']*'|"[^"]*"|\$\$.*?\$\$`)

func splitStatements(script string) (statements []string) {
	start := 0
	for _, at := range semicolonOrText.FindAllStringIndex(script, -1) {
		if script[at[0]] == ';' {
			statements = append(statements, script[start:at[0]])
			start = at[1]
		}
	}
	if strings.TrimSpace(script[start:]) != "" {
		statements = append(statements, script[start:])
	}
	return statements
}
