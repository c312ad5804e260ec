// Package db is the seam between the store's SQL and the two engines that run
// it. SQL is written once, with ? for parameters; what differs lives here.
package db

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Priority orders writers where only one can write at a time.
type Priority int

// A reviewer's write goes before any backlog of bulk work.
const (
	Interactive Priority = iota
	Bulk
)

// engine is a database that can lend a connection inside a transaction.
type engine interface {
	beginRead(ctx context.Context) (connection, error)
	beginWrite(ctx context.Context, priority Priority) (connection, error)
	scrub(ctx context.Context) error
	close() error
}

// connection runs statements in one transaction, until end commits it or rolls it back.
type connection interface {
	enqueue(query string, args []any) error
	exec(query string, args []any) (affected int64, err error)
	script(statements string) error
	query(query string, args []any, each func(Row) error) error
	insert(table string, columns []string, values []any) error
	end(commit bool) error
}

// Row is one row of a result.
type Row interface {
	Scan(dest ...any) error
}

// DB is an open database whose schema is current.
type DB struct {
	engine   engine
	postgres bool
	gaps     gapPass

	// OnStatement, if set before use, is shown each statement's text. Tests check query plans with it.
	OnStatement func(query string)
}

// IsPostgres reports whether location is a PostgreSQL URL and not a file's path.
func IsPostgres(location string) bool {
	scheme, _, _ := strings.Cut(strings.ToLower(location), "://")
	return scheme == "postgres" || scheme == "postgresql"
}

// Open opens a SQLite file or a PostgreSQL URL, and creates or migrates its schema.
func Open(ctx context.Context, location string) (*DB, error) {
	location = strings.TrimSpace(location)
	db := &DB{postgres: IsPostgres(location)}
	var err error
	switch {
	case db.postgres:
		db.engine, err = openPostgres(ctx, location)
	case location == "" || strings.Contains(location, "://"):
		err = errors.New("give a file's path or a postgres:// URL")
	default:
		db.engine, err = openSQLite(ctx, location)
	}
	if err == nil {
		if err = db.migrate(ctx); err != nil {
			_ = db.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return db, nil
}

// Postgres reports which engine this is.
func (db *DB) Postgres() bool { return db.postgres }

// Close waits for transactions to end, then closes the database.
func (db *DB) Close() error { return db.engine.close() }

// Read runs work on one snapshot of the database.
func (db *DB) Read(ctx context.Context, work func(*Tx) error) error {
	conn, err := db.engine.beginRead(ctx)
	if err != nil {
		return err
	}
	return db.run(conn, work)
}

// Write runs work in a transaction, and returns nil only once that is on disk.
func (db *DB) Write(ctx context.Context, priority Priority, work func(*Tx) error) error {
	conn, err := db.engine.beginWrite(ctx, priority)
	if err != nil {
		return err
	}
	return db.run(conn, work)
}

// Scrub drops the copies of deleted rows that linger in SQLite's write-ahead
// log. It fails, harmlessly, while a long read needs the log.
func (db *DB) Scrub(ctx context.Context) error { return db.engine.scrub(ctx) }

func (db *DB) run(conn connection, work func(*Tx) error) (err error) {
	tx := &Tx{conn: conn, postgres: db.postgres, observe: db.OnStatement}
	commit := false // stays so if work panics
	defer func() {
		if endErr := conn.end(commit); err == nil {
			err = endErr
		}
	}()
	err = work(tx)
	if tx.err != nil {
		err = tx.err // whatever work concluded, it was from results it didn't get
	}
	commit = err == nil
	return err
}
