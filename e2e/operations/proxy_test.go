package operations_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"divergent/internal/testkit"
)

func TestSignInAndMCPWorkBehindATLSProxy(t *testing.T) {
	t.Parallel()
	const host = "divergent.example.com" // only ever sent as a header: the proxy is on loopback
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite), "--public-url", "https://"+host)
	proxy := httptest.NewTLSServer(httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(server.URL))(t)))
	defer proxy.Close()
	browser := proxy.Client()
	browser.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	send := func(method, path, body string, header http.Header) testkit.Reply {
		request := testkit.Must(http.NewRequest(method, proxy.URL+path, strings.NewReader(body)))(t)
		request.Host, request.Header = host, header
		response, err := browser.Do(request)
		testkit.Check(t, err)
		defer response.Body.Close()
		return testkit.Reply{
			Status: response.StatusCode,
			Header: response.Header,
			Body:   testkit.Must(io.ReadAll(response.Body))(t),
		}
	}

	signedIn := send(
		http.MethodPost,
		"/signin",
		"key="+server.LeadKey,
		http.Header{"Content-Type": {testkit.FormType}, "Origin": {"https://" + host}},
	)
	cookie := testkit.Must(http.ParseSetCookie(signedIn.Header.Get("Set-Cookie")))(t)
	if !cookie.Secure || !cookie.HttpOnly || !strings.HasPrefix(signedIn.Header.Get("Location"), "/") {
		t.Errorf("signing in answered %d with %v", signedIn.Status, signedIn.Header)
	}
	// With no traces yet, the page says where to send them.
	page := string(send(http.MethodGet, "/traces", "", http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}}).Body)
	if !strings.Contains(page, "https://"+host) || strings.Contains(page, server.URL) {
		t.Errorf("the first page doesn't give the public address alone:\n%s", page)
	}
	tools := send(http.MethodPost, "/mcp", `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`, http.Header{
		"Authorization": {
			"Bearer " + server.LeadKey,
		},
		"Content-Type": {"application/json"},
		"Accept":       {"application/json, text/event-stream"},
	})
	if !strings.Contains(string(tools.Body), "list_traces") {
		t.Errorf("MCP answered %d %s", tools.Status, tools.Body)
	}
}
