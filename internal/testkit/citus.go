package testkit

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
)

// CitusURL names a database on a Citus coordinator, under make test-citus. Otherwise it is empty.
func CitusURL() string { return os.Getenv("TEST_CITUS_URL") }

// NewCitusSchema returns the location of an empty schema on that cluster. Citus has to be set up in
// each database anew, so tests share one.
func NewCitusSchema(t testing.TB) string {
	t.Helper()
	if CitusURL() == "" {
		t.Fatalf("set TEST_CITUS_URL to a database on a Citus coordinator")
	}
	schema := "test_" + strings.ToLower(rand.Text())
	run := func(statement string) {
		ctx := context.Background()
		conn := Must(pgx.Connect(ctx, CitusURL()))(t)
		defer conn.Close(ctx)
		Must(conn.Exec(ctx, statement))(t)
	}
	run(`CREATE SCHEMA ` + schema)
	t.Cleanup(func() { run(`DROP SCHEMA ` + schema + ` CASCADE`) })

	location := Must(url.Parse(CitusURL()))(t)
	query := location.Query()
	query.Set("search_path", schema)
	location.RawQuery = query.Encode()
	return location.String()
}
