package db_test

import (
	"database/sql"
	"errors"
	"os"
	"slices"
	"strings"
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
		names = db.Column[string](
			tx,
			`SELECT name FROM settings WHERE value <> ? AND name IN (?) AND value = ? ORDER BY name`,
			"x",
			db.In(wanted),
			"",
		)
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
	open(t, path)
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
