package db

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"divergent/internal/domain"
)

// The failures whose cause a caller is told. Each is a 503, which exporters retry.
var (
	ErrDiskFull = domain.Errorf(domain.Unavailable,
		"the server's disk is full; free some space there, or delete traces")
	ErrDamaged = domain.Errorf(domain.Unavailable,
		"part of the database is damaged; div admin check says which")
	ErrReadOnly = domain.Errorf(domain.Unavailable,
		"the database is read-only for now; try again shortly")
	ErrSilent = domain.Errorf(domain.Unavailable,
		"the database is unavailable: it isn't answering; try again shortly")
)

// ErrBusy reports that a long read kept Scrub from finishing.
var ErrBusy = errors.New("the database is busy")

var (
	sqliteFailures = map[int]error{
		sqlite3.SQLITE_FULL:    ErrDiskFull,
		sqlite3.SQLITE_CORRUPT: ErrDamaged,
	}
	// By SQLSTATE.
	postgresFailures = map[string]error{
		"53100": ErrDiskFull,
		"25006": ErrReadOnly,
		"XX001": ErrDamaged,
		"XX002": ErrDamaged,
	}
)

// explain wraps an engine's error in the failure above that it stands for, if there is one.
func explain(err error) error {
	if _, explained := errors.AsType[*domain.Error](err); explained || err == nil {
		return err
	}
	failure := sqliteFailures[sqliteCode(err)]
	if reported, ok := errors.AsType[*pgconn.PgError](err); ok {
		failure = postgresFailures[reported.Code]
	}
	if _, connecting := errors.AsType[*pgconn.ConnectError](err); connecting && errors.Is(err, context.DeadlineExceeded) {
		failure = ErrSilent
	}
	if failure == nil {
		return err
	}
	return fmt.Errorf("%w: %w", failure, err)
}

// sqliteCode is an error's primary result code, or 0 if it isn't SQLite's.
func sqliteCode(err error) int {
	if reported, ok := errors.AsType[*sqlite.Error](err); ok {
		return reported.Code() & 0xff
	}
	return 0
}
