// Package operations_test runs real processes through what happens in production: crashes, outages, floods and moves.
package operations_test

import (
	"database/sql"
	"encoding/hex"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"divergent/internal/db"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) {
	http.DefaultTransport.(*http.Transport).MaxIdleConnsPerHost = 64
	testkit.Main(m)
}

type result struct {
	stdout, stderr string
	failed         bool
}

// finish runs a command that should end by itself.
func finish(t *testing.T, command *exec.Cmd) result {
	run := testkit.Launch(t, command)
	failed := run.Status() != 0
	return result{run.Out.String(), run.Errors.String(), failed}
}

func div(t *testing.T, args ...string) result { return finish(t, testkit.Div(t, t.TempDir(), args...)) }

func (r result) mustSucceed(t *testing.T) result {
	t.Helper()
	if r.failed {
		t.Fatalf("div failed: %s", r.stderr)
	}
	return r
}

func (r result) mustFailWith(t *testing.T, words string) {
	t.Helper()
	if !r.failed || r.stdout != "" || !strings.Contains(r.stderr, words) {
		t.Errorf("want a failure that says %q, got %+v", words, r)
	}
}

// leadOf makes an org with a lead, and returns the key.
func leadOf(t *testing.T, database, org string) string {
	t.Helper()
	made := div(t, "admin", "create-key", "--db", database, "--org", org, "--name", "Lead", "--scopes", "admin")
	return strings.TrimSpace(made.mustSucceed(t).stdout)
}

// ownPostgres starts a server that no other test uses, with its default of synced commits, and makes a database.
func ownPostgres(t *testing.T, settings ...string) (*testkit.Postgres, string) {
	postgres := testkit.Must(testkit.StartPostgres(settings...))(t)
	t.Cleanup(postgres.Close)
	return postgres, testkit.Must(postgres.NewDatabase(t.Context()))(t)
}

// withSQL looks at a database behind the product's back.
func withSQL(t *testing.T, database string, look func(*sql.DB)) {
	driver := "sqlite"
	if db.IsPostgres(database) {
		driver = "pgx"
	}
	pool := testkit.Must(sql.Open(driver, database))(t)
	defer pool.Close()
	look(pool)
}

func column[T any](t *testing.T, database, query string) (values []T) {
	t.Helper()
	withSQL(t, database, func(pool *sql.DB) {
		rows, err := pool.Query(query)
		testkit.Check(t, err)
		defer rows.Close()
		for rows.Next() {
			var value T
			testkit.Check(t, rows.Scan(&value))
			values = append(values, value)
		}
		testkit.Check(t, rows.Err())
	})
	return values
}

// rowCounts goes by the catalogue, so that it covers tables added later.
func rowCounts(t *testing.T, database string) map[string]int {
	tables := `SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite%'`
	if db.IsPostgres(database) {
		tables = `SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename <> 'schema_lock'`
	}
	counts := map[string]int{}
	for _, table := range column[string](t, database, tables) {
		counts[table] = column[int](t, database, `SELECT count(*) FROM `+table)[0]
	}
	return counts
}

// together runs jobs at once, and ends the test if one failed.
func together(t *testing.T, jobs int, job func(i int)) {
	t.Helper()
	var group sync.WaitGroup
	for i := range jobs {
		group.Go(func() { job(i) })
	}
	group.Wait()
	if t.Failed() {
		t.FailNow()
	}
}

func get(t *testing.T, site testkit.Site, path, key string, headers ...string) testkit.Reply {
	t.Helper()
	return testkit.Must(site.Try(http.MethodGet, path, key, nil, headers...))(t)
}

// background starts a command, which is killed when the test ends.
func background(t *testing.T, command *exec.Cmd) *testkit.Output {
	output := &testkit.Output{}
	command.Stdout, command.Stderr = output, output
	testkit.Launch(t, command)
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("%s wrote:\n%s", command, output)
		}
	})
	return output
}

func freeAddr(t *testing.T) string {
	return fmt.Sprint("127.0.0.1:", testkit.Must(testkit.FreePort())(t))
}

func listens(addr string) bool {
	conn, err := net.Dial("tcp", addr)
	if err == nil {
		_ = conn.Close()
	}
	return err == nil
}

// noise is so many random bytes, in hex.
func noise(seed uint64, size int) string {
	random := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed), byte(seed >> 8), byte(seed >> 16)}).Read(random)
	return hex.EncodeToString(random)
}
