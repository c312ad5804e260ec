package db

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"
	"path"
	"strings"
	"text/template"
	"time"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
)

// Each script is one template for both engines.
//
//go:embed migrations
var scripts embed.FS

// format is what turns the storage format before it into the next. It runs in one
// transaction, so an upgrade that fails or is killed leaves nothing half done.
type format struct {
	scripts string // a pattern; the files run in the order of their names
	steps   []func(context.Context, *sql.Tx) error
}

// formats starts with format 1. Never change one that has been released.
var formats = []format{
	{scripts: "migrations/0001_initial.sql"},
	{scripts: "migrations/0002/*.sql", steps: []func(context.Context, *sql.Tx) error{splitLogins}},
}

// migrate brings the schema up to date. Any number of servers may start at once.
func (db *DB) migrate(ctx context.Context) error {
	pool, err := db.engine.openForMigration()
	if err != nil {
		return err
	}
	defer pool.Close()
	options, err := db.migrationOptions()
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectCustom, pool, nil, options...)
	if err != nil {
		return err
	}
	stored, newest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > newest {
		return fmt.Errorf("it was written by a newer div (format %d, and this one knows %d); "+
			"nothing was changed, so upgrade div", stored, newest)
	}
	if 0 < stored && stored < newest {
		slog.Info("upgrading the database", "from_format", stored, "to_format", newest)
	}
	_, err = provider.Up(ctx)
	return err
}

func (db *DB) migrationOptions() ([]goose.ProviderOption, error) {
	options := []goose.ProviderOption{goose.WithStore(versionTable{db.postgres}), goose.WithDisableGlobalRegistry(true)}
	for i, each := range formats {
		version := int64(i + 1)
		up := func(ctx context.Context, tx *sql.Tx) error { return db.upgrade(ctx, tx, version, each) }
		options = append(options, goose.WithGoMigrations(goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil)))
	}
	if !db.postgres {
		return options, nil
	}
	// PgBouncer can't keep a session's lock, so this one is a row. A server that is killed leaves it for one lease.
	const untilAnotherIsDone = uint64(time.Hour / lockRetry)
	locker, err := lock.NewPostgresTableLocker(
		lock.WithTableName(lockTable),
		lock.WithTableLeaseDuration(6*time.Second),
		lock.WithTableHeartbeatInterval(time.Second),
		lock.WithTableLockTimeout(lockRetry, untilAnotherIsDone),
	)
	return append(options, goose.WithLocker(locker)), err
}

const (
	lockTable = "schema_lock"
	lockRetry = 200 * time.Millisecond
)

func (db *DB) upgrade(ctx context.Context, tx *sql.Tx, version int64, next format) error {
	// On SQLite the transaction is the only lock, so another process may have just done this.
	stored, err := versionTable{}.GetLatestVersion(ctx, tx)
	if err != nil || stored >= version {
		return err
	}
	files, err := fs.Glob(scripts, next.scripts)
	if err != nil {
		return err
	}
	for _, file := range files {
		script, err := db.render(file)
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, script); err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
	}
	for _, step := range next.steps {
		if err := step(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

func (db *DB) render(file string) (string, error) {
	words := map[string]any{"Postgres": false, "Bytes": "BLOB", "Clustered": "WITHOUT ROWID"}
	if db.postgres {
		words = map[string]any{"Postgres": true, "Bytes": "BYTEA", "Clustered": ""}
	}
	functions := template.FuncMap{"list": func(items ...string) []string { return items }}
	script, err := template.New(path.Base(file)).Funcs(functions).ParseFS(scripts, file)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = script.Execute(&out, words)
	return out.String(), err
}
