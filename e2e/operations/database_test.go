package operations_test

import (
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database := testkit.NewDatabase(t, engine)
		leadOf(t, database, "default")
		withSQL(t, database, func(pool *sql.DB) {
			testkit.Must(pool.Exec(`INSERT INTO schema_version (version) VALUES (9999)`))(t)
		})
		contents := func() string {
			if engine == testkit.SQLite {
				return string(testkit.Must(os.ReadFile(database))(t))
			}
			return fmt.Sprint(rowCounts(t, database))
		}
		before := contents()
		div(t, "serve", "--db", database, "--addr", freeAddr(t)).mustFailWith(t, "newer")
		div(t, "admin", "create-key", "--db", database, "--name", "Other", "--scopes", "admin").mustFailWith(t, "newer")
		if contents() != before {
			t.Error("the database was changed")
		}
	})
}

func TestFilesAreReadableByTheirOwnerOnly(t *testing.T) {
	t.Parallel()
	server := testkit.Start(t, "serve")
	server.Send(t, server.LeadKey, spansOf(1)...)
	finish(t, testkit.Div(t, server.Home, "admin", "backup", filepath.Join("backups", "backup.db"))).mustSucceed(t)
	dashboard := testkit.Start(t, "dashboard", "--api-url", server.URL)

	var files []string
	for _, home := range []string{server.Home, dashboard.Home} {
		testkit.Check(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
			testkit.Check(t, err)
			if mode := testkit.Must(entry.Info())(t).Mode(); path != home && mode.Perm()&0o077 != 0 {
				t.Errorf("%s has mode %s", path, mode)
			}
			if !entry.IsDir() {
				files = append(files, entry.Name())
			}
			return nil
		}))
	}
	if want := []string{
		"backup.db",
		"divergent.db",
		"divergent.db-reserve",
		"divergent.db-shm",
		"divergent.db-wal",
		"session-secret",
	}; !slices.Equal(
		slices.Sorted(slices.Values(files)),
		want,
	) {
		t.Errorf("the files are %v, want %v", files, want)
	}
}

func TestCreateKeyWorksWithAServerRunningOrNot(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		database := testkit.NewDatabase(t, engine)
		create := func(flags ...string) result {
			return div(t, slices.Concat([]string{"admin", "create-key", "--db", database, "--org", "acme"}, flags)...)
		}
		first := create("--name", "Lead", "--scopes", "admin").mustSucceed(t).stdout
		if first != anyKey.FindString(first)+"\n" {
			t.Fatalf("it printed %q, and not only a key", first)
		}
		server := testkit.Serve(t, database)
		if server.LeadKey != "" {
			t.Error("a database with a key got a first key too")
		}
		load := startLoad(t, server.Site, strings.TrimSpace(first), neverFails)
		second := create("--name", "Judge", "--kind", "machine", "--scopes", "traces:read,scores:write").mustSucceed(
			t,
		).stdout
		me := testkit.Must(server.Client(second).Me(t.Context()))(t)
		if me.Org.Name != "acme" || me.Author.Kind != domain.Machine || me.Scopes.RoleName() != "Evaluator" {
			t.Errorf("the new key is %+v", me)
		}
		create("--name", "Judge", "--scopes", "review").mustFailWith(t, "Judge")
		create("--name", "Other", "--scopes", "everything").mustFailWith(t, "--scopes")
		create("--name", "Other", "--scopes", "review", "--kind", "robot").mustFailWith(t, "--kind")
		create("--scopes", "review").mustFailWith(t, "--name")
		load.finishAndVerify()
	})
}
