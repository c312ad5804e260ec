package writer_test

import (
	"net/http"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/plog"

	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func call(trace, id, parent uint64, input, output int) Span {
	return Span{Trace: trace, ID: id, Parent: parent, Attributes: Attributes{
		"gen_ai.operation.name":      "chat",
		"gen_ai.usage.input_tokens":  input,
		"gen_ai.usage.output_tokens": output,
	}}
}

func totals(w *World, trace uint64) [2]int64 {
	summary := w.Trace(trace).Trace
	return [2]int64{summary.InputTokens, summary.OutputTokens}
}

func TestACallInAToolBeneathACallCountsToo(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for i, order := range [][]int{{0, 1, 2, 3, 4}, {4, 3, 2, 1, 0}, {3, 1, 0, 4, 2}, {2, 1, 3, 0, 4}} {
			trace := uint64(i + 1)
			spans := []Span{
				call(trace, 1, 0, 2240, 154), // sums the rest
				call(trace, 2, 1, 1000, 100),
				{Trace: trace, ID: 3, Parent: 2, Attributes: Attributes{"gen_ai.operation.name": "execute_tool"}},
				call(trace, 4, 3, 40, 4),
				call(trace, 5, 1, 1200, 50),
			}
			for _, place := range order {
				w.SendSpans(spans[place])
			}
			Equal(t, "totals", totals(w, trace), [2]int64{2240, 154})
		}
	})
}

func TestThinkingCountsOnceAsOutput(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const thinking, total = "gen_ai.usage.reasoning_tokens", "gen_ai.usage.total_tokens"
		for i, c := range []struct {
			name string
			more Attributes
			want [2]int64
		}{
			{"apart, and in the total", Attributes{thinking: 400, total: 480}, [2]int64{30, 450}},
			{"apart, with no total", Attributes{thinking: 400}, [2]int64{30, 450}},
			{"apart, and less than the answer", Attributes{thinking: 20, total: 100}, [2]int64{30, 70}},
			{"only in the total", Attributes{total: 480}, [2]int64{30, 450}},
			{"included", Attributes{thinking: 20, total: 80}, [2]int64{30, 50}},
			{"OpenInference's", Attributes{"llm.token_count.completion_details.reasoning": 400}, [2]int64{30, 450}},
			{
				"apart, as is the cache",
				Attributes{thinking: 20, total: 110, "gen_ai.usage.cache_read.input_tokens": 10},
				[2]int64{40, 70},
			},
		} {
			span := call(uint64(i+1), 1, 0, 30, 50)
			for key, value := range c.more {
				span.Attributes[key] = value
			}
			w.SendSpans(span)
			Equal(t, c.name, totals(w, span.Trace), c.want)
		}
	})
}

// sendUsage posts a log record that describes a model call made in a span.
func sendUsage(t *testing.T, w *World, trace, span uint64, input, output int64) {
	request := `{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"traceId":"` + TraceID(trace) + `",
		"spanId":"` + SpanID(span) + `","eventName":"gen_ai.client.inference.operation.details"}]}]}]}`
	logs := Must((&plog.JSONUnmarshaler{}).UnmarshalLogs([]byte(request)))(t)
	attributes := logs.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0).Attributes()
	attributes.PutInt("gen_ai.usage.input_tokens", input)
	attributes.PutInt("gen_ai.usage.output_tokens", output)
	body := Must((&plog.ProtoMarshaler{}).MarshalLogs(logs))(t)
	reply := Must(w.Try(http.MethodPost, "/v1/logs", w.Lead.Secret, body, "Content-Type", "application/x-protobuf"))(t)
	Equal(t, "status", reply.Status, http.StatusOK)
}

func TestUsageInLogRecordsCountsOnceWhicheverComesFirst(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for i, order := range []string{
			"root bare counted first second repeat",
			"repeat second first counted bare root",
			"first bare first second repeat root counted",
			"bare first counted repeat root second",
		} {
			trace := uint64(i + 1)
			steps := map[string]func(){
				"root":    func() { w.SendSpans(call(trace, 1, 0, 1000, 1000)) },
				"bare":    func() { w.SendSpans(Span{Trace: trace, ID: 2, Parent: 1}) },
				"counted": func() { w.SendSpans(call(trace, 3, 1, 100, 200)) },
				"first":   func() { sendUsage(t, w, trace, 2, 1, 2) },
				"second":  func() { sendUsage(t, w, trace, 2, 10, 20) },
				"repeat":  func() { sendUsage(t, w, trace, 3, 100, 200) },
			}
			for step := range strings.FieldsSeq(order) {
				steps[step]()
			}
			Equal(t, order, totals(w, trace), [2]int64{111, 222})
			Equal(t, "the span's own", w.Span(trace, 2).InputTokens, new(int64(11)))
		}
	})
}
