package cli_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"golang.org/x/text/encoding/unicode"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

func pretty(data []byte) []byte {
	var indented bytes.Buffer
	_ = json.Indent(&indented, data, "", "  ")
	return append(indented.Bytes(), '\n')
}

func prefixed(data []byte) []byte {
	return append(binary.BigEndian.AppendUint32(nil, uint32(len(data))), data...)
}

func lineOf(trace uint64) string {
	return string(testkit.JSONRequest(testkit.Chat(trace, "Hello", "Hi"))) + "\n"
}

func (s site) trace(number uint64) domain.Trace {
	s.t.Helper()
	return testkit.Must(s.api.Trace(s.t.Context(), testkit.TraceID(number), domain.SpanQuery{}))(s.t).Trace
}

func TestImportReadsFilesAsPeopleHaveThem(t *testing.T) {
	s := newSite(t)
	asJSON, asProtobuf := testkit.JSONRequest, testkit.Request
	each := func(spans []testkit.Span, encode func(testkit.Span) []byte) (file []byte) {
		for _, span := range spans {
			file = append(file, encode(span)...)
		}
		return file
	}
	lines := func(spans ...testkit.Span) []byte {
		return each(spans, func(span testkit.Span) []byte { return append(asJSON(span), '\n') })
	}
	utf16 := func(order unicode.Endianness, text []byte) []byte {
		return testkit.Must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(text))(t)
	}
	compressor := testkit.Must(zstd.NewWriter(nil))(t)
	trace := uint64(0)
	for name, encode := range map[string]func(...testkit.Span) []byte{
		"protobuf": asProtobuf, "JSON": asJSON, "JSON Lines": lines,
		"pretty":               func(s ...testkit.Span) []byte { return pretty(asJSON(s...)) },
		"pretty after a blank": func(s ...testkit.Span) []byte { return append([]byte("\n"), pretty(asJSON(s...))...) },
		"pretty, one after others": func(s ...testkit.Span) []byte {
			return each(s, func(s testkit.Span) []byte { return pretty(asJSON(s)) })
		},
		"an array": func(s ...testkit.Span) []byte {
			return pretty(fmt.Appendf(nil, "[%s,%s]", asJSON(s[0]), asJSON(s[1:]...)))
		},
		"gzip protobuf": func(s ...testkit.Span) []byte { return testkit.Gzip(asProtobuf(s...)) },
		"gzip files end to end": func(s ...testkit.Span) []byte {
			return each(s, func(s testkit.Span) []byte { return testkit.Gzip(lines(s)) })
		},
		"UTF-16 LE":         func(s ...testkit.Span) []byte { return utf16(unicode.LittleEndian, lines(s...)) },
		"UTF-16 BE in gzip": func(s ...testkit.Span) []byte { return testkit.Gzip(utf16(unicode.BigEndian, pretty(asJSON(s...)))) },
		"length-prefixed": func(s ...testkit.Span) []byte {
			return each(s, func(s testkit.Span) []byte { return prefixed(asProtobuf(s)) })
		},
		"length-prefixed zstd JSON": func(s ...testkit.Span) []byte {
			return each(s, func(s testkit.Span) []byte { return prefixed(compressor.EncodeAll(asJSON(s), nil)) })
		},
		"BOM, CRLF and blank lines": func(s ...testkit.Span) []byte {
			return append([]byte("\ufeff\r\n"), bytes.ReplaceAll(lines(s...), []byte("\n"), []byte("\r\n \r\n"))...)
		},
	} {
		trace++
		t.Run(name, func(t *testing.T) {
			file := encode(append(failedRun(trace), testkit.Chat(trace+100, "Grüße 返金 🙂", "Hi"))...)
			testkit.Contains(t, s.lead.in(t).run("import", s.lead.write("export", file)), "export: 4 spans")
			first := s.trace(trace)
			testkit.Equal(t, "the result", []any{first.SpanCount, first.ErrorCount, domain.OrZero(first.Environment)},
				[]any{3, 1, "production"})
			testkit.Equal(t, "the result", domain.OrZero(s.trace(trace+100).InputPreview), "Grüße 返金 🙂")
			testkit.Contains(t, s.lead.in(t).piping(string(file)).run("import", "-"), "stdin: 4 spans")
			testkit.Equal(t, "the result", s.trace(trace), first)
		})
	}
}

