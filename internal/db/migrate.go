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

	"github.com/pressly/goose/v3"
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
	{scripts: "migrations/0002/*.sql", steps: []func(context.Context, *sql.Tx) error{splitLogins, unstarRules}},
}

// migrate brings the schema up to date. Any number of servers may start at once.
func (db *DB) migrate(ctx context.Context) error {
	pool, err := db.engine.openForMigration()
	if err != nil {
		return err
	}
	defer pool.Close()
	provider, err := goose.NewProvider(goose.DialectCustom, pool, nil, db.migrationOptions()...)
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

func (db *DB) migrationOptions() []goose.ProviderOption {
	options := []goose.ProviderOption{goose.WithStore(versionTable{db.postgres}), goose.WithDisableGlobalRegistry(true)}
	for i, each := range formats {
		version := int64(i + 1)
		up := func(ctx context.Context, tx *sql.Tx) error { return db.upgrade(ctx, tx, version, each) }
		options = append(options, goose.WithGoMigrations(goose.NewGoMigration(version, &goose.GoFunc{RunTx: up}, nil)))
	}
	return options
}

func (db *DB) upgrade(ctx context.Context, tx *sql.Tx, version int64, next format) error {
	versions := versionTable{db.postgres}
	if err := versions.lock(ctx, tx); err != nil {
		return err
	}
	// Another server may have done this while we waited for the lock.
	stored, err := versions.GetLatestVersion(ctx, tx)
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
		if err := runScript(ctx, tx, script, db.postgres); err != nil {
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
