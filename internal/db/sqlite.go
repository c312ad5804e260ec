package db

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"time"

	sqlite3 "modernc.org/sqlite/lib"
)

// How long to wait for another process, such as `div admin`, that is writing.
const busyTimeout = 10 * time.Second

const (
	pageBytes = 4096

	// FULL syncs every commit. secure_delete zeroes what is deleted.
	writerPragmas = `PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
		PRAGMA temp_store = MEMORY; PRAGMA cache_size = -8000;
		PRAGMA wal_autocheckpoint = 2000; PRAGMA journal_size_limit = 33554432`
	readerPragmas = `PRAGMA query_only = ON; PRAGMA cache_size = -2000`

	noPageLimit = 1<<32 - 2 // SQLite's own
	// With this much room, no one write can use it up.
	ampleBytes = 4 << 30
)

// sqliteEngine has one connection that writes, and a few beside it that read.
type sqliteEngine struct {
	location    string // as a URL
	pool        *sql.DB
	gate        gate
	writer      *sqliteConn
	idleReaders chan *sqliteConn
	reserve     reserve
	isClosed    atomic.Bool
}

var errClosed = errors.New("the database is closed")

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

// openSQLite opens a file for reading and writing, and makes it if need be.
func openSQLite(ctx context.Context, path string) (engine, error) {
	if err := createPrivate(path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	e, err := newSQLiteEngine(path)
	if err != nil {
		return nil, err
	}
	e.reserve.adjust(e.reserve.measure(0)) // even opening the log takes some room
	if err := e.useWAL(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, explain(err)), e.close())
	}
	return e, nil
}

// newSQLiteEngine doesn't touch the file yet.
func newSQLiteEngine(path string) (*sqliteEngine, error) {
	location, err := sqliteURL(path)
	if err != nil {
		return nil, err
	}
	pool, err := sql.Open("sqlite", location)
	if err != nil {
		return nil, err
	}
	readers := min(max(4, runtime.GOMAXPROCS(0)), 16)
	e := &sqliteEngine{
		location:    location,
		pool:        pool,
		idleReaders: make(chan *sqliteConn, readers),
		reserve:     reserve{database: path},
	}
	open := func() (driver.Conn, error) {
		if e.isClosed.Load() {
			return nil, errClosed
		}
		return pool.Driver().Open(location)
	}
	e.writer = &sqliteConn{open: open, gate: &e.gate, release: e.gate.leave, pragmas: writerPragmas}
	for range readers {
		reader := &sqliteConn{open: open, pragmas: readerPragmas}
		reader.release = func() { e.idleReaders <- reader }
		e.idleReaders <- reader
	}
	return e, nil
}

