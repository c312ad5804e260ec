package operations_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func setScore(t *testing.T, server *testkit.Process) error {
	judgement := domain.Judgement{Name: "tone", Value: domain.Category(domain.NewID("warm"))}
	_, err := server.Lead().SetScore(t.Context(), testkit.TraceID(1), judgement)
	return err
}

func mustSay(t *testing.T, err error, words string) {
	t.Helper()
	if !isUnavailable(err) || !strings.Contains(err.Error(), words) {
		t.Fatalf("want a 503 that says %q, got %v", words, err)
	}
}

func TestPostgreSQLsOwnNotationNamesADatabase(t *testing.T) {
	t.Parallel()
	database := testkit.NewDatabase(t, testkit.PostgreSQL)
	location := testkit.Must(url.Parse(database))(t)
	server := testkit.Serve(t, fmt.Sprintf("host=127.0.0.1 port=%s user=postgres password=hunter2 dbname=%s",
		location.Port(), location.Path[1:]))
	server.Send(t, server.LeadKey, spansOf(1)...)
	testkit.Equal(t, "traces in PostgreSQL", rowCounts(t, database)["traces"], 1)
	testkit.Equal(t, "files made", len(testkit.Must(os.ReadDir(server.Home))(t)), 0)
	testkit.Lacks(t, server.Output.String(), "hunter2")
}

// After a failover, old connections lead to a server that only reads, and new ones to one that writes.
func TestWritesResumeAfterPostgreSQLWasReadOnly(t *testing.T) {
	t.Parallel()
	database := testkit.NewDatabase(t, testkit.PostgreSQL)
	name := testkit.Must(url.Parse(database))(t).Path[1:]
	server := testkit.Serve(t, database)
	server.Send(t, server.LeadKey, spansOf(1)...)
	execute := func(statement string) {
		withSQL(t, testkit.NewDatabase(t, testkit.PostgreSQL), func(pool *sql.DB) { testkit.Must(pool.Exec(statement))(t) })
	}
	execute(`ALTER DATABASE ` + name + ` SET default_transaction_read_only = on`)
	execute(`SELECT pg_terminate_backend(pid, 30000) FROM pg_stat_activity WHERE datname = '` + name + `'`)
	testkit.Eventually(t, "/healthz says that the database is read-only", func() bool {
		return strings.Contains(string(get(t, server.Site, "/healthz", "").Body), "read-only")
	})
	mustSay(t, setScore(t, server), "read-only")
	testkit.Equal(t, "/readyz", get(t, server.Site, "/readyz", "").Status, http.StatusOK)
	together(t, 8, func(int) { mustBeWhole(t, server.Lead(), testkit.TraceID(1)) }) // on read-only connections

	execute(`ALTER DATABASE ` + name + ` RESET default_transaction_read_only`)
	_ = setScore(t, server) // this one finds out, and has all of them replaced
	for range 8 {
		testkit.Check(t, setScore(t, server))
	}
	testkit.Check(t, server.Lead().Health(t.Context()))
}

func TestAFrozenPostgreSQLIsNoticedAndASlowOneIsWaitedFor(t *testing.T) {
	t.Parallel()
	postgres, database := ownPostgres(t, "fsync=off")
	server := testkit.Serve(t, database)
	server.Send(t, server.LeadKey, spansOf(1)...)

	thaw := postgres.Freeze(t)
	together(t, 3, func(i int) {
		// Running into the limit of a minute gives another message.
		const noticed = "isn't answering"
		switch i {
		case 0:
			mustSay(t, setScore(t, server), noticed)
		case 1:
			_, err := server.Lead().Traces(t.Context(), domain.TraceQuery{})
			mustSay(t, err, noticed)
		case 2:
			mustSay(t, server.Lead().Health(t.Context()), "unavailable")
		}
	})
	thaw()
	testkit.Eventually(t, "a score is stored", func() bool { return setScore(t, server) == nil })

	withSQL(t, database, func(pool *sql.DB) {
		holder := testkit.Must(pool.BeginTx(context.Background(), nil))(t)
		testkit.Must(holder.Exec(`LOCK TABLE scores`))(t)
		go func() {
			_, _ = holder.Exec(`SELECT pg_sleep(7)`) // longer than it takes to give up on a frozen server
			_ = holder.Commit()
		}()
		testkit.Check(t, setScore(t, server))
	})
}
