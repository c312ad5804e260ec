package db_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"divergent/internal/db"
	. "divergent/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

func open(t *testing.T, location string) *db.DB {
	database := Must(db.Open(t.Context(), location))(t)
	t.Cleanup(func() { Check(t, database.Close()) })
	return database
}

func exec(t *testing.T, database *db.DB, statements ...string) error {
	return database.Write(t.Context(), db.Interactive, func(tx *db.Tx) error {
		for _, statement := range statements {
			tx.Exec(statement)
		}
		return nil
	})
}

func settings(t *testing.T, database *db.DB, wanted ...string) (names []string) {
	Check(t, database.Read(t.Context(), func(tx *db.Tx) error {
		names = db.Column[string](tx,
			`SELECT name FROM settings WHERE value <> ? AND name IN (?) AND value = ? ORDER BY name`, "x", db.In(wanted),
			"")
		return nil
	}))
	return names
}

func TestAFailedTransactionLeavesNothing(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		database := open(t, NewDatabase(t, engine))
		const insert = `INSERT INTO settings VALUES ('a', '')`
		if exec(t, database, insert, insert, `SELECT 1`) == nil {
			t.Fatal("a failed statement went unreported")
		}
		func() {
			defer func() { _ = recover() }()
			_ = database.Write(t.Context(), db.Bulk, func(tx *db.Tx) error {
				tx.Exec(insert)
				panic(errors.New("a bug"))
			})
		}()
		if left := settings(t, database, "a"); left != nil {
			t.Fatalf("%v was stored", left)
		}
		Check(t, exec(t, database, insert))
	})
}

func TestListsAndBulkInsertsOfAnySize(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		database := open(t, NewDatabase(t, engine))
		var names []string
		var values []any
		for length := range 64 + 8 + 3 {
			names = append(names, strings.Repeat("a", length))
			values = append(values, names[length], "")
		}
		Check(t, database.Write(t.Context(), db.Bulk, func(tx *db.Tx) error {
			tx.Insert("settings", []string{"name", "value"}, values)
			return nil
		}))
		for size := range len(names) + 1 {
			if got := settings(t, database, names[:size]...); !slices.Equal(got, names[:size]) {
				t.Fatalf("a list of %d found %d", size, len(got))
			}
		}
	})
}

func TestServersCanMigrateAtOnceAndRefuseANewerSchema(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		location := NewDatabase(t, engine)
		var servers errgroup.Group
		for range 4 {
			servers.Go(func() error {
				database, err := db.Open(t.Context(), location)
				if err != nil {
					return err
				}
				return database.Close()
			})
		}
		Check(t, servers.Wait())
		Check(t, exec(t, open(t, location), `INSERT INTO schema_version VALUES (999)`))
		if _, err := db.Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), "newer") {
			t.Fatalf("got %v", err)
		}
	})
}

func TestSQLiteFilesArePrivateAndOurOwn(t *testing.T) {
	path := NewDatabase(t, SQLite) + " #1%41"
	Check(t, exec(t, open(t, path), `INSERT INTO settings VALUES ('a', '')`))
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if mode := Must(os.Stat(path + suffix))(t).Mode().Perm(); mode != 0o600 {
			t.Errorf("%s has the mode %v", path+suffix, mode)
		}
	}

	path = NewDatabase(t, SQLite)
	foreign := Must(sql.Open("sqlite", path))(t)
	defer foreign.Close()
	Must(foreign.Exec(`CREATE TABLE notes (text)`))(t)
	if _, err := db.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), "another program") {
		t.Fatalf("got %v", err)
	}
}

func TestConnectionSettingsNeverBecomeAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, location := range []string{
		"host=127.0.0.1 port=x password=hunter2",
		"Host=127.0.0.1;Database=div;Password=hunter2",
		"Server=127.0.0.1; Pwd=hunter2",
		`"host=127.0.0.1 password=hunter2"`,
		"div:hunter2@127.0.0.1/div",
		"postgres:/div:hunter2@127.0.0.1/div",
		"jdbc:postgresql://127.0.0.1/div?password=hunter2",
		"postgresql+psycopg://div:hunter2@127.0.0.1/div",
		":memory:",
	} {
		_, err := db.Open(t.Context(), location)
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", location, err)
		}
	}
	if files := Must(os.ReadDir("."))(t); len(files) > 0 {
		t.Errorf("it made %v", files)
	}
	for _, path := range []string{"year=2027/div.db", "me@work.db", "postgres.db", "hosts/div.db"} {
		open(t, path)
	}

	const settings = "host=127.0.0.1 port=x"
	Check(t, os.WriteFile(settings, nil, 0o600))
	if _, err := db.Open(t.Context(), settings); err == nil || !strings.Contains(err.Error(), "rename that file") {
		t.Errorf("with a file of that name, got %v", err)
	}
}

func TestShortReadsGoOnWhileLongJobsWait(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		database := open(t, NewDatabase(t, engine))
		ctx, leave := context.WithCancel(t.Context())
		var jobs errgroup.Group
		var reading atomic.Int32
		for range 40 {
			jobs.Go(func() error {
				done, err := database.AwaitLongTurn(ctx)
				if err != nil {
					return err
				}
				defer done()
				return database.Read(ctx, func(*db.Tx) error {
					reading.Add(1)
					<-ctx.Done()
					return ctx.Err()
				})
			})
		}
		Eventually(t, "two jobs are reading", func() bool { return reading.Load() >= 2 })
		Check(t, database.Health(t.Context()))
		if count := reading.Load(); count != 2 {
			t.Errorf("%d long jobs ran at once", count)
		}
		leave()
		if err := jobs.Wait(); !errors.Is(err, context.Canceled) {
			t.Errorf("the jobs ended with %v", err)
		}
	})
}

func TestAReadStopsBetweenRowsWhenItsCallerLeaves(t *testing.T) {
	database := open(t, NewDatabase(t, SQLite))
	ctx, leave := context.WithCancel(t.Context())
	rows := 0
	err := database.Read(ctx, func(tx *db.Tx) error {
		tx.Each(`SELECT name FROM sqlite_schema`, nil, func(db.Row) error {
			rows++
			leave()
			return nil
		})
		return nil
	})
	if rows != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("it read %d rows, and ended with %v", rows, err)
	}
}