func (e *sqliteEngine) useWAL(ctx context.Context) error {
	const isForeign = `SELECT count(*) > 0 AND total(name = 'schema_version') = 0 FROM sqlite_schema`
	var foreign bool
	if err := e.pool.QueryRowContext(ctx, isForeign).Scan(&foreign); err != nil {
		return err
	}
	if foreign {
		return errors.New("this is another program's database")
	}
	// Changing the journal mode doesn't wait for a lock, so two first starts at once need the retry.
	deadline := time.Now().Add(busyTimeout)
	for {
		_, err := e.pool.ExecContext(ctx, fmt.Sprintf(`PRAGMA page_size = %d; PRAGMA journal_mode = WAL`, pageBytes))
		if sqliteCode(err) != sqlite3.SQLITE_BUSY || time.Now().After(deadline) {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func (e *sqliteEngine) readers() int { return cap(e.idleReaders) }

func (e *sqliteEngine) beginRead(ctx context.Context) (connection, error) {
	select {
	case reader := <-e.idleReaders:
		return reader, reader.begin(ctx, "BEGIN")
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (e *sqliteEngine) beginWrite(ctx context.Context, priority Priority) (connection, error) {
	if err := e.gate.enter(ctx, priority); err != nil {
		return nil, err
	}
	ctx = context.WithoutCancel(ctx)
	if err := e.limitGrowth(ctx); err != nil {
		e.gate.leave()
		return nil, err
	}
	return e.writer, e.writer.begin(ctx, "BEGIN IMMEDIATE")
}

// limitGrowth keeps the next write from growing the file into the reserve. The caller holds the gate.
func (e *sqliteEngine) limitGrowth(ctx context.Context) error {
	writer := e.writer
	writer.caller = ctx
	if err := writer.connect(); err != nil {
		return err
	}
	pages, err := queryInt(writer, `PRAGMA page_count`)
	if err != nil {
		return err
	}
	disk := e.reserve.measure(pages * pageBytes)
	if disk.needsEmptyLog() {
		_ = e.emptyLog() // if a read is in the way, this write has less room
		disk = e.reserve.measure(pages * pageBytes)
	}
	writer.lowOnDisk = e.reserve.adjust(disk)
	switch {
	case writer.lowOnDisk:
		_ = e.emptyLog() // again, since that may have needed the reserve
		return writer.limitPages(pages)
	case disk.room < ampleBytes:
		return writer.limitPages(pages + disk.growth()/pageBytes)
	default:
		return writer.limitPages(noPageLimit)
	}
}

// checkWritable fails if the file can't grow, and has little room inside it.
func (e *sqliteEngine) checkWritable(ctx context.Context) error {
	const enoughFreePages = 256
	reader, err := e.beginRead(ctx)
	if err != nil {
		return err
	}
	pages, pagesErr := queryInt(reader, `PRAGMA page_count`)
	freePages, freeErr := queryInt(reader, `PRAGMA freelist_count`)
	if err := errors.Join(pagesErr, freeErr, reader.end(false)); err != nil {
		return err
	}
	low := e.reserve.adjust(e.reserve.measure(pages * pageBytes))
	if low && freePages < enoughFreePages {
		return ErrDiskFull
	}
	return nil
}

func queryInt(conn connection, query string) (value int64, err error) {
	err = conn.query(query, nil, func(row Row) error { return row.Scan(&value) })
	return value, err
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
	e.writer.caller = context.WithoutCancel(ctx)
	if err := e.writer.connect(); err != nil {
		return err
	}
	return e.emptyLog()
}

// emptyLog copies the log into the file and truncates it, without waiting long for readers. The caller holds the gate.
func (e *sqliteEngine) emptyLog() error {
	writer := e.writer
	if err := writer.pragma(`PRAGMA busy_timeout = 20`); err != nil {
		return err
	}
	err := writer.query(truncateLog, nil, checkTruncated)
	return errors.Join(err, writer.pragma(fmt.Sprintf(`PRAGMA busy_timeout = %d`, busyTimeout.Milliseconds())))
}

const truncateLog = `PRAGMA wal_checkpoint(TRUNCATE)`

func checkTruncated(result Row) error {
	var busy bool
	var logged, copied int
	err := result.Scan(&busy, &logged, &copied)
	if busy {
		return ErrBusy
	}
	return err
}

func (e *sqliteEngine) close() error {
	e.isClosed.Store(true)
	for range e.readers() {
		reader := <-e.idleReaders
		reader.disconnect()
		defer reader.release() // a late caller gets an error, not an endless wait
	}
	_ = e.gate.enter(context.Background(), Bulk)
	defer e.gate.leave()
	e.writer.disconnect()
	return e.pool.Close()
}

// openForMigration waits as long as another process's upgrade may take.
func (e *sqliteEngine) openForMigration() (*sql.DB, error) {
	location, _, _ := strings.Cut(e.location, "?")
	return sql.Open("sqlite", location+"?_txlock=immediate&_pragma=busy_timeout(600000)"+
		"&_pragma=synchronous(full)&_pragma=fullfsync(on)&_pragma=secure_delete(on)")
}
