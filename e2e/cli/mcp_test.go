package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"divergent/internal/access"
	"divergent/internal/domain"
	"divergent/internal/server"
	"divergent/internal/store"
	"divergent/internal/testkit"
)

func TestAnAgentFindsAFailedSpanAndScoresIt(t *testing.T) {
	for name, open := range transports {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.send(failedRun(1)...)
			s.send(testkit.Chat(2, "Hello", "Hi"))
			scopes := domain.Permissions{domain.ScopeRead, domain.ScopeWrite} // those of a key from div login
			key := domain.NewKey{Name: "Review agent", Kind: domain.Machine, Scopes: scopes}
			agent := open(t, s.lead.withKey(testkit.Must(s.api.CreateKey(t.Context(), key))(t).Secret))

			listed := agent.call("list_traces", arguments{"errors": true, "since": "1h", "session": nil})
			testkit.Equal(t, "the result", decode[any](t, listed), s.data("/api/traces?errors=true"))
			trace := decode[domain.TracePage](t, listed).Traces[0].ID
			page := decode[domain.TraceDetail](t, agent.call("get_trace", arguments{"trace": trace, "limit": 2}))
			spans := slices.Concat(
				page.Spans,
				decode[domain.TraceDetail](t,
					agent.call("get_trace", arguments{"trace": trace, "after": page.SpansNext})).Spans,
			)
			failed := spans[slices.IndexFunc(spans, func(span domain.SpanRow) bool { return span.Status == domain.StatusError })].ID
			testkit.Contains(t, agent.call("get_span", arguments{"trace": trace, "span": failed}),
				"the orders service timed out", largeInteger)

			var score domain.Score
			for _, value := range []domain.Value{domain.Number(-0.5), domain.Category("0.9"), domain.Bool(false)} {
				score = decode[domain.Score](
					t,
					agent.call("score_trace",
						arguments{"trace": trace, "span": failed, "name": "correct", "value": value, "comment": "No retry"}),
				)
				testkit.Equal(t, "the result", score.Value, value)
			}
			testkit.Equal(t, "the result", []string{score.Author.Name, score.Source, *score.SpanID, *score.Comment},
				[]string{"Review agent", "api", testkit.SpanID(3), "No retry"})
			testkit.Equal(t, "the result", testkit.Must(s.api.Annotations(t.Context(), trace))(t).Scores,
				[]domain.Score{score})
			testkit.Equal(t, "the result",
				decode[any](t, agent.call("list_traces", arguments{"score": "correct==false"})), decode[any](t, listed))
			testkit.Equal(t, "the result", decode[any](t, agent.call("list_scores", nil)), s.data("/api/scores"))

			queue := decode[domain.Queue](t, s.lead.run("queues", "create", "Failures", "--criteria", "correct", "--json")).ID
			testkit.Equal(t, "the result",
				agent.call("add_to_queue", arguments{"queue": queue, "filter": arguments{"errors": true}}),
				`{"added":1,"already":0}`)
			testkit.Equal(
				t, "the result",
				agent.call("add_to_queue",
					arguments{"queue": queue, "traces": []string{trace}, "spans": []arguments{{"trace": trace, "span": failed}}}),
				`{"added":1,"already":1}`,
			)
			testkit.Equal(t, "the result", decode[domain.Queues](t, agent.call("list_queues", nil)).Queues[0].Counts.Items, 2)

			agent.call("delete_score", arguments{"trace": trace, "score": score.ID})
			agent.call("delete_trace", arguments{"trace": trace})
			changes := decode[domain.ChangePage](t, agent.call("list_score_changes", arguments{"after": 3})).Changes
			testkit.Equal(t, "the result", []domain.ChangeOp{changes[0].Op, changes[1].Op},
				[]domain.ChangeOp{domain.ScoreDeleted, domain.TraceDeleted})
		})
	}
}

