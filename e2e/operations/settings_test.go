package operations_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// startWith runs a server from its variables, and waits until it listens.
func startWith(t *testing.T, variables []string, args ...string) *testkit.Output {
	command := testkit.Div(t, t.TempDir(), args...)
	command.Env = append(command.Env, variables...)
	output := background(t, command)
	testkit.Eventually(t, "it listens", func() bool { return strings.Contains(output.String(), "listening") })
	return output
}

func TestVariablesStandForFlags(t *testing.T) {
	t.Parallel()
	const secret = "DIVERGENT_SESSION_SECRET=one that both processes know"
	database := testkit.NewDatabase(t, testkit.SQLite)
	addr := freeAddr(t)
	metricsAddr := freeAddr(t)
	dashboardAddr := freeAddr(t)
	key := leadOf(t, database, "default")
	site := testkit.NewSite("http://" + addr)
	output := startWith(t, []string{
		"DIVERGENT_DB=" + database,
		"DIVERGENT_ADDR=" + addr,
		"DIVERGENT_METRICS_ADDR=" + metricsAddr,
		"DIVERGENT_RETENTION=2d",
		"DIVERGENT_FEED_RETENTION=1s",
		"DIVERGENT_PUBLIC_URL=http://divergent.example.com/",
		"DIVERGENT_LOG_FORMAT=json",
		secret,
	}, "serve")
	if said := output.String(); !strings.Contains(said, "at http://divergent.example.com\n") ||
		!strings.Contains(said, `"msg":"listening"`) ||
		!listens(metricsAddr) {
		t.Error("the public URL, the log format or the metrics address was not taken")
	}
	site.Send(t, key, spansOf(1)...)
	lead := site.Client(key)
	if trace := testkit.Must(
		lead.WholeTrace(t.Context(), testkit.TraceID(1)),
	)(t).Trace; trace.ExpiresAt.Sub(trace.ReceivedAt).Round(
		time.Minute,
	) != 48*time.Hour {
		t.Errorf("a trace received at %s expires at %s", trace.ReceivedAt, trace.ExpiresAt)
	}
	testkit.Must(
		lead.SetScore(t.Context(), testkit.TraceID(1), domain.Judgement{Name: "seen", Value: domain.Bool(true)}),
	)(t)
	testkit.Eventually(t, "the feed is pruned", func() bool {
		return domain.HasCode(new(replica).catchUp(lead), domain.CursorExpired)
	})

	// A flag wins over its variable.
	startWith(t, []string{"DIVERGENT_API_URL=" + site.URL, "DIVERGENT_ADDR=" + addr, secret}, "dashboard", "--addr",
		dashboardAddr)
	if status := get(
		t,
		testkit.NewSite("http://"+dashboardAddr),
		"/traces",
		"",
		"Cookie",
		site.SignIn(t, key),
	).Status; status != http.StatusOK {
		t.Errorf("a dashboard with the same secret answered %d to the server's cookie", status)
	}
}

func TestABadSettingIsNamedAndNothingIsMade(t *testing.T) {
	t.Parallel()
	taken := strings.TrimPrefix(testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite)).URL, "http://")
	for _, bad := range []struct{ line, variable, says string }{
		{"serve --retention soon", "", "--retention"},
		{"serve --retention 30", "", "like 45s, 30m"},
		{"serve --retention -1h", "", "--retention"},
		{"serve --feed-retention 10ms", "", "1s or more"},
		{"serve --public-url divergent.example.com", "", "--public-url"},
		{"serve --public-url https://example.com/api", "", "uses itself"},
		{"serve --public-url https://example.com/a/../b", "", "in its path"},
		{"serve --oidc-issuer http://accounts.example.com --oidc-client-id div", "", "must use https"},
		{"serve --oidc-only", "", "--oidc-issuer"},
		{"serve --log-format xml", "", "text or json"},
		{"serve --addr 7420", "", "like 127.0.0.1:7420"},
		{"serve --addr=", "", "like 127.0.0.1:7420"},
		{"serve --addr " + taken, "", "--addr"},
		{"serve --metrics-addr " + taken, "", "--metrics-addr"},
		{"serve --db mysql://localhost/divergent", "", "postgres:// URL"},
		{"serve --db postgres://someone:" + confidential + "@" + freeAddr(t) + "/divergent", "", "refused"},
		{"serve --db postgres://someone:" + confidential + "@127.0.0.1:port/divergent", "", "opening the database"},
		{"serve", "DIVERGENT_RETENTION=soon", "DIVERGENT_RETENTION"},
		{"serve", "DIVERGENT_SESSION_SECRET=short", "at least 16"},
		{"dashboard", "", "api-url"},
		{"dashboard", "DIVERGENT_API_URL=localhost", "DIVERGENT_API_URL"},
	} {
		t.Run(strings.TrimSpace(bad.variable+" "+bad.line), func(t *testing.T) {
			home := t.TempDir()
			command := testkit.Div(t, home, strings.Fields(bad.line)...)
			command.Env = append(command.Env, strings.Fields("DIVERGENT_ADDR="+freeAddr(t)+" "+bad.variable)...)
			outcome := finish(t, command)
			outcome.mustFailWith(t, bad.says)
			if _, err := os.Stat(
				filepath.Join(home, ".local"),
			); err == nil ||
				strings.Contains(outcome.stderr, confidential) {
				t.Errorf("it made a data folder, or showed the password: %s", outcome.stderr)
			}
		})
	}
}
