package apitest

import (
	"encoding/hex"
	"net/http"
	"strings"
	"testing"

	jsonv2 "github.com/go-json-experiment/json"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"
	"go.opentelemetry.io/collector/pdata/ptrace/ptraceotlp"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// The content types of OTLP.
const (
	Protobuf = "application/x-protobuf"
	JSON     = "application/json"
)

// CheckContent checks content's roles, and that it has some texts in order.
func CheckContent(t *testing.T, content *domain.Content, wantRoles, inOrder []string) {
	t.Helper()
	var roles []string
	for _, message := range domain.OrZero(content).Messages {
		roles = append(roles, message.Role)
	}
	if len(wantRoles) > 0 {
		Equal(t, "roles", roles, wantRoles)
	}
	rest := string(Must(jsonv2.Marshal(content, domain.JSONOutput))(t))
	for _, text := range inOrder {
		Contains(t, rest, text)
		_, rest, _ = strings.Cut(rest, text)
	}
}

// LogRecord describes a GenAI event.
type LogRecord struct {
	Trace, Span    uint64
	Event, Content string
}

// Post sends a trace export as the lead.
func (w *World) Post(contentType string, body []byte, headers ...string) Reply {
	w.T.Helper()
	return Must(
		w.Try(http.MethodPost, "/v1/traces", w.Lead.Secret, body, append(headers, "Content-Type", contentType)...),
	)(w.T)
}

// SendLogs posts log records as JSON, and returns how many were refused.
func (w *World) SendLogs(records ...LogRecord) int64 {
	w.T.Helper()
	logs := plog.NewLogs()
	list := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, described := range records {
		record := list.AppendEmpty()
		record.SetTraceID(pcommon.TraceID(Must(hex.DecodeString(TraceID(described.Trace)))(w.T)))
		record.SetSpanID(pcommon.SpanID(Must(hex.DecodeString(SpanID(described.Span)))(w.T)))
		record.SetEventName(described.Event)
		record.Body().SetEmptyMap().PutStr("content", described.Content)
	}
	body := Must(plogotlp.NewExportRequestFromLogs(logs).MarshalJSON())(w.T)
	reply := Must(w.Try(http.MethodPost, "/v1/logs", w.Lead.Secret, body, "Content-Type", JSON))(w.T)
	Equal(w.T, "status", reply.Status, 200)
	response := plogotlp.NewExportResponse()
	Check(w.T, response.UnmarshalJSON(reply.Body))
	return response.PartialSuccess().RejectedLogRecords()
}

// Accepted reads an export response with the Collector's own decoder, and checks how many spans it refuses.
func Accepted(t *testing.T, reply Reply, contentType string, rejected int64, words ...string) {
	t.Helper()
	if reply.Status != http.StatusOK || reply.Header.Get("Content-Type") != contentType {
		t.Fatalf("got %d %s %q", reply.Status, reply.Header.Get("Content-Type"), reply.Body)
	}
	response := ptraceotlp.NewExportResponse()
	unmarshal := response.UnmarshalProto
	if contentType == JSON {
		unmarshal = response.UnmarshalJSON
	}

	Check(t, unmarshal(reply.Body))
	Equal(t, "rejected spans", response.PartialSuccess().RejectedSpans(), rejected)
	Contains(t, response.PartialSuccess().ErrorMessage(), words...)
	if rejected == 0 && len(reply.Body) > len("{}") {
		t.Fatalf("partial_success should be unset: %q", reply.Body)
	}
}

// Encodings make a request in each content type.
var Encodings = map[string]func(...Span) []byte{Protobuf: Request, JSON: JSONRequest}
