package receiver_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// rejected checks that a failure is a google.rpc.Status in the request's encoding.
func rejected(t *testing.T, reply Reply, contentType string, httpStatus int, code codes.Code, words ...string) {
	t.Helper()
	Equal(t, "status and type", []any{reply.Status, reply.Header.Get("Content-Type")}, []any{httpStatus, contentType})
	var failure status.Status
	Check(
		t,
		map[string]func([]byte, proto.Message) error{Protobuf: proto.Unmarshal, JSON: protojson.Unmarshal}[contentType](
			reply.Body,
			&failure,
		),
	)
	Equal(t, "code", codes.Code(failure.GetCode()), code)
	Contains(t, failure.GetMessage(), words...)
}

func TestOTLPRepliesInTheRequestsEncoding(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for contentType, encode := range Encodings {
			w := w.NewOrg(contentType)
			Accepted(t, w.Post(contentType, encode()), contentType, 0)
			Accepted(t, w.Post(contentType+"; charset=utf-8", encode(Chat(1, "a", "b"))), contentType, 0)
			Accepted(t, w.Post(contentType, Gzip(encode(Chat(2, "a", "b"))), "Content-Encoding", "gzip"), contentType, 0)

			ofUnknownLength := io.MultiReader(bytes.NewReader(encode(Chat(3, strings.Repeat("a ", 400_000), "b"))))
			chunked := Must(http.NewRequest(http.MethodPost, w.URL+"/api/public/otel/v1/traces", ofUnknownLength))(t)
			chunked.Header.Set("Content-Type", contentType)
			chunked.SetBasicAuth("public", w.Lead.Secret)
			response, err := http.DefaultClient.Do(chunked)
			Check(t, err)
			Check(t, response.Body.Close())

			noID := Span{Trace: 4, ID: 0}
			noTrace := Span{ID: 1, Edit: func(span ptrace.Span) { span.SetTraceID(pcommon.TraceID{}) }}
			Accepted(t, w.Post(contentType, encode(noID, Chat(4, "a", "b"), noTrace)), contentType, 2, "invalid")
			Equal(t, "traces", w.List(w.Lead, domain.Filter{}), TraceIDs(4, 3, 2, 1))

			good := encode(Chat(5, "a", "b"), Chat(6, "a", "b"))
			rejected(t, w.Post(contentType, good[:len(good)-9]), contentType, 400, codes.InvalidArgument)
			rejected(t, w.Post(contentType, good, "Content-Encoding", "gzip"), contentType, 400, codes.InvalidArgument,
				"gzip")
			rejected(t, w.Post(contentType, Gzip(good)[:60], "Content-Encoding", "gzip"), contentType, 400,
				codes.InvalidArgument)
			rejected(t, w.Post(contentType, good, "Content-Encoding", "br"), contentType, 415, codes.Unimplemented, "gzip")
			for key, want := range map[string]codes.Code{"": codes.Unauthenticated,
				w.Reviewer("Reviewer A").Secret: codes.PermissionDenied} {
				reply := Must(w.Try(http.MethodPost, "/v1/traces", key, good, "Content-Type", contentType))(t)
				rejected(t, reply, contentType,
					map[codes.Code]int{codes.Unauthenticated: 401, codes.PermissionDenied: 403}[want], want)
			}
			Equal(t, "traces after the failures", len(w.List(w.Lead, domain.Filter{})), 4)
		}
		rejected(t, w.Post("text/plain", nil), JSON, 415, codes.Unimplemented, Protobuf)
		rejected(t, w.Call(w.Lead, "GET /v1/traces", ""), JSON, 405, codes.Unimplemented, "POST")
	})
}

func TestARequestCanBe64MiB(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite) // it is refused or accepted before the store is reached
	request := JSONRequest(Chat(1, "a", "b"))
	request = append(request, bytes.Repeat([]byte(" "), 64<<20+1-len(request))...)
	rejected(t, w.Post(JSON, request), JSON, 413, codes.ResourceExhausted, "64 MiB")
	rejected(t, w.Post(JSON, Gzip(request), "Content-Encoding", "gzip"), JSON, 413, codes.ResourceExhausted, "64 MiB")
	Accepted(t, w.Post(JSON, Gzip(request[:64<<20]), "Content-Encoding", "gzip"), JSON, 0)
}

func TestValuesNest100Deep(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		nested := func(depth int) Span {
			var value any = "core"
			for range depth {
				value = []any{value}
			}
			return Span{Trace: uint64(depth), ID: 1, Attributes: Attributes{"deep": value}}
		}
		for contentType, encode := range Encodings {
			rejected(t, w.Post(contentType, encode(Chat(1, "a", "b"), nested(101))), contentType, 400,
				codes.InvalidArgument, "100")
			Accepted(t, w.Post(contentType, encode(nested(100))), contentType, 0)
		}
		Equal(t, "traces", w.List(w.Lead, domain.Filter{}), TraceIDs(100))
		Contains(t, string(w.Span(100, 1).Attributes), strings.Repeat("[", 100)+`"core"`)
	})
}

func TestContentIsCutAt8MiB(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Chat(1, "start "+strings.Repeat("é long question ", 9<<20/17), "short"))
		span := w.Span(1, 1)
		if size := len(AsJSON(span.Input)); size > 8<<20 || size < 7<<20 {
			t.Fatalf("the input has %d bytes", size)
		}
		Equal(t, "truncated", []bool{span.InputTruncated, span.OutputTruncated}, []bool{true, false})
		CheckContent(t, span.Input, []string{"user"}, []string{"start é long"})
		Equal(t, "search", w.List(w.Lead, domain.Filter{Q: "start short"}), TraceIDs(1))
	})
}

func TestATraceHolds100000Spans(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		spans := make([]Span, 100_003)
		for i := range spans {
			spans[i] = Span{Trace: 1, ID: uint64(i + 1), Parent: uint64(i), Start: time.Duration(i)}
		}
		w.SendSpans(spans[100_002])
		Accepted(t, w.Post(Protobuf, Request(spans[:100_002]...)), Protobuf, 3, "100,000")
		Accepted(t, w.Post(Protobuf, Request(spans[0], spans[100_000], Chat(2, "a", "b"))), Protobuf, 1, "100,000")
		page := Must(w.Lead.Traces(ctx, domain.TraceQuery{}))(t)
		Equal(t, "span counts", []int{page.Traces[0].SpanCount, page.Traces[1].SpanCount}, []int{1, 100_000})
		Equal(t, "the last span kept", w.Span(1, 99_999).ParentID, new(SpanID(99_998)))
	})
}

func TestADeletedTraceIsRefusedForADay(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		id := w.Chats(1, 1)[0]
		Equal(t, "the reply", Must(w.Lead.DeleteTrace(ctx, strings.ToUpper(id)))(t).Deleted, id)
		Equal(t, "deleting again", CodeOf(w.Lead.DeleteTrace(ctx, id)), domain.NotFound)
		w.Pass(Day - time.Second)
		Accepted(t, w.Post(JSON, JSONRequest(Chat(1, "a", "b"), Span{Trace: 1, ID: 2}, Chat(2, "a", "b"))), JSON, 2,
			"deleted")
		Equal(t, "log records refused", w.SendLogs(LogRecord{Trace: 1, Span: 1, Event: "gen_ai.user.message",
			Content: "late"}), 1)
		w.Pass(time.Second)
		w.Chats(1, 1)
		Equal(t, "traces", w.List(w.Lead, domain.Filter{}), TraceIDs(1, 2))
	})
}
