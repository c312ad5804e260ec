package db

import (
	"context"
	"errors"

	"github.com/pressly/goose/v3/database"
)

// versionTable has goose keep its versions in schema_version. Every release reads
// that table, to tell our databases from others and to refuse one that is too new.
type versionTable struct {
	postgres bool
}

func (versionTable) Tablename() string { return "schema_version" }

func (v versionTable) TableExists(ctx context.Context, conn database.DBTxConn) (exists bool, err error) {
	query := `SELECT count(*) > 0 FROM sqlite_schema WHERE name = 'schema_version'`
	if v.postgres {
		query = `SELECT to_regclass('schema_version') IS NOT NULL`
	}
	err = conn.QueryRowContext(ctx, query).Scan(&exists)
	return exists, err
}

// lock makes upgrades take turns. It ends with the transaction, so it works behind PgBouncer,
// and a server that is killed leaves nothing to wait for. SQLite's writers already take turns.
func (v versionTable) lock(ctx context.Context, tx database.DBTxConn) error {
	if !v.postgres {
		return nil
	}
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1, 0)`, applicationLocks)
	return err
}

func (v versionTable) CreateVersionTable(ctx context.Context, conn database.DBTxConn) error {
	if err := v.lock(ctx, conn); err != nil {
		return err
	}
	_, err := conn.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS schema_version (version BIGINT NOT NULL)`)
	return err
}

func (versionTable) Insert(ctx context.Context, conn database.DBTxConn, request database.InsertRequest) error {
	_, err := conn.ExecContext(ctx, `INSERT INTO schema_version (version) VALUES ($1)`, request.Version)
	return err
}

func (versionTable) Delete(context.Context, database.DBTxConn, int64) error {
	return errors.ErrUnsupported
}

func (versionTable) GetLatestVersion(ctx context.Context, conn database.DBTxConn) (latest int64, err error) {
	err = conn.QueryRowContext(ctx, `SELECT COALESCE(max(version), 0) FROM schema_version`).Scan(&latest)
	return latest, err
}

func (v versionTable) GetMigration(
	ctx context.Context,
	conn database.DBTxConn,
	version int64,
) (*database.GetMigrationResult, error) {
	latest, err := v.GetLatestVersion(ctx, conn)
	if err == nil && version > latest {
		err = database.ErrVersionNotFound
	}
	return &database.GetMigrationResult{IsApplied: err == nil}, err
}

// ListMigrations gives every version up to the latest, since formats follow one another with no gaps.
func (v versionTable) ListMigrations(
	ctx context.Context,
	conn database.DBTxConn,
) ([]*database.ListMigrationsResult, error) {
	latest, err := v.GetLatestVersion(ctx, conn)
	var applied []*database.ListMigrationsResult
	for version := latest; version >= 0; version-- {
		applied = append(applied, &database.ListMigrationsResult{Version: version, IsApplied: true})
	}
	return applied, err
}
