package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// How long to wait for another process, such as `div admin`, that is writing.
const busyTimeout = 10 * time.Second

// sqliteEngine has one connection that writes, and a few beside it that read.
type sqliteEngine struct {
	pool    *sql.DB
	gate    gate
	writer  *sqliteConn
	readers chan *sqliteConn
}

// ErrBusy reports that a long read kept Scrub from finishing.
var ErrBusy = errors.New("the database is busy")

func sqliteURL(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	location := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")}
	return fmt.Sprintf("%s?_pragma=busy_timeout(%d)", location.String(), busyTimeout.Milliseconds()), err
}

// createPrivate makes an empty file that only its owner can read. SQLite gives its log the same mode.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func openSQLite(ctx context.Context, path string) (engine, error) {
	if err := createPrivate(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	location, err := sqliteURL(path)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", location)
	if err != nil {
		return nil, err
	}
	e := &sqliteEngine{pool: pool, readers: make(chan *sqliteConn, min(max(4, runtime.GOMAXPROCS(0)), 16))}
	// FULL syncs every commit. secure_delete zeroes what is deleted, so none of it stays in the file.
	e.writer = &sqliteConn{
		pool:    pool,
		gate:    &e.gate,
		release: e.gate.leave,
		pragmas: `PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
		PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY; PRAGMA cache_size = -16000;
		PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 33554432`,
	}
	for range cap(e.readers) {
		reader := &sqliteConn{pool: pool, pragmas: `PRAGMA query_only = ON; PRAGMA cache_size = -2000`}
		reader.release = func() { e.readers <- reader }
		e.readers <- reader
	}
	if err := e.useWAL(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), e.close())
	}
	return e, nil
}

func (e *sqliteEngine) useWAL(ctx context.Context) error {
	var foreign bool
	err := e.pool.QueryRowContext(
		ctx,
		`SELECT count(*) > 0 AND total(name = 'schema_version') = 0 FROM sqlite_schema`,
	).Scan(
		&foreign,
	)
	if err != nil {
		return err
	}
	if foreign {
		return errors.New("this is another program's database")
	}
	// Changing the journal mode doesn't wait for a lock, so two first starts at once need the retry.
	for deadline := time.Now().Add(busyTimeout); ; time.Sleep(10 * time.Millisecond) {
		_, err = e.pool.ExecContext(ctx, `PRAGMA page_size = 4096; PRAGMA journal_mode = WAL`)
		if failure, ok := errors.AsType[*sqlite.Error](
			err,
		); !ok || failure.Code()&0xff != sqlite3.SQLITE_BUSY ||
			time.Now().After(deadline) {
			return err
		}
	}
}

func (e *sqliteEngine) beginRead(ctx context.Context) (connection, error) {
	select {
	case reader := <-e.readers:
		return reader, reader.begin(ctx, "BEGIN")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (e *sqliteEngine) beginWrite(ctx context.Context, priority Priority) (connection, error) {
	if err := e.gate.enter(ctx, priority); err != nil {
		return nil, err
	}
	return e.writer, e.writer.begin(context.WithoutCancel(ctx), "BEGIN IMMEDIATE")
}

func (e *sqliteEngine) scrub(ctx context.Context) error {
	// Copy most of the log back first, which doesn't hold up the writer.
	if _, err := e.pool.ExecContext(ctx, `PRAGMA wal_checkpoint(PASSIVE)`); err != nil {
		return err
	}
	if err := e.gate.enter(ctx, Bulk); err != nil {
		return err
	}
	defer e.gate.leave()
	if err := e.writer.connect(); err != nil {
		return err
	}
	var busy bool
	_, impatientErr := e.writer.conn.ExecContext(ctx, `PRAGMA busy_timeout = 20`)
	err := e.writer.conn.QueryRowContext(
		context.WithoutCancel(ctx),
		`PRAGMA wal_checkpoint(TRUNCATE)`,
	).Scan(
		&busy,
		new(int),
		new(int),
	)
	_, restoreErr := e.writer.conn.ExecContext(
		context.WithoutCancel(ctx),
		fmt.Sprintf(`PRAGMA busy_timeout = %d`, busyTimeout.Milliseconds()),
	)
	if busy {
		err = ErrBusy
	}
	return errors.Join(impatientErr, err, restoreErr)
}

func (e *sqliteEngine) close() error {
	for range cap(e.readers) {
		reader := <-e.readers
		reader.disconnect()
		defer reader.release() // a late caller gets an error from the closed pool, not an endless wait
	}
	_ = e.gate.enter(context.Background(), Bulk)
	defer e.gate.leave()
	e.writer.disconnect()
	return e.pool.Close()
}
