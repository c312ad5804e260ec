package db

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"text/template"
)

// A migration is one template for both engines, applied in the order of its file name.
//
//go:embed migrations/*.sql
var migrations embed.FS

const schemaLock = 0

// migrate brings the schema up to date in one transaction, under a lock that
// ends with it. So servers may start at once, also behind PgBouncer, and a
// migration that fails or is killed leaves nothing half done.
func (db *DB) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	return db.Write(ctx, Interactive, func(tx *Tx) error {
		tx.Lock(schemaLock, 0)
		tx.Script(`CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL)`)
		version := int(tx.Int(`SELECT COALESCE(max(version), 0) FROM schema_version`))
		if version > len(files) {
			return fmt.Errorf(
				"it was written by a newer div (schema %d, and this one knows %d); nothing was changed, so upgrade div",
				version,
				len(files),
			)
		}
		for ; version < len(files); version++ {
			script, err := db.render(files[version])
			if err != nil {
				return err
			}
			tx.Script(script)
			tx.Exec(`INSERT INTO schema_version (version) VALUES (?)`, version+1)
		}
		return nil
	})
}

func (db *DB) render(file string) (string, error) {
	words := map[string]any{"Postgres": false, "Bytes": "BLOB", "Clustered": "WITHOUT ROWID"}
	if db.postgres {
		words = map[string]any{"Postgres": true, "Bytes": "BYTEA", "Clustered": ""}
	}
	script, err := template.ParseFS(migrations, file)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = script.Execute(&out, words)
	return out.String(), err
}
