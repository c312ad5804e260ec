package operations_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"divergent/internal/testkit"
)

// failoverURL is the manual's URL for two hosts, pointed at a database on two servers.
func failoverURL(t *testing.T, database string, first, second *testkit.Postgres) string {
	example := documented(t, "postgresql.md", `'(postgres://[^']*target_session_attrs[^']*)'`)
	return adapted(t, example,
		"divergent@", "postgres@",
		"db1", fmt.Sprint("127.0.0.1:", first.Port),
		"db2", fmt.Sprint("127.0.0.1:", second.Port),
		"/divergent?", testkit.Must(url.Parse(database))(t).Path+"?",
	)
}

func TestServiceResumesAfterThePrimaryIsKilled(t *testing.T) {
	t.Parallel()
	primary, database := ownPostgres(t)
	standby := primary.StartStandby(t)
	server := testkit.Serve(t, failoverURL(t, database, primary, standby))
	probe := newProbe(t, server, database)
	load := startLoad(t, server.Site, server.LeadKey, isUnavailable)

	primary.Kill(t)
	probe.awaitRefusal(load)
	health := get(t, server.Site, "/healthz", "")
	testkit.Equal(t, "/healthz with no primary", health.Status, http.StatusServiceUnavailable)

	testkit.Check(t, standby.Promote())
	load.finishAndVerify()
	testkit.Check(t, server.Lead().Health(t.Context()))
	mustKeepSecrets(t, server)

	// A server can also start while the first host is gone.
	server.Stop()
	server.Restart()
	load.follower.mustAgree(t, server.Lead())
}

// A machine that loses its power or its network closes no connections. Calls that
// wait for it must be given up, although the URL's other host now answers.
func TestServiceResumesAfterThePrimaryGoesSilent(t *testing.T) {
	t.Parallel()
	primary, database := ownPostgres(t, "fsync=off")
	standby := primary.StartStandby(t)
	server := testkit.Serve(t, failoverURL(t, database, standby, primary))
	load := startLoad(t, server.Site, server.LeadKey, func(err error) bool {
		// Running into the limit of a minute gives another message.
		return isUnavailable(err) && strings.Contains(err.Error(), "isn't answering")
	})

	primary.Freeze(t)
	testkit.Check(t, standby.Promote())
	testkit.Eventually(t, "a call is given up", func() bool { return load.refused.Load() > 0 })
	load.finishAndVerify()
}
