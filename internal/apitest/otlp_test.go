package apitest_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

const (
	protobuf = "application/x-protobuf"
	jsonType = "application/json"
)

var encodings = map[string]func(...Span) []byte{protobuf: Request, jsonType: JSONRequest}

func (w *world) post(contentType string, body []byte, headers ...string) Reply {
	w.t.Helper()
	return Must(
		w.Try(http.MethodPost, "/v1/traces", w.lead.Secret, body, append(headers, "Content-Type", contentType)...),
	)(
		w.t,
	)
}

// accepted reads an export response with the Collector's own decoder, and checks how many spans it refuses.
func accepted(t *testing.T, reply Reply, contentType string, rejected int64, words ...string) {
	t.Helper()
	if reply.Status != http.StatusOK || reply.Header.Get("Content-Type") != contentType {
		t.Fatalf("got %d %s %q", reply.Status, reply.Header.Get("Content-Type"), reply.Body)
	}
	response := ptraceotlp.NewExportResponse()
	Check(
		t,
		map[string]func([]byte) error{protobuf: response.UnmarshalProto, jsonType: response.UnmarshalJSON}[contentType](
			reply.Body,
		),
	)
	equal(t, "rejected spans", response.PartialSuccess().RejectedSpans(), rejected)
	contains(t, response.PartialSuccess().ErrorMessage(), words...)
	if rejected == 0 && len(reply.Body) > len("{}") {
		t.Fatalf("partial_success should be unset: %q", reply.Body)
	}
}

// rejected checks that a failure is a google.rpc.Status in the request's encoding.
func rejected(t *testing.T, reply Reply, contentType string, httpStatus int, code codes.Code, words ...string) {
	t.Helper()
	equal(t, "status and type", []any{reply.Status, reply.Header.Get("Content-Type")}, []any{httpStatus, contentType})
	var failure status.Status
	Check(
		t,
		map[string]func([]byte, proto.Message) error{protobuf: proto.Unmarshal, jsonType: protojson.Unmarshal}[contentType](
			reply.Body,
			&failure,
		),
	)
	equal(t, "code", codes.Code(failure.GetCode()), code)
	contains(t, failure.GetMessage(), words...)
}

func TestOTLPRepliesInTheRequestsEncoding(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		for contentType, encode := range encodings {
			w := w.org(contentType)
			accepted(t, w.post(contentType, encode()), contentType, 0)
			accepted(t, w.post(contentType+"; charset=utf-8", encode(Chat(1, "a", "b"))), contentType, 0)
			accepted(t, w.post(contentType, Gzip(encode(Chat(2, "a", "b"))), "Content-Encoding", "gzip"), contentType, 0)

			ofUnknownLength := io.MultiReader(bytes.NewReader(encode(Chat(3, strings.Repeat("a ", 400_000), "b"))))
			chunked := Must(http.NewRequest(http.MethodPost, w.URL+"/api/public/otel/v1/traces", ofUnknownLength))(t)
			chunked.Header.Set("Content-Type", contentType)
			chunked.SetBasicAuth("public", w.lead.Secret)
			response, err := http.DefaultClient.Do(chunked)
			Check(t, err)
			Check(t, response.Body.Close())

			noID := Span{Trace: 4, ID: 0}
			noTrace := Span{ID: 1, Edit: func(span ptrace.Span) { span.SetTraceID(pcommon.TraceID{}) }}
			accepted(t, w.post(contentType, encode(noID, Chat(4, "a", "b"), noTrace)), contentType, 2, "invalid")
			equal(t, "traces", w.list(w.lead, domain.Filter{}), traceIDs(4, 3, 2, 1))

			good := encode(Chat(5, "a", "b"), Chat(6, "a", "b"))
			rejected(t, w.post(contentType, good[:len(good)-9]), contentType, 400, codes.InvalidArgument)
			rejected(
				t,
				w.post(contentType, good, "Content-Encoding", "gzip"),
				contentType,
				400,
				codes.InvalidArgument,
				"gzip",
			)
			rejected(
				t,
				w.post(contentType, Gzip(good)[:60], "Content-Encoding", "gzip"),
				contentType,
				400,
				codes.InvalidArgument,
			)
			rejected(t, w.post(contentType, good, "Content-Encoding", "br"), contentType, 415, codes.Unimplemented, "gzip")
			for key, want := range map[string]codes.Code{"": codes.Unauthenticated, w.reviewer("Reviewer A").Secret: codes.PermissionDenied} {
				reply := Must(w.Try(http.MethodPost, "/v1/traces", key, good, "Content-Type", contentType))(t)
				rejected(
					t,
					reply,
					contentType,
					map[codes.Code]int{codes.Unauthenticated: 401, codes.PermissionDenied: 403}[want],
					want,
				)
			}
			equal(t, "traces after the failures", len(w.list(w.lead, domain.Filter{})), 4)
		}
		rejected(t, w.post("text/plain", nil), jsonType, 415, codes.Unimplemented, protobuf)
		rejected(t, w.call(w.lead, "GET /v1/traces", ""), jsonType, 405, codes.Unimplemented, "POST")
	})
}

