package apitest_test

import (
	"encoding/hex"
	"net/http"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/plog/plogotlp"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

type logRecord struct {
	trace, span    uint64
	event, content string
}

// sendLogs posts log records as JSON, and returns how many were refused.
func (w *world) sendLogs(records ...logRecord) int64 {
	w.t.Helper()
	logs := plog.NewLogs()
	list := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords()
	for _, described := range records {
		record := list.AppendEmpty()
		record.SetTraceID(pcommon.TraceID(Must(hex.DecodeString(TraceID(described.trace)))(w.t)))
		record.SetSpanID(pcommon.SpanID(Must(hex.DecodeString(SpanID(described.span)))(w.t)))
		record.SetEventName(described.event)
		record.Body().SetEmptyMap().PutStr("content", described.content)
	}
	body := Must(plogotlp.NewExportRequestFromLogs(logs).MarshalJSON())(w.t)
	reply := Must(w.Try(http.MethodPost, "/v1/logs", w.lead.Secret, body, "Content-Type", jsonType))(w.t)
	equal(w.t, "status", reply.Status, 200)
	response := plogotlp.NewExportResponse()
	Check(w.t, response.UnmarshalJSON(reply.Body))
	return response.PartialSuccess().RejectedLogRecords()
}

func TestLogsJoinTheirSpanWhicheverComesFirst(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		for i, order := range []string{"root call asked answered", "asked answered call root", "root asked call answered", "answered call asked asked root call"} {
			trace := uint64(i + 1)
			for step := range strings.FieldsSeq(order) {
				switch step {
				case "root":
					w.send(Span{Trace: trace, ID: 1})
				case "call":
					w.send(Span{Trace: trace, ID: 2, Parent: 1, Attributes: Attributes{"gen_ai.operation.name": "chat"}})
				case "asked":
					again := logRecord{trace, 2, "gen_ai.user.message", "Hello?"}
					w.sendLogs(logRecord{trace, 2, "gen_ai.system.message", "Be brief."}, again, again)
				case "answered":
					w.sendLogs(logRecord{trace, 2, "gen_ai.choice", "Goodbye."})
				}
			}
			span := w.span(trace, 2)
			summary := w.trace(trace).Trace
			checkContent(t, span.Input, []string{"system", "user", "user"}, []string{"Be brief.", "Hello?", "Hello?"})
			checkContent(t, span.Output, []string{"assistant"}, []string{"Goodbye."})
			contains(t, domain.OrZero(summary.InputPreview)+domain.OrZero(summary.OutputPreview), "Hello?Goodbye.")
			equal(
				t,
				"found in the trace",
				Must(w.lead.FindInTrace(ctx, TraceID(trace), "BRIEF"))(t).Spans,
				[]string{SpanID(2)},
			)
		}
		equal(t, "search", w.list(w.lead, domain.Filter{Q: "hello goodbye"}), traceIDs(4, 3, 2, 1))
		equal(
			t,
			"other logs refused",
			w.sendLogs(logRecord{1, 2, "app.started", "x"}, logRecord{1, 0, "gen_ai.choice", "x"}),
			2,
		)
	})
}
