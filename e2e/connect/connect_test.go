// Package connect_test follows docs/connect.md with the real SDKs and the real Collector, which .ci/setup installs.
// A test beside the first-run page checks that it shows the same snippets.
package connect_test

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// reader is someone following the page, with a server, an app's key and an empty folder.
type reader struct {
	*testkit.Process
	t           *testing.T
	key, folder string
}

func newReader(t *testing.T) reader {
	t.Parallel()
	server := testkit.Serve(t, filepath.Join(t.TempDir(), "divergent.db"))
	return reader{server, t, testkit.AddKey(t, server.Lead(), "app", "app").Secret, t.TempDir()}
}

func (r reader) inProject(path string) string {
	return testkit.Must(filepath.Abs(filepath.Join("..", "..", path)))(r.t)
}

// snippet is the first block of code under a heading, with this server's address.
func (r reader) snippet(heading string) string {
	page := testkit.Must(os.ReadFile(r.inProject("docs/connect.md")))(r.t)
	match := regexp.MustCompile("(?ms)^#+ " + heading + "$.*?^```\\w*\n(.*?)^```$").FindSubmatch(page)
	if match == nil {
		r.t.Fatalf("the page has no code under %q", heading)
	}
	return strings.ReplaceAll(string(match[1]), "http://127.0.0.1:7420", r.URL)
}

