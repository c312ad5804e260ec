// Package cli_test runs the real binary's client commands and MCP tools against a real server.
package cli_test

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/creack/pty"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// user runs div with a home folder, a server and perhaps a key.
type user struct {
	t              *testing.T
	home, url, key string
	stdin          []byte
}

// site is a server of one test's own, with its lead.
type site struct {
	*testkit.Process
	t    *testing.T
	lead user
	api  *client.Client
}

func newSite(t *testing.T, flags ...string) site {
	t.Parallel()
	server := testkit.Serve(t, filepath.Join(t.TempDir(), "divergent.db"), flags...)
	return site{server, t, user{t: t, home: t.TempDir(), url: server.URL, key: server.LeadKey}, server.Lead()}
}

func (s site) send(spans ...testkit.Span) { s.Send(s.t, s.LeadKey, spans...) }

func (s site) addUser(name, role string) user {
	return s.lead.withKey(testkit.AddKey(s.t, s.api, name, role).Secret)
}

func (s site) score(by user, trace uint64, name string, value domain.Value) domain.Score {
	return testkit.Must(
		s.Client(by.key).SetScore(s.t.Context(), testkit.TraceID(trace), domain.Judgement{Name: name, Value: value}),
	)(s.t)
}

// data is what the REST API gives the lead at a path.
func (s site) data(path string) any {
	return decode[map[string]any](s.t, string(testkit.Must(s.Try(http.MethodGet, path, s.LeadKey, nil))(s.t).Body))["data"]
}

// behind puts a proxy in front of the site. intercept reports whether it answered a request itself.
func (s site) behind(intercept func(http.ResponseWriter, *http.Request) bool) user {
	forward := httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(s.URL))(s.t))
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !intercept(w, r) {
			forward.ServeHTTP(w, r)
		}
	}))
	s.t.Cleanup(proxy.Close)
	return s.lead.at(proxy.URL)
}

func (u user) withKey(key string) user    { u.key = key; return u }
func (u user) at(url string) user         { u.url = url; return u }
func (u user) piping(stdin string) user   { u.stdin = []byte(stdin); return u }
func (u user) in(subtest *testing.T) user { u.t = subtest; return u }

func (u user) write(name string, content []byte) string {
	testkit.Check(u.t, os.WriteFile(filepath.Join(u.home, name), content, 0o600))
	return name
}

func (u user) read(name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join(u.home, name)))(u.t))
}

func (u user) command(args ...string) *exec.Cmd {
	command := testkit.Div(u.t, u.home, args...)
	command.Env = append(command.Env, "DIVERGENT_API_URL="+u.url, "DIVERGENT_API_KEY="+u.key)
	return command
}

func (u user) start(args ...string) testkit.Running {
	command := u.command(args...)
	command.Stdin = bytes.NewReader(u.stdin)
	return testkit.Launch(u.t, command)
}

func (u user) run(args ...string) (stdout string) {
	u.t.Helper()
	return u.start(args...).Succeed()
}

func (u user) fail(args ...string) (stderr string) {
	u.t.Helper()
	r := u.start(args...)
	if status := r.Status(); status != 1 {
		u.t.Fatalf("%q ended with status %d, not 1:\n%s%s", args, status, r.Out, r.Errors)
	}
	return r.Errors.String()
}

// onTerminal runs a command on a terminal of some width, types the user's input, and returns all that it showed.
func (u user) onTerminal(width uint16, args ...string) (shown string, status int) {
	command := u.command(args...)
	terminal := testkit.Must(pty.StartWithSize(command, &pty.Winsize{Cols: width, Rows: 40}))(u.t)
	defer terminal.Close()
	testkit.Must(terminal.Write(u.stdin))(u.t)
	output, _ := io.ReadAll(terminal) // it ends in an error once the command has gone
	_ = command.Wait()
	return strings.ReplaceAll(string(output), "\r\n", "\n"), command.ProcessState.ExitCode()
}

func awaitText(t *testing.T, output *testkit.Output, text string) {
	t.Helper()
	testkit.Eventually(t, "the output has "+text, func() bool { return strings.Contains(output.String(), text) })
}

// decode keeps the digits of numbers.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || decoder.More() {
		t.Fatalf("not one JSON value (%v): %.500s", err, text)
	}
	return value
}

func decodeLines[T any](t *testing.T, text string) (values []T) {
	t.Helper()
	for line := range strings.Lines(text) {
		values = append(values, decode[T](t, line))
	}
	return values
}

// largeInteger is one that a float64 would round.
const largeInteger = "9007199254740993"

// failedRun is a trace of an agent whose tool, span 3, failed.
func failedRun(trace uint64) []testkit.Span {
	chat := testkit.Chat(trace, "Where is my refund?", "I could not look it up.")
	chat.ID, chat.Parent = 2, 1
	return []testkit.Span{
		{
			Trace:    trace,
			ID:       1,
			Name:     "support-agent",
			End:      3 * time.Second,
			Resource: testkit.Attributes{"deployment.environment.name": "production"},
		},
		chat,
		{
			Trace:      trace,
			ID:         3,
			Parent:     1,
			Name:       "find_order",
			Start:      time.Second,
			End:        2 * time.Second,
			Error:      "the orders service timed out",
			Attributes: testkit.Attributes{"gen_ai.operation.name": "execute_tool", "order.id": int64(9007199254740993)},
		},
	}
}
