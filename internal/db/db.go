// Package db is the seam between the store's SQL and the two engines that run
// it. SQL is written once, with ? for parameters; what differs lives here.
package db

import (
	"cmp"
	"context"
	"database/sql"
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
	checkWritable(ctx context.Context) error
	readers() int // how many transactions can read at once
	scrub(ctx context.Context) error
	openForMigration() (*sql.DB, error)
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
	longJobs chan struct{} // holds one for each that is running

	lastDamage, lastFull lastSeen

	// OnStatement, if set before use, is shown each statement's text. Tests check query plans with it.
	OnStatement func(query string)
}

// Open opens a SQLite file or a PostgreSQL database, and creates or migrates its schema.
func Open(ctx context.Context, location string) (*DB, error) {
	db, err := connect(ctx, location, openSQLite)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	if err := db.migrate(ctx); err != nil {
		_ = db.Close()
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return db, nil
}

// OpenAsItIs opens an existing database to read it, and neither makes nor migrates anything.
func OpenAsItIs(ctx context.Context, location string) (*DB, error) {
	return connect(ctx, location, func(ctx context.Context, path string) (engine, error) {
		if err := CheckSource(ctx, path); err != nil {
			return nil, err
		}
		return newSQLiteEngine(path)
	})
}

func connect(ctx context.Context, location string, open func(context.Context, string) (engine, error)) (*DB, error) {
	location = strings.TrimSpace(location)
	if err := checkLocation(location); err != nil {
		return nil, err
	}
	postgres := IsPostgres(location)
	if postgres {
		open = openPostgres
	}
	engine, err := open(ctx, location)
	if err != nil {
		return nil, err
	}
	longJobs := min(max(engine.readers()/2, 1), maxLongJobs)
	return &DB{engine: engine, postgres: postgres, longJobs: make(chan struct{}, longJobs)}, nil
}

// maxLongJobs also bounds the memory that such jobs hold.
const maxLongJobs = 2

// AwaitLongTurn waits until a job that reads a great deal may start. Only a few
// run at once, so that short reads always find a connection. Call it outside any transaction.
func (db *DB) AwaitLongTurn(ctx context.Context) (done func(), err error) {
	select {
	case db.longJobs <- struct{}{}:
		return func() { <-db.longJobs }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Postgres reports which engine this is.
func (db *DB) Postgres() bool { return db.postgres }

// Close waits for transactions to end, then closes the database.
func (db *DB) Close() error { return db.engine.close() }

// Write runs work in a transaction, and returns nil only once that is on disk.
func (db *DB) Write(ctx context.Context, priority Priority, work func(*Tx) error) error {
	conn, err := db.engine.beginWrite(ctx, priority)
	if err != nil {
		return explain(err)
	}
	return db.run(conn, work)
}

// Scrub drops the copies of deleted rows that linger in SQLite's write-ahead
// log. It fails, harmlessly, while a long read needs the log.
func (db *DB) Scrub(ctx context.Context) error { return explain(db.engine.scrub(ctx)) }

func (db *DB) run(conn connection, work func(*Tx) error) (err error) {
	tx := &Tx{conn: conn, postgres: db.postgres, db: db}
	commit := false // stays so if work panics
	defer func() {
		endErr := conn.end(commit)
		err = explain(cmp.Or(err, endErr))
		db.noteFailure(err)
	}()
	err = work(tx)
	if tx.err != nil {
		err = tx.err // whatever work concluded, it was from results it didn't get
	}
	commit = err == nil
	return err
}