func (r reader) write(name, content string) string {
	path := filepath.Join(r.folder, name)
	testkit.Check(r.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// shell makes a command that runs a script after setting the page's variables.
func (r reader) shell(script string) *exec.Cmd {
	command := exec.Command("bash", "-ec", r.snippet("Connect an app")+script)
	command.Dir = r.folder
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"DIVERGENT_API_KEY=" + r.key,
		"TOOLS=" + r.inProject(".tools"),
	}
	return command
}

// run fails on any output too, since an SDK only warns of what it couldn't send.
func (r reader) run(script string) {
	r.t.Helper()
	output, err := r.shell(script).CombinedOutput()
	if err != nil || len(output) > 0 {
		r.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (r reader) runJavaScript(code string) {
	r.t.Helper()
	r.write("app.mjs", code)
	r.run(`ln -s "$TOOLS/javascript/node_modules" . && node app.mjs`)
}

func (r reader) traces() []domain.ListedTrace {
	return testkit.Must(r.Lead().Traces(r.t.Context(), domain.TraceQuery{}))(r.t).Traces
}

// wantOneTrace checks that one run of an app made one trace, and returns it.
func (r reader) wantOneTrace(spans int, input string) domain.ListedTrace {
	r.t.Helper()
	traces := r.traces()
	if len(traces) != 1 || traces[0].SpanCount != spans || domain.OrZero(traces[0].InputPreview) != input {
		r.t.Fatalf("got %s, want one trace of %d spans that asks %q", asJSON(r.t, traces), spans, input)
	}
	return traces[0]
}

func asJSON(t *testing.T, value any) string { return string(testkit.Must(json.Marshal(value))(t)) }

func TestPython(t *testing.T) {
	r := newReader(t)
	// OpenInference isn't packaged for conda-forge. It finds the provider as the library below does.
	snippet := regexp.MustCompile(`(?m)^.*OpenAIInstrumentor.*\n`).ReplaceAllString(r.snippet("Python"), "")
	r.write("app.py", snippet+`
with trace.get_tracer("app").start_as_current_span("run"):
    with trace.get_tracer("library").start_as_current_span("chat") as span:
        span.set_attribute("openinference.span.kind", "LLM")
        span.set_attribute("input.value", "Is the pool open?")
        for i in range(300):
            span.set_attribute(f"filler.{i}", i)
`)
	r.run(`"$TOOLS/python/bin/python" app.py`)
	r.wantOneTrace(2, "Is the pool open?")
}

func TestJavaScript(t *testing.T) {
	r := newReader(t)
	r.runJavaScript(r.snippet("JavaScript") + `
import { trace } from "@opentelemetry/api";
trace.getTracer("app").startActiveSpan("run", { attributes: { "input.value": "Is the pool open?" } }, (run) => {
  trace.getTracer("library").startSpan("chat").end();
  run.end();
});
await sdk.shutdown();
`)
	r.wantOneTrace(2, "Is the pool open?")
}

func TestLangfuseKeepsItsImagesAndScores(t *testing.T) {
	const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
	r := newReader(t)
	r.runJavaScript(`
import { LangfuseClient } from "@langfuse/client";
import { LangfuseSpanProcessor } from "@langfuse/otel";
import { startObservation } from "@langfuse/tracing";
import { NodeSDK } from "@opentelemetry/sdk-node";

const keys = { publicKey: "anything", secretKey: process.env.DIVERGENT_API_KEY };
const sdk = new NodeSDK({ spanProcessors: [new LangfuseSpanProcessor({ baseUrl: "` + r.URL + `", ...keys })] });
sdk.start();
const image = { type: "image_url", image_url: { url: "data:image/png;base64,` + pixel + `" } };
const look = startObservation("look", { input: [{ role: "user", content: [image] }] }, { asType: "generation" });
const langfuse = new LangfuseClient({ baseUrl: "` + r.URL + `", ...keys });
langfuse.score.trace(look, { name: "helpful", value: 1, dataType: "BOOLEAN", comment: "Thumbs up" });
langfuse.score.observation(look, { name: "tone", value: "warm" });
await langfuse.flush(); // ahead of the span
look.end();
await sdk.shutdown();
langfuse.score.create({ traceId: look.traceId, name: "relevance", value: 0.5 });
await langfuse.flush();
`)
	traces := r.traces()
	if len(traces) != 1 {
		t.Fatalf("got %s, want one trace", asJSON(t, traces))
	}
	root := testkit.Must(r.Lead().Trace(t.Context(), traces[0].ID, domain.SpanQuery{}))(t).Spans[0]
	span := testkit.Must(r.Lead().Span(t.Context(), traces[0].ID, root.ID))(t)
	testkit.Contains(t, asJSON(t, span.Input), `"type":"blob"`, pixel)
	testkit.Lacks(t, asJSON(t, span), "langfuseMedia", "langfuse.media")
	var scores []string
	for _, score := range testkit.Must(r.Lead().Annotations(t.Context(), traces[0].ID))(t).Scores {
		scores = append(scores, fmt.Sprintf("%s %s=%s on %q %s", score.Author.Name, score.Name, score.Value.JSON(),
			domain.OrZero(score.SpanID), domain.OrZero(score.Comment)))
	}
	slices.Sort(scores)
	testkit.Equal(t, "scores", scores,
		[]string{`app helpful=true on "" Thumbs up`, `app relevance=0.5 on "" `, `app tone="warm" on "` + root.ID + `" `})
}

func TestGo(t *testing.T) {
	r := newReader(t)
	program := r.write("main.go", `package main

import (
	"context"
	"log"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
`+r.snippet("Go")+`
	_, span := otel.Tracer("app").Start(ctx, "run")
	span.SetAttributes(attribute.String("input.value", "Is the pool open?"))
	span.End()
	return nil
}
`)
	output, err := exec.Command("go", "build", "-o", filepath.Join(r.folder, "app"), program).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	r.run("./app")
	r.wantOneTrace(1, "Is the pool open?")
}

func TestCollector(t *testing.T) {
	r := newReader(t)
	address := fmt.Sprintf("127.0.0.1:%d", testkit.Must(testkit.FreePort())(t))
	r.write("ours.yaml", r.snippet("Collector"))
	r.write("theirs.yaml", `receivers: {otlp: {protocols: {http: {endpoint: "`+address+`"}}}}
service: {telemetry: {metrics: {level: none}}}`)
	collector := r.shell(`exec "$TOOLS/collector" --config theirs.yaml --config ours.yaml`)
	output := &testkit.Output{}
	collector.Stderr = output
	testkit.Check(t, collector.Start())
	t.Cleanup(func() {
		_ = collector.Process.Kill()
		_ = collector.Wait()
		t.Log(output)
	})
	testkit.Eventually(t, "the Collector listens", func() bool {
		connection, err := net.Dial("tcp", address)
		return err == nil && connection.Close() == nil
	})

	app := testkit.NewSite("http://" + address)
	span := testkit.Span{Trace: 1, ID: 1, Attributes: testkit.Attributes{"gen_ai.operation.name": "chat"}}
	testkit.Must(app.Export("", testkit.Request(span)))(t)
	logs := `{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"eventName": "gen_ai.user.message",
		"traceId": "` + testkit.TraceID(1) + `", "spanId": "` + testkit.SpanID(1) + `",
		"body": {"stringValue": "Is the pool open?"}}]}]}]}`
	testkit.Must(app.Try(http.MethodPost, "/v1/logs", "", []byte(logs), "Content-Type", "application/json"))(t)
	testkit.Eventually(t, "the span and its message arrive", func() bool {
		traces := r.traces()
		return len(traces) > 0 && traces[0].InputPreview != nil
	})
	r.wantOneTrace(1, "Is the pool open?")
}

func TestCurlWorksAgainOnceItsTraceIsDeleted(t *testing.T) {
	r := newReader(t)
	for range 2 {
		testkit.Must(r.shell(r.snippet("curl")).Output())(t)
		trace := r.wantOneTrace(1, "Is this thing on?")
		testkit.Must(r.Lead().DeleteTrace(t.Context(), trace.ID))(t)
	}
}

// LiteLLM sends OTEL_EXPORTER_OTLP_HEADERS as it was written.
func TestAHeaderThatWasNotDecodedIsAccepted(t *testing.T) {
	r := newReader(t)
	curl := strings.Replace(r.snippet("curl"), "Bearer ", "Bearer%20", 1)
	testkit.Must(r.shell(curl).Output())(t)
	r.wantOneTrace(1, "Is this thing on?")
}