func TestImportReadsWhatRealExportersWrote(t *testing.T) {
	s := newSite(t)
	args := []string{"import"}
	all := captures.All(t)
	for _, capture := range all {
		for i, request := range capture.Requests {
			args = append(args, s.lead.write(fmt.Sprint(capture.Name, i), request.Body))
		}
	}
	s.lead.run(args...)
	for _, capture := range all {
		for _, want := range capture.Traces {
			got := testkit.Must(s.api.WholeTrace(t.Context(), want.ID))(t).Trace
			testkit.Equal(t, "the result", []any{got.Name, got.SpanCount, got.InputTokens, got.Environment},
				[]any{want.Name, want.SpanCount, want.InputTokens, want.Environment})
		}
	}
}

func TestImportJoinsLogEventsAndSkipsMetrics(t *testing.T) {
	s := newSite(t)
	logsOf := func(trace uint64) plog.Logs {
		return testkit.Must(
			(&plog.JSONUnmarshaler{}).UnmarshalLogs(fmt.Appendf(nil, `{"resourceLogs":[{"scopeLogs":[{"logRecords":[
			{"timeUnixNano":"1","body":{"stringValue":"started"}},
			{"timeUnixNano":"2","traceId":%q,"spanId":%q,"eventName":"gen_ai.user.message",
			 "body":{"kvlistValue":{"values":[{"key":"content","value":{"stringValue":"From a log"}}]}}}]}]}]}`, testkit.TraceID(trace), testkit.SpanID(1))),
		)(t)
	}
	metrics := pmetric.NewMetrics()
	metric := metrics.ResourceMetrics().AppendEmpty().ScopeMetrics().AppendEmpty().Metrics().AppendEmpty()
	metric.SetName("gen_ai.client.token.usage")
	metric.SetEmptySum().DataPoints().AppendEmpty().SetIntValue(7)
	span := func(trace uint64) testkit.Span {
		return testkit.Span{Trace: trace, ID: 1, Attributes: testkit.Attributes{"gen_ai.operation.name": "chat"}}
	}
	for trace, file := range map[uint64][]byte{
		1: bytes.Join([][]byte{
			testkit.Must((&plog.JSONMarshaler{}).MarshalLogs(logsOf(1)))(t), testkit.Must((&pmetric.JSONMarshaler{}).MarshalMetrics(metrics))(t), testkit.JSONRequest(span(1)),
		}, []byte("\n")),
		2: slices.Concat(
			prefixed(testkit.Must((&plog.ProtoMarshaler{}).MarshalLogs(logsOf(2)))(t)),
			prefixed(testkit.Must((&pmetric.ProtoMarshaler{}).MarshalMetrics(metrics))(t)), prefixed(testkit.Request(span(2))),
		),
	} {
		testkit.Equal(t, "the result", decode[map[string]int](t, s.lead.piping(string(file)).run("import", "-", "--json")),
			map[string]int{
				"traces":         1,
				"spans":          1,
				"log_events":     1,
				"skipped":        2,
				"refused_spans":  0,
				"scores":         0,
				"known_scores":   0,
				"known_spans":    0,
				"changed_scores": 0,
				"faults":         0,
			})
		testkit.Contains(t, s.lead.run("trace", testkit.TraceID(trace), "--span", testkit.SpanID(1)),
			"user\n    From a log")
	}
}

