package apitest_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// These are the faults that users of other trace servers report. Order and
// repetition are in order_test.go, and encodings and missing ids in otlp_test.go.
func TestAwkwardSpans(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		var trace uint64
		// shown stores a span, and returns it as the API writes it.
		shown := func(span Span) string {
			t.Helper()
			trace++
			span.Trace, span.ID = trace, 1
			w.send(span)
			for _, path := range []string{"/api/traces", "/api/export", "/api/traces/" + TraceID(trace)} {
				reply := w.call(w.lead, "GET "+path, "")
				for line := range strings.Lines(string(reply.Body)) {
					equal(t, path+" is valid JSON", reply.Status == 200 && json.Valid([]byte(line)), true)
				}
			}
			return string(
				dataOf[json.RawMessage](t, w.call(w.lead, "GET /api/traces/"+TraceID(trace)+"/spans/"+SpanID(1), "")),
			)
		}
		with := func(attributes Attributes) Span { return Span{Attributes: attributes} }
		inputOf := func(attributes Attributes) string {
			shown(with(attributes))
			return asJSON(w.span(trace, 1).Input)
		}

		contains(t, shown(with(Attributes{"empty": nil})), `"empty":null`)

		const odd = "a\x00b\xffc"
		contains(
			t,
			shown(
				Span{
					Name:       odd,
					Error:      odd,
					Attributes: Attributes{"input.value": odd, "session.id": odd, "gen_ai.request.model": odd},
				},
			),
			`{"value":"a\u0000b`+"\ufffd"+`c"}`,
		)
		equal(
			t,
			"filters on such text",
			w.list(w.lead, domain.Filter{Name: odd, Session: odd, Model: odd, Q: odd}),
			traceIDs(trace),
		)

		contains(
			t,
			shown(
				with(
					Attributes{
						"nan":                       math.NaN(),
						"inf":                       math.Inf(-1),
						"gen_ai.usage.input_tokens": math.NaN(),
						"output.value":              `{"a": NaN`,
					},
				),
			),
			`"nan":`,
			`"inf":`,
			`"input_tokens":null`,
			`"output":{"value":"{\"a\": NaN"}`,
		)
		contains(t, shown(with(Attributes{"output.value": `{"a": NaN, "a": "\ud800"}`})), "NaN")

		contains(
			t,
			shown(
				with(
					Attributes{
						"big":                     int64(1<<53 + 1),
						"gen_ai.operation.name":   "execute_tool",
						"gen_ai.tool.call.result": `{"id":12345678901234567890}`,
					},
				),
			),
			`"big":9007199254740993`,
			`{"value":{"id":12345678901234567890}}`,
		)

		asked := Messages("user", "Hi")
		var structured any
		Check(t, json.Unmarshal([]byte(asked), &structured))
		equal(
			t,
			"structured messages",
			sortedJSON(t, inputOf(Attributes{"gen_ai.input.messages": structured})),
			sortedJSON(t, inputOf(Attributes{"gen_ai.input.messages": asked})),
		)

		for _, prompt := range []string{"Be brief.", `[{"type":"text","content":"Be brief."}]`, Messages("system", "Be brief.")} {
			shown(with(Attributes{"gen_ai.input.messages": asked, "gen_ai.system_instructions": prompt}))
			checkContent(t, w.span(trace, 1).Input, []string{"system", "user"}, []string{`"Be brief."`, `"Hi"`})
		}

		contains(
			t,
			shown(
				Span{Attributes: Attributes{"kept": 1}, Edit: func(span ptrace.Span) { span.SetDroppedAttributesCount(37) }},
			),
			`"kept":1`,
			`"dropped_attributes_count":37`,
		)
		contains(t, shown(Chat(0, "a stream", "with no usage")), `"input_tokens":null,"output_tokens":null`)

		usage := Attributes{"gen_ai.usage.input_tokens": 5}
		contains(t, shown(Span{Parent: 1, Start: time.Second, Attributes: usage}), `"duration_us":0`)
		w.send(Span{Trace: trace, ID: 2, Parent: 3, Attributes: usage}, Span{Trace: trace, ID: 3, Parent: 2})
		equal(
			t,
			"spans and tokens in cycles",
			[]int64{int64(len(w.trace(trace).Spans)), w.trace(trace).Trace.InputTokens},
			[]int64{3, 10},
		)

		huge := Attributes{"gen_ai.usage.input_tokens": int64(math.MaxInt64)}
		shown(Span{Attributes: huge, Edit: func(span ptrace.Span) { span.SetEndTimestamp(math.MaxUint64) }})
		w.send(Span{Trace: trace, ID: 2, Attributes: huge})
		equal(
			t,
			"totals don't overflow",
			w.trace(trace).Trace.InputTokens >= 0 && w.trace(trace).Trace.DurationUS >= 0,
			true,
		)
	})
}

func sortedJSON(t *testing.T, text string) string {
	var value any
	Check(t, json.Unmarshal([]byte(text), &value))
	return asJSON(value)
}

func TestSecretsAreRedactedBeforeAnythingIsWritten(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		secret := "sk-ant-api03-" + strings.Repeat("Zq7x", 12)
		password := "opaque-credential-value"
		for contentType, encode := range encodings {
			w := w.org(contentType)
			span := Chat(1, "my key is\n"+secret, "yours is "+w.lead.Secret)
			span.Error = "refused " + secret
			span.Resource = Attributes{"note": secret}
			span.Attributes["http.request.header.authorization"] = []any{password}
			span.Attributes["gen_ai.usage.input_tokens"] = 12
			span.Edit = func(span ptrace.Span) {
				span.Events().AppendEmpty().Attributes().PutStr("exception.message", secret)
				span.Links().AppendEmpty().Attributes().PutStr("note", secret)
			}
			accepted(t, w.post(contentType, encode(span)), contentType, 0)
			w.sendLogs(logRecord{1, 1, "gen_ai.user.message", secret})

			stored := w.span(1, 1)
			trace := w.trace(1).Trace
			equal(t, "secrets counted", stored.RedactedCount, 8)
			equal(
				t,
				"what is shown",
				[]any{*trace.InputPreview, *trace.OutputPreview, *stored.StatusMessage, trace.InputTokens},
				[]any{"my key is [redacted]", "yours is [redacted]", "refused [redacted]", int64(12)},
			)
			equal(t, "places with a secret", w.placesHolding(secret, password, w.lead.Secret), nil)
			equal(t, "search for one", w.list(w.lead, domain.Filter{Q: secret}), nil)
		}
	})
}
