package dashboard_test

import (
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

func TestTwoReviewersScoreOneTrace(t *testing.T) {
	t.Parallel()
	t.Run("one process", func(t *testing.T) {
		m := newTeam(t)
		mainJob(t, m, m.URL, m.URL)
	})
	t.Run("separate dashboard", func(t *testing.T) {
		m := newTeam(t)
		mainJob(t, m, testkit.Start(t, "dashboard", "--api-url", m.URL).URL, m.URL)
	})
	t.Run("two servers on PostgreSQL", func(t *testing.T) {
		t.Parallel()
		database := testkit.NewDatabase(t, testkit.PostgreSQL)
		first := testkit.Serve(t, database)
		second := testkit.Serve(t, database)
		both := balance(t, first.URL, second.URL)
		mainJob(t, team{first, t, first.Lead()}, both, both)
	})
}

// balance sends each request to the next server in turn, and returns its own address.
func balance(t *testing.T, servers ...string) string {
	var requests atomic.Int64
	balancer := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) {
		server, _ := url.Parse(servers[int(requests.Add(1))%len(servers)])
		request.SetURL(server)
		request.Out.Host = request.In.Host
	}})
	t.Cleanup(balancer.Close)
	return balancer.URL
}

func mainJob(t *testing.T, m team, dashboard, endpoint string) {
	lead := signedIn(t, dashboard, m.LeadKey)
	lead.sees("main", "No traces yet", "OTEL_EXPORTER_OTLP_ENDPOINT="+endpoint)
	lead.open("/settings/keys")
	add := func(role, name string) string {
		lead.click("[name=role][value=" + role + "]")
		lead.fill("main [name=name]", name)
		lead.press("Enter")
		lead.sees(".fresh", name)
		return lead.text("[data-secret]")
	}
	appKey := add("App", "Shop")
	keyA := add("Reviewer", "Reviewer A")
	keyB := add("Reviewer", "Reviewer B")

	traceID := sendWithSDK(t, endpoint, appKey)
	m.SendCapture(t, appKey, captures.Named(t, "openinference-openai-agent-tools"))
	m.SendCapture(t, appKey, captures.Named(t, "vercel-ai7-anthropic-cache-stream"))

	a := signedIn(t, dashboard, keyA)
	b := signedIn(t, dashboard, keyB)
	a.sees(".traces", "weather-agent", "invoke_agent claude-sonnet-4-5", "Lisbon is 21 degrees", "84.5k",
		"Where is my parcel?")
	a.click(`a:has-text("support")`)
	a.at(traceID)
	a.sees("#pane", "Where is my parcel?", "It arrives on Thursday.")
	a.addScore("helpfulness", "4", "Clear")
	a.sees(score("helpfulness"), "Saved")

	b.open("/traces/" + traceID)
	b.sees("#side", "Reviewer A", "Clear")
	b.click(score("helpfulness") + `[value="2"]`)
	b.sees(score("helpfulness"), "Saved")
	before := m.scores(domain.ScoreQuery{Trace: traceID})
	if len(before) != 2 || before[0].Author.Name != "Reviewer A" || before[1].Author.Name != "Reviewer B" ||
		before[0].Source != "human" {
		t.Fatalf("want a score by each reviewer, got %+v", before)
	}

	a.click(score("helpfulness") + `[value="5"]`)
	m.stored("helpfulness=5 Clear", "helpfulness=2")
	after := m.scores(domain.ScoreQuery{Trace: traceID})
	testkit.Equal(t, "the changed score's id", after[0].ID, before[0].ID)
	testkit.Equal(t, "its creation time", after[0].CreatedAt, before[0].CreatedAt)
	testkit.Equal(t, "the other score", after[1], before[1])

	a.open("/traces")
	a.sees(".score-chip.mine", "helpfulness", "5", "2")
	a.lacks(keyA)
	if log := m.Output.String(); strings.Contains(log, keyA) || strings.Contains(log, "parcel") {
		t.Errorf("the log holds a key or a trace's content:\n%s", log)
	}
}

// sendWithSDK sends a trace as the first-run page says to, and returns its id.
func sendWithSDK(t *testing.T, url, key string) string {
	exporter := testkit.Must(otlptracehttp.New(
		t.Context(),
		otlptracehttp.WithEndpointURL(url+"/v1/traces"),
		otlptracehttp.WithHeaders(map[string]string{"Authorization": "Bearer " + key}),
		otlptracehttp.WithCompression(otlptracehttp.GzipCompression),
	))(t)
	provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
	ctx, root := provider.Tracer("shop").Start(t.Context(), "support")
	_, call := provider.Tracer("shop").Start(ctx, "chat")
	call.SetAttributes(attribute.String("gen_ai.operation.name", "chat"),
		attribute.String("gen_ai.input.messages", testkit.Messages("user", "Where is my parcel?")),
		attribute.String("gen_ai.output.messages", testkit.Messages("assistant", "It arrives on **Thursday**.")))
	call.End()
	root.End()
	testkit.Check(t, provider.Shutdown(t.Context()))
	return root.SpanContext().TraceID().String()
}