func TestImportNamesEachBadLineAndKeepsTheRest(t *testing.T) {
	s := newSite(t)
	var nested any = "deep"
	for range 101 {
		nested = []any{nested}
	}
	tooDeep := testkit.JSONRequest(testkit.Span{Trace: 9, ID: 1, Attributes: testkit.Attributes{"nested": nested}})
	file := s.lead.write(
		"traces.jsonl",
		[]byte(lineOf(1)+"\n"+`{"resourceSpans":[`+"\n"+lineOf(2)+"oops\nagain\n"+`{"data":[]}`+"\n"+
			`{"resourceSpans":[{"scopeSpans":[{"spans":[{"name":7}]}]}]}`+"\n"+string(tooDeep)+"\n"+lineOf(3)+lineOf(4)[:90]),
	)
	stderr := s.lead.fail("import", "missing.json", file)
	testkit.Contains(
		t,
		stderr,
		"missing.json: no such file",
		"traces.jsonl:3: not valid JSON",
		"traces.jsonl:5: not valid JSON",
		"traces.jsonl:6: not valid JSON",
		"traces.jsonl:7: not an OTLP export",
		"traces.jsonl:8: not valid OTLP JSON",
		"traces.jsonl:9: an attribute value is nested",
		"traces.jsonl:11: not valid JSON",
		"8 faults",
	)
	testkit.Equal(t, "the result", s.lead.traceIDs(),
		[]string{testkit.TraceID(3), testkit.TraceID(2), testkit.TraceID(1)})

	indented := string(pretty([]byte(lineOf(5))))
	before, _, _ := strings.Cut(indented, `"name": "chat"`)
	line := 1 + strings.Count(before, "\n")
	for _, mistake := range []string{`"name": chat`, `"name": 7`} {
		testkit.Contains(t, s.lead.piping(strings.Replace(indented, `"name": "chat"`, mistake, 1)).fail("import", "-"),
			fmt.Sprintf("stdin:%d: ", line), "1 fault\n")
	}
	protobuf := testkit.Request(failedRun(6)...)
	for _, whole := range [][]byte{protobuf, prefixed(protobuf), testkit.Gzip(protobuf), testkit.Gzip([]byte(lineOf(7)))} {
		testkit.Contains(t, s.lead.piping(string(whole[:len(whole)-5])).fail("import", "-"), "cut off", "1 fault\n")
	}
}

func TestImportFailsOnAFileThatGivesNothing(t *testing.T) {
	s := newSite(t)
	s.lead.write("good.json", []byte(lineOf(1)))
	for content, want := range map[string]string{
		`{"resourceSpans":[]}`:                           "there is nothing to import in other.json",
		`{"resourceSpans":[{"spans":[{"name":"ask"}]}]}`: `these fields were ignored: "spans"`,
		`{"rows":[{"name":"ask"}]}`:                      "nothing was imported",
	} {
		s.lead.write("other.json", []byte(content))
		output, err := s.lead.command("import", "good.json", "other.json").CombinedOutput()
		if err == nil {
			t.Errorf("importing %s succeeded", content)
		}
		testkit.Contains(t, string(output), want)
	}
}

func TestImportReportsRefusedSpans(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	s.lead.run("trace", testkit.TraceID(1), "--delete")
	stderr := s.lead.piping(string(testkit.Request(slices.Concat(failedRun(1), failedRun(2))...))).fail("import", "-")
	testkit.Contains(t, stderr, "3 belonged to a trace that was deleted", "3 refused spans")
	testkit.Equal(t, "the result", s.trace(2).SpanCount, 3)
	testkit.Contains(t, s.addUser("Reviewer A", "reviewer").piping(lineOf(3)).fail("import", "-"), "forbidden")
}

func TestImportBatchesLinesAndOutlastsABusyServer(t *testing.T) {
	s := newSite(t)
	var requests atomic.Int32
	busy := s.behind(func(w http.ResponseWriter, _ *http.Request) bool {
		status := map[int32]int{1: http.StatusTooManyRequests, 2: http.StatusServiceUnavailable}[requests.Add(1)]
		if status != 0 {
			w.WriteHeader(status)
		}
		return status != 0
	})
	var file strings.Builder
	for trace := range uint64(500) {
		file.WriteString(lineOf(trace + 1))
	}
	shown, status := busy.onTerminal(100, "import", busy.write("traces.jsonl", []byte(file.String())))
	testkit.Contains(t, shown, "traces.jsonl", "%", "Trying again", "500 spans")
	testkit.Equal(t, "the result", status, 0)
	testkit.Equal(t, "the result", requests.Load(), 3)
	testkit.Equal(t, "the result", s.trace(500).SpanCount, 1)
}

func TestImportSplitsARequestThatAProxyFindsTooLarge(t *testing.T) {
	s := newSite(t)
	strict := s.behind(func(w http.ResponseWriter, r *http.Request) bool {
		if r.ContentLength > 1<<20 {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		}
		return r.ContentLength > 1<<20
	})
	var spans []testkit.Span
	for id := range uint64(300) {
		spans = append(spans,
			testkit.Span{Trace: 1, ID: id + 1, Attributes: testkit.Attributes{"text": strings.Repeat("word ", 2000)}})
	}
	strict.piping(string(testkit.Request(spans...))).run("import", "-")
	testkit.Equal(t, "the result", s.trace(1).SpanCount, 300)
}
