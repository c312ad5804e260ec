package writer_test

import (
	"strings"
	"testing"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestLogsJoinTheirSpanWhicheverComesFirst(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for i, order := range []string{"root call asked answered", "asked answered call root", "root asked call answered",
			"answered call asked asked root call"} {
			trace := uint64(i + 1)
			for step := range strings.FieldsSeq(order) {
				switch step {
				case "root":
					w.SendSpans(Span{Trace: trace, ID: 1})
				case "call":
					w.SendSpans(Span{Trace: trace, ID: 2, Parent: 1, Attributes: Attributes{"gen_ai.operation.name": "chat"}})
				case "asked":
					again := LogRecord{Trace: trace, Span: 2, Event: "gen_ai.user.message", Content: "Hello?"}
					w.SendLogs(LogRecord{Trace: trace, Span: 2, Event: "gen_ai.system.message", Content: "Be brief."}, again,
						again)
				case "answered":
					w.SendLogs(LogRecord{Trace: trace, Span: 2, Event: "gen_ai.choice", Content: "Goodbye."})
				}
			}
			span := w.Span(trace, 2)
			summary := w.Trace(trace).Trace
			CheckContent(t, span.Input, []string{"system", "user", "user"}, []string{"Be brief.", "Hello?", "Hello?"})
			CheckContent(t, span.Output, []string{"assistant"}, []string{"Goodbye."})
			Contains(t, domain.OrZero(summary.InputPreview)+domain.OrZero(summary.OutputPreview), "Hello?Goodbye.")
			Equal(t, "found in the trace", Must(w.Lead.FindInTrace(ctx, TraceID(trace), "BRIEF"))(t).Spans,
				[]string{SpanID(2)})
		}
		Equal(t, "search", w.List(w.Lead, domain.Filter{Q: "hello goodbye"}), TraceIDs(4, 3, 2, 1))
		Equal(
			t,
			"other logs refused",
			w.SendLogs(LogRecord{Trace: 1, Span: 2, Event: "app.started", Content: "x"},
				LogRecord{Trace: 1, Span: 0, Event: "gen_ai.choice", Content: "x"}),
			2,
		)
	})
}