func TestARequestCanBe64MiB(t *testing.T) {
	t.Parallel()
	w := newWorld(t, SQLite) // it is refused or accepted before the store is reached
	request := JSONRequest(Chat(1, "a", "b"))
	request = append(request, bytes.Repeat([]byte(" "), 64<<20+1-len(request))...)
	rejected(t, w.post(jsonType, request), jsonType, 413, codes.ResourceExhausted, "64 MiB")
	rejected(
		t,
		w.post(jsonType, Gzip(request), "Content-Encoding", "gzip"),
		jsonType,
		413,
		codes.ResourceExhausted,
		"64 MiB",
	)
	accepted(t, w.post(jsonType, Gzip(request[:64<<20]), "Content-Encoding", "gzip"), jsonType, 0)
}

func TestValuesNest100Deep(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		nested := func(depth int) Span {
			var value any = "core"
			for range depth {
				value = []any{value}
			}
			return Span{Trace: uint64(depth), ID: 1, Attributes: Attributes{"deep": value}}
		}
		for contentType, encode := range encodings {
			rejected(
				t,
				w.post(contentType, encode(Chat(1, "a", "b"), nested(101))),
				contentType,
				400,
				codes.InvalidArgument,
				"100",
			)
			accepted(t, w.post(contentType, encode(nested(100))), contentType, 0)
		}
		equal(t, "traces", w.list(w.lead, domain.Filter{}), traceIDs(100))
		contains(t, string(w.span(100, 1).Attributes), strings.Repeat("[", 100)+`"core"`)
	})
}

func TestContentIsCutAt8MiB(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.send(Chat(1, "start "+strings.Repeat("é long question ", 9<<20/17), "short"))
		span := w.span(1, 1)
		if size := len(asJSON(span.Input)); size > 8<<20 || size < 7<<20 {
			t.Fatalf("the input has %d bytes", size)
		}
		equal(t, "truncated", []bool{span.InputTruncated, span.OutputTruncated}, []bool{true, false})
		checkContent(t, span.Input, []string{"user"}, []string{"start é long"})
		equal(t, "search", w.list(w.lead, domain.Filter{Q: "start short"}), traceIDs(1))
	})
}

func TestATraceHolds100000Spans(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		spans := make([]Span, 100_003)
		for i := range spans {
			spans[i] = Span{Trace: 1, ID: uint64(i + 1), Parent: uint64(i), Start: time.Duration(i)}
		}
		w.send(spans[100_002])
		accepted(t, w.post(protobuf, Request(spans[:100_002]...)), protobuf, 3, "100,000")
		accepted(t, w.post(protobuf, Request(spans[0], spans[100_000], Chat(2, "a", "b"))), protobuf, 1, "100,000")
		page := Must(w.lead.Traces(ctx, domain.TraceQuery{}))(t)
		equal(t, "span counts", []int{page.Traces[0].SpanCount, page.Traces[1].SpanCount}, []int{1, 100_000})
		equal(t, "the last span kept", w.span(1, 99_999).ParentID, new(SpanID(99_998)))
	})
}

func TestADeletedTraceIsRefusedForADay(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		id := w.chats(1, 1)[0]
		equal(t, "the reply", Must(w.lead.DeleteTrace(ctx, strings.ToUpper(id)))(t).Deleted, id)
		equal(t, "deleting again", codeOf(w.lead.DeleteTrace(ctx, id)), domain.NotFound)
		w.pass(day - time.Second)
		accepted(
			t,
			w.post(jsonType, JSONRequest(Chat(1, "a", "b"), Span{Trace: 1, ID: 2}, Chat(2, "a", "b"))),
			jsonType,
			2,
			"deleted",
		)
		equal(t, "log records refused", w.sendLogs(logRecord{1, 1, "gen_ai.user.message", "late"}), 1)
		w.pass(time.Second)
		w.chats(1, 1)
		equal(t, "traces", w.list(w.lead, domain.Filter{}), traceIDs(1, 2))
	})
}
