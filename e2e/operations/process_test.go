package operations_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestShutdownFinishesTheRequestsInHand(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		server := testkit.Serve(t, testkit.NewDatabase(t, engine))
		addr := strings.TrimPrefix(server.URL, "http://")
		body := testkit.Request(spansOf(1)...)
		conn := testkit.Must(net.Dial("tcp", addr))(t)
		defer conn.Close()
		replies := bufio.NewReader(conn)
		mustAnswer := func(status int) {
			t.Helper()
			response, err := http.ReadResponse(replies, nil)
			testkit.Check(t, err)
			defer response.Body.Close()
			if response.StatusCode != status {
				t.Fatalf("the request in hand got %s, want %d", response.Status, status)
			}
		}
		// The server says to continue only once its handler is reading the body.
		fmt.Fprintf(
			conn,
			"POST /v1/traces HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Type: application/x-protobuf\r\n"+
				"Content-Length: %d\r\nExpect: 100-continue\r\n\r\n",
			addr,
			server.LeadKey,
			len(body),
		)
		mustAnswer(http.StatusContinue)

		var stopping sync.WaitGroup
		stopping.Go(server.Stop)
		testkit.Eventually(t, "new connections are refused", func() bool { return !listens(addr) })
		testkit.Must(conn.Write(body))(t)
		mustAnswer(http.StatusOK)
		stopping.Wait()
		if !server.Cmd.ProcessState.Success() {
			t.Errorf("the server ended with %s", server.Cmd.ProcessState)
		}
		server.Restart()
		mustBeWhole(t, server.Lead(), testkit.TraceID(1))
	})
}

// The outage tests check the log too, where the database's own errors are in it.
func TestTheLogIsStructuredAndHoldsNoKeyOrContent(t *testing.T) {
	t.Parallel()
	database := testkit.NewDatabase(t, testkit.PostgreSQL)
	key := leadOf(t, database, "default")
	wrongKey := domain.KeyPrefix + strings.Repeat("a", 26)
	server := testkit.Serve(t, strings.Replace(database, "postgres@", "postgres:"+confidential+"@", 1),
		"--log-format", "json")
	startLoad(t, server.Site, key, neverFails).stop()
	cookie := server.SignIn(t, key)
	for _, caller := range []string{key, wrongKey} {
		for _, path := range []string{"/v1/traces", "/api/keys", "/mcp", "/signin", "/" + confidential} {
			testkit.Must(
				server.Try(http.MethodPost, path, caller, []byte(`{"`+confidential+`": "`+caller), "Content-Type",
					"application/json"),
			)(t)
		}
		for _, path := range []string{"/traces?q=", "/traces/", "/api/traces?since="} {
			get(t, server.Site, path+confidential, caller, "Cookie", cookie)
		}
	}
	server.Stop()
	mustKeepSecrets(t, server)
	for line := range strings.Lines(server.Output.String()) {
		if !json.Valid([]byte(line)) && !strings.HasPrefix(line, "Divergent is running at") {
			t.Errorf("a line is not JSON: %s", line)
		}
	}
}

func TestMetricsAreOnlyOnTheirOwnAddress(t *testing.T) {
	t.Parallel()
	addr := freeAddr(t)
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite), "--metrics-addr", addr)
	private := testkit.NewSite("http://" + addr)
	server.Send(t, server.LeadKey, spansOf(1)...)
	if metrics := string(
		get(t, private, "/metrics", "").Body,
	); !strings.Contains(
		metrics,
		fmt.Sprintf(`divergent_spans_total{result="accepted"} %d`, spansPerTrace),
	) {
		t.Errorf("the metrics don't count the spans:\n%s", metrics)
	}
	for _, path := range []string{"/metrics", "/api/metrics", "/debug/pprof/", "/debug/vars"} {
		if status := get(t, server.Site, path, server.LeadKey).Status; status == http.StatusOK {
			t.Errorf("the public port serves %s", path)
		}
	}
	if status := get(t, private, "/api/me", server.LeadKey).Status; status != http.StatusNotFound {
		t.Errorf("the metrics port answered %d to an API call", status)
	}
}
