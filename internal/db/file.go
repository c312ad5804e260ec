package db

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"

	"modernc.org/sqlite"
)

// Progress reports how far a long job has come.
type Progress func(done, total int64)

// Backup writes a consistent copy of a SQLite database, which may be in use, to a new file.
// The copy takes its name only once verify has passed it, since SQLite copies damaged pages without a word.
func Backup(ctx context.Context, from, to string, progress Progress, verify func(path string) error) error {
	if IsPostgres(from) {
		return errors.New("backup is for SQLite; back up PostgreSQL with pg_dump")
	}
	if IsPostgres(to) || checkLocation(to) != nil {
		return errors.New("backup writes a file; move to PostgreSQL with div admin copy")
	}
	if err := CheckSource(ctx, from); err != nil {
		return err
	}
	if _, err := os.Stat(to); err == nil {
		return fmt.Errorf("%s already exists; give a new file's name", to)
	}
	partial := to + ".partial"
	err := createPrivate(partial)
	if errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists: another backup is writing it, or was cut short; if so, delete it", partial)
	}
	if err != nil {
		return err
	}
	err = copyPages(ctx, from, partial, progress)
	if err == nil {
		err = verify(partial)
	}
	switch {
	case err == nil:
		return os.Rename(partial, to)
	case errors.Is(err, ErrDamaged): // most of it is still worth having
		damaged := to + ".damaged"
		return errors.Join(fmt.Errorf("%w; the copy is kept as %s", err, damaged), os.Rename(partial, damaged))
	default:
		return errors.Join(err, os.Remove(partial))
	}
}

// CheckSource refuses a path that Open would make a new database at, so that a mistyped one isn't taken as empty.
func CheckSource(ctx context.Context, path string) error {
	return onFile(ctx, path, func(*sql.Conn) error { return nil })
}

// onFile lends a connection to an existing SQLite database of ours, as it is.
func onFile(ctx context.Context, path string, work func(*sql.Conn) error) error {
	if err := checkLocation(path); err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return err
	}
	e, err := newSQLiteEngine(path)
	if err != nil {
		return err
	}
	defer e.close()
	conn, err := e.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.ExecContext(ctx, `SELECT count(*) FROM schema_version`)
	if errors.Is(explain(err), ErrDamaged) {
		return fmt.Errorf("%s is too damaged to open: %w", path, err)
	}
	if err != nil {
		return fmt.Errorf("%s is not a Divergent database: %w", path, err)
	}
	return explain(work(conn))
}

func copyPages(ctx context.Context, from, to string, progress Progress) error {
	target, err := sqliteURL(to)
	if err != nil {
		return err
	}
	return onFile(ctx, from, func(conn *sql.Conn) error {
		// Holding one snapshot keeps other processes' writes from restarting the copy.
		if _, err := conn.ExecContext(ctx, `BEGIN; SELECT count(*) FROM schema_version`); err != nil {
			return err
		}
		return conn.Raw(func(driver any) error {
			backup, err := driver.(backupSource).NewBackup(target)
			if err != nil {
				return err
			}
			return errors.Join(stepToEnd(ctx, backup, progress), backup.Finish())
		})
	})
}

type backupSource interface {
	NewBackup(target string) (*sqlite.Backup, error)
}

func stepToEnd(ctx context.Context, backup *sqlite.Backup, progress Progress) error {
	const pagesPerStep = 1024
	for ctx.Err() == nil {
		more, err := backup.Step(pagesPerStep)
		if err != nil {
			return err
		}
		progress(int64(backup.PageCount()-backup.Remaining()), int64(backup.PageCount()))
		if !more {
			return nil
		}
	}
	return ctx.Err()
}

// CheckPages has SQLite check every page and index of a file, and returns what it found wrong.
func CheckPages(ctx context.Context, path string) (faults []string, err error) {
	err = onFile(ctx, path, func(conn *sql.Conn) error {
		rows, err := conn.QueryContext(ctx, `PRAGMA integrity_check(20)`)
		if err != nil {
			return err
		}
		defer rows.Close()
		for rows.Next() {
			var report string
			if err := rows.Scan(&report); err != nil {
				return err
			}
			if report != "ok" {
				report = strings.TrimPrefix(report, "*** in database main ***\n")
				faults = append(faults, strings.Split(report, "\n")...)
			}
		}
		return rows.Err()
	})
	if errors.Is(err, ErrDamaged) {
		return append(faults, "the check of the pages could go no further"), nil
	}
	return faults, err
}

// Compact writes a SQLite database afresh. That gives its free pages back to the
// disk, and leaves no stray byte of what was deleted. It returns the file's sizes.
func Compact(ctx context.Context, path string) (before, after int64, err error) {
	if IsPostgres(path) {
		return 0, 0, errors.New("compact is for SQLite; on PostgreSQL, run VACUUM FULL")
	}
	before = fileSize(path) + fileSize(path+"-wal")
	err = onFile(ctx, path, func(conn *sql.Conn) error {
		// The search index only marks a trace as deleted, until its parts are merged.
		const rewrite = `PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
			INSERT INTO trace_terms (trace_terms) VALUES ('optimize'); VACUUM`
		if _, err := conn.ExecContext(ctx, rewrite); err != nil {
			return err
		}
		return checkTruncated(conn.QueryRowContext(ctx, truncateLog))
	})
	switch {
	case errors.Is(err, ErrBusy):
		err = errors.New("a long read kept the old pages in use; run this again, or with the server stopped")
	case errors.Is(err, ErrDiskFull):
		err = errors.New("the disk is full: this needs room for a copy beside the database, and for one in $TMPDIR")
	}
	return before, fileSize(path), err
}
