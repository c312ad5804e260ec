package operations_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestTheManualsProxySettingsWork(t *testing.T) {
	t.Parallel()
	for name, start := range map[string]func(*tlsProxy, *testing.T){
		"nginx": (*tlsProxy).startNginx,
		"Caddy": (*tlsProxy).startCaddy,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proxy := newTLSProxy(t, start)
			t.Run("signing in", proxy.checkSigningIn)
			t.Run("OTLP over HTTP", proxy.checkOTLPOverHTTP)
			t.Run("OTLP over gRPC", proxy.checkOTLPOverGRPC)
			t.Run("following the feed", proxy.checkFeed)
			t.Run("a large import", proxy.checkLargeImport)
			t.Run("an export of what was imported", proxy.checkExport)
		})
	}
}

// signIn posts the form as a browser would.
func (p *tlsProxy) signIn(t *testing.T) *http.Cookie {
	form := strings.NewReader("key=" + p.server.LeadKey)
	reply := p.open(t, http.MethodPost, "/signin", form, "Content-Type", testkit.FormType, "Origin", p.url)
	testkit.Equal(t, "the status of signing in", reply.status, http.StatusSeeOther)
	return testkit.Must(http.ParseSetCookie(reply.header.Get("Set-Cookie")))(t)
}

func (p *tlsProxy) checkSigningIn(t *testing.T) {
	cookie := p.signIn(t)
	testkit.Equal(t, "Secure and HttpOnly", []bool{cookie.Secure, cookie.HttpOnly}, []bool{true, true})
	// With no traces yet, the page says where to send them.
	page := p.fetch(t, http.MethodGet, "/traces", nil, "Cookie", cookie.Name+"="+cookie.Value)
	testkit.Contains(t, page, p.url)
	testkit.Lacks(t, page, p.server.URL)
}

// largeTrace is over the 1 MiB that nginx allows a request by default.
func largeTrace(number uint64) []testkit.Span {
	spans := spansOf(number)
	spans[0].Attributes["padding"] = noise(number, 1<<20)
	return spans
}

func (p *tlsProxy) checkOTLPOverHTTP(t *testing.T) {
	request := bytes.NewReader(testkit.Request(largeTrace(1)...))
	p.fetch(t, http.MethodPost, "/v1/traces", request,
		"Authorization", p.bearer(), "Content-Type", "application/x-protobuf")
	mustBeWhole(t, p.server.Lead(), testkit.TraceID(1))
}

func (p *tlsProxy) checkOTLPOverGRPC(t *testing.T) {
	secure := grpc.WithTransportCredentials(credentials.NewClientTLSFromCert(p.trusted, ""))
	conn := testkit.Must(grpc.NewClient(p.addr, secure))(t)
	defer conn.Close()
	traces := ptraceotlp.NewGRPCClient(conn)
	keyed := metadata.AppendToOutgoingContext(t.Context(), "authorization", p.bearer())

	testkit.Must(traces.Export(keyed, ptraceotlp.NewExportRequestFromTraces(testkit.Traces(largeTrace(2)...))))(t)
	mustBeWhole(t, p.server.Lead(), testkit.TraceID(2))
	testkit.Must(plogotlp.NewGRPCClient(conn).Export(keyed, plogotlp.NewExportRequest()))(t)

	_, err := traces.Export(t.Context(), ptraceotlp.NewExportRequestFromTraces(testkit.Traces(spansOf(3)...)))
	testkit.Equal(t, fmt.Sprint("the code of ", err), status.Code(err), codes.Unauthenticated)
}

func (p *tlsProxy) checkFeed(t *testing.T) {
	command := testkit.Div(t, t.TempDir(), "scores", "--changes", "--resync", "--follow", "--json")
	command.Env = append(command.Env,
		"DIVERGENT_API_URL="+p.url, "DIVERGENT_API_KEY="+p.server.LeadKey, "SSL_CERT_FILE="+p.file)
	follower := background(t, command)
	// The first may be there when it starts. The others can only come as changes.
	for _, name := range []string{"first", "second", "third"} {
		judgement := domain.Judgement{Name: name, Value: domain.Number(1)}
		score := testkit.Must(p.server.Lead().SetScore(t.Context(), testkit.TraceID(1), judgement))(t)
		testkit.Eventually(t, "the score is printed", func() bool { return strings.Contains(follower.String(), score.ID) })
	}
}

// importedTraces, at 1 MiB each, are more than the 64 MiB that any other request may hold.
const importedTraces = 66

func (p *tlsProxy) checkLargeImport(t *testing.T) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	file := testkit.Must(form.CreateFormFile("file", "large.jsonl"))(t)
	for i := range uint64(importedTraces) {
		span := testkit.Span{Trace: 100 + i, ID: 1, Name: "imported"}
		span.Attributes = testkit.Attributes{"padding": strings.Repeat("padding ", 1<<17)}
		fmt.Fprintf(file, "%s\n", testkit.JSONRequest(span))
	}
	testkit.Check(t, form.Close())

	// The end is held back until a trace is stored, which a proxy that buffers uploads never lets happen.
	start := bytes.NewReader(body.Next(body.Len() - 1000))
	upload := io.MultiReader(start, untilStored{p.server.Lead(), testkit.TraceID(100)}, &body)
	cookie := p.signIn(t)
	page := p.fetch(t, http.MethodPost, "/import", upload,
		"Cookie", cookie.Name+"="+cookie.Value, "Content-Type", form.FormDataContentType(), "Origin", p.url)
	testkit.Contains(t, page, fmt.Sprintf("Imported %d traces", importedTraces))
}

// untilStored is an empty reader that ends only once a trace can be read.
type untilStored struct {
	api     *client.Client
	traceID string
}

func (u untilStored) Read([]byte) (int, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for ctx.Err() == nil {
		if _, err := u.api.WholeTrace(ctx, u.traceID); err == nil {
			return 0, io.EOF
		}
		time.Sleep(100 * time.Millisecond)
	}
	return 0, errors.New("nothing was stored while the upload was under way")
}

func (p *tlsProxy) checkExport(t *testing.T) {
	whole := p.fetch(t, http.MethodGet, "/api/export", nil, "Authorization", p.bearer())
	testkit.Equal(t, "imported traces in the export", strings.Count(whole, `"trace_name":"imported"`), importedTraces)

	// It is far more than sockets hold, so the server is still writing when it dies.
	cutOff := p.open(t, http.MethodGet, "/api/export", nil, "Authorization", p.bearer())
	testkit.Must(io.CopyN(io.Discard, cutOff.body, 1000))(t)
	p.server.Kill()
	if _, err := io.Copy(io.Discard, cutOff.body); err == nil {
		t.Error("an export that was cut off looks whole")
	}
}