func TestToolErrorsCarryTheAPIsCode(t *testing.T) {
	s := newSite(t)
	trace := testkit.TraceID(1)
	for _, open := range transports {
		agent := open(t, s.lead)
		for _, c := range []struct {
			tool    string
			args    arguments
			code    domain.Code
			message string
		}{
			{"list_traces", arguments{"limit": 0}, domain.InvalidRequest, "limit must be a whole number from 1 to 200"},
			{"list_traces", arguments{"limit": 201}, domain.InvalidRequest, "from 1 to 200"},
			{"list_traces", arguments{"limit": 1.5}, domain.InvalidRequest, "whole number"},
			{"list_traces", arguments{"error": true}, domain.InvalidRequest, "error is not an argument"},
			{"list_traces", arguments{"name": 7}, domain.InvalidRequest, "name doesn't fit"},
			{"list_traces", arguments{"score": "good"}, domain.InvalidRequest, "helpfulness>=0.5"},
			{"list_scores", arguments{"limit": 0}, domain.InvalidRequest, "from 1 to 200"},
			{"list_score_changes", arguments{"limit": 0}, domain.InvalidRequest, "from 1 to 1000"},
			{"list_score_changes", arguments{"after": -1}, domain.InvalidRequest, "0 or more"},
			{"list_score_changes", arguments{"after": 99}, domain.CursorExpired, "snapshot_seq"},
			{"get_trace", arguments{"trace": trace, "limit": 0}, domain.InvalidRequest, "from 1 to 1000"},
			{"get_trace", nil, domain.InvalidRequest, "trace is required"},
			{"get_trace", arguments{"trace": trace}, domain.NotFound, "trace"},
			{"score_trace", arguments{"trace": trace, "name": "x", "value": []int{1}}, domain.InvalidRequest, "value"},
			{"add_to_queue", arguments{"queue": "q", "filter": arguments{"error": true}}, domain.InvalidRequest, "filter"},
		} {
			text, code := agent.try(c.tool, c.args)
			testkit.Equal(t, "the result", code, c.code)
			testkit.Contains(t, text, c.message)
		}
	}
	agent := overStdio(t, s.lead)
	s.Stop()
	text, code := agent.try("list_traces", nil)
	testkit.Equal(t, "the result", code, domain.Unavailable)
	testkit.Contains(t, text, s.URL)
}

func postMCP(t *testing.T, site testkit.Site, key, body string) testkit.Reply {
	return testkit.Must(
		site.Try(http.MethodPost, "/mcp", key, []byte(body), "Content-Type", "application/json", "Accept",
			"application/json, text/event-stream"),
	)(t)
}

func toolCall(id int, tool, args string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id,
		tool, args)
}

func TestOverHTTPTheKeyIsCheckedFirstAndNoSessionIsNeeded(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	revoked := testkit.AddKey(t, s.api, "Gone", "evaluator")
	testkit.Must(s.api.RevokeKey(t.Context(), revoked.ID))(t)
	for _, key := range []string{"", "div_wrong", revoked.Secret} {
		for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
			reply := testkit.Must(s.Try(method, "/mcp", key, []byte("not JSON")))(t)
			testkit.Equal(t, "the result", []any{reply.Status, reply.Header.Get("WWW-Authenticate")},
				[]any{http.StatusUnauthorized, "Bearer"})
		}
	}
	reply := postMCP(t, s.Site, s.LeadKey,
		toolCall(1, "get_span", fmt.Sprintf(`{"trace":%q,"span":%q}`, testkit.TraceID(1), testkit.SpanID(3))))
	testkit.Equal(t, "the result", reply.Header.Get("Mcp-Session-Id"), "")
	testkit.Contains(t, string(reply.Body),
		`"order.id":`+largeInteger) // in the structured content, where quotes aren't escaped
	testkit.Contains(t, string(postMCP(t, s.Site, s.LeadKey, toolCall(1, "list_traces", "null")).Body),
		testkit.TraceID(1))
}

func TestOverHTTPADatabaseThatIsDownCanBeRetried(t *testing.T) {
	t.Parallel()
	data := testkit.Must(store.Open(t.Context(), filepath.Join(t.TempDir(), "divergent.db"), store.Options{}))(t)
	key := testkit.Must(access.Service{Store: data}.FirstKey(t.Context()))(t)
	site := httptest.NewServer(server.Handler(data, server.Options{SessionSecret: strings.Repeat("s", 32)}))
	defer site.Close()
	data.Close()
	reply := postMCP(t, testkit.NewSite(site.URL), key.Secret, toolCall(1, "list_traces", "{}"))
	testkit.Equal(t, "the result", []any{reply.Status, reply.Header.Get("Retry-After")},
		[]any{http.StatusServiceUnavailable, "2"})
}

func TestOverHTTPBehindATLSProxyOnTheSameMachine(t *testing.T) {
	s := newSite(t, "--public-url", "https://divergent.example.com")
	s.send(failedRun(1)...)
	proxy := httptest.NewTLSServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		r.SetURL(testkit.Must(url.Parse(s.URL))(t))
		r.SetXForwarded()
		r.Out.Host = "divergent.example.com"
	}})
	t.Cleanup(proxy.Close)
	testkit.Contains(t,
		connectHTTP(t, proxy.URL+"/mcp", "Bearer "+s.LeadKey, proxy.Client().Transport).call("list_traces", nil),
		testkit.TraceID(1))
}

func TestOverStdioCallsAreAnsweredThoughInputHasEnded(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	replies := s.lead.piping(
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
` + toolCall(
			2,
			"list_traces",
			"{}",
		) + "\n",
	).run("mcp")
	testkit.Equal(t, "the result", len(decodeLines[any](t, replies)), 2)
	testkit.Contains(t, replies, testkit.TraceID(1))
}
