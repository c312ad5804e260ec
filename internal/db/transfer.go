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
func Backup(ctx context.Context, from, to string, progress Progress) (err error) {
	if IsPostgres(from) {
		return errors.New("backup is for SQLite; back up PostgreSQL with pg_dump")
	}
	if strings.Contains(to, "://") {
		return errors.New("backup writes a file; move to PostgreSQL with div admin copy")
	}
	if err := CheckSource(ctx, from); err != nil {
		return err
	}
	if _, err := os.Stat(to); err == nil {
		return fmt.Errorf("%s already exists; give a new file's name", to)
	}
	// A backup that was cut short must not pass for a whole one, so it takes its name last.
	partial := to + ".partial"
	if err := createPrivate(partial); errors.Is(err, os.ErrExist) {
		return fmt.Errorf("%s exists: another backup is writing it, or was cut short; if so, delete it", partial)
	} else if err != nil {
		return err
	}
	if err := copyPages(ctx, from, partial, progress); err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return os.Rename(partial, to)
}

// CheckSource refuses a path that Open would make a new database at, so that a mistyped one isn't copied as empty.
func CheckSource(ctx context.Context, path string) error {
	return onSnapshot(ctx, path, func(any) error { return nil })
}

// onSnapshot lends the driver's connection to an existing database, inside one read transaction.
func onSnapshot(ctx context.Context, path string, work func(driver any) error) error {
	_, statErr := os.Stat(path)
	location, pathErr := sqliteURL(path)
	if err := errors.Join(statErr, pathErr); err != nil {
		return err
	}
	pool, err := sql.Open("sqlite", location)
	if err != nil {
		return err
	}
	defer pool.Close()
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, `BEGIN; SELECT count(*) FROM schema_version`); err != nil {
		return fmt.Errorf("%s is not a Divergent database: %w", path, err)
	}
	return conn.Raw(work)
}

func copyPages(ctx context.Context, from, to string, progress Progress) error {
	target, err := sqliteURL(to)
	if err != nil {
		return err
	}
	// Holding one snapshot keeps other processes' writes from restarting the copy.
	return onSnapshot(ctx, from, func(driver any) error {
		backup, err := driver.(interface {
			NewBackup(string) (*sqlite.Backup, error)
		}).NewBackup(target)
		if err != nil {
			return err
		}
		for more := true; more && err == nil; {
			more, err = backup.Step(1024)
			if err == nil {
				err = ctx.Err()
				progress(int64(backup.PageCount()-backup.Remaining()), int64(backup.PageCount()))
			}
		}
		return errors.Join(err, backup.Finish())
	})
}

// Tables lists a SQLite database's ordinary tables. Going by the catalogue means
// that no table added later can be left out. The search index isn't among them.
func (tx *Tx) Tables() []string {
	return Column[string](tx, `SELECT name FROM pragma_table_list
		WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%' AND name <> 'schema_version' ORDER BY name`)
}

// CopyTable copies every row of a table from SQLite, and calls copied as it goes.
func CopyTable(from, to *Tx, table string, copied func(rows int)) {
	const batchBytes = 4 << 20
	var columns []string
	var isBoolean []bool
	from.Each(`SELECT name, type = 'BOOLEAN' FROM pragma_table_info(?)`, Args(table), func(row Row) error {
		columns = append(columns, "")
		isBoolean = append(isBoolean, false)
		return row.Scan(&columns[len(columns)-1], &isBoolean[len(columns)-1])
	})
	var batch []any
	size := 0
	flush := func() {
		to.Insert(table, columns, batch)
		copied(len(batch) / max(1, len(columns)))
		batch, size = batch[:0], 0
	}
	values := make([]any, len(columns))
	pointers := make([]any, len(columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	from.Each(`SELECT `+strings.Join(columns, ",")+` FROM `+table, nil, func(row Row) error {
		if err := row.Scan(pointers...); err != nil {
			return err
		}
		for i, value := range values {
			switch typed := value.(type) {
			case int64:
				if isBoolean[i] {
					value = typed != 0
				}
			case []byte:
				size += len(typed)
			case string:
				size += len(typed)
			}
			batch = append(batch, value)
			size = size + 32
		}
		if size >= batchBytes {
			flush()
		}
		return to.err
	})
	flush()
}
