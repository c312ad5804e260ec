package writer_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// These are the faults that users of other trace servers report. Order and
// repetition are in order_test.go, and Encodings and missing ids in otlp_test.go.
func TestAwkwardSpans(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		var trace uint64
		// shown stores a span, and returns it as the API writes it.
		shown := func(span Span) string {
			t.Helper()
			trace++
			span.Trace, span.ID = trace, 1
			w.SendSpans(span)
			for _, path := range []string{"/api/traces", "/api/export", "/api/traces/" + TraceID(trace)} {
				reply := w.Call(w.Lead, "GET "+path, "")
				for line := range strings.Lines(string(reply.Body)) {
					Equal(t, path+" is valid JSON", reply.Status == 200 && json.Valid([]byte(line)), true)
				}
			}
			return string(
				DataOf[json.RawMessage](t, w.Call(w.Lead, "GET /api/traces/"+TraceID(trace)+"/spans/"+SpanID(1), "")),
			)
		}
		with := func(attributes Attributes) Span { return Span{Attributes: attributes} }
		inputOf := func(attributes Attributes) string {
			shown(with(attributes))
			return AsJSON(w.Span(trace, 1).Input)
		}

		Contains(t, shown(with(Attributes{"empty": nil})), `"empty":null`)

		const odd = "a\x00b\xffc"
		Contains(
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
		Equal(t, "filters on such text", w.List(w.Lead, domain.Filter{Name: odd, Session: odd, Model: odd, Q: odd}),
			TraceIDs(trace))

		Contains(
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
		Contains(t, shown(with(Attributes{"output.value": `{"a": NaN, "a": "\ud800"}`})), "NaN")

		Contains(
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
		Equal(t, "structured messages", sortedJSON(t, inputOf(Attributes{"gen_ai.input.messages": structured})),
			sortedJSON(t, inputOf(Attributes{"gen_ai.input.messages": asked})))

		for _, prompt := range []string{"Be brief.", `[{"type":"text","content":"Be brief."}]`,
			Messages("system", "Be brief.")} {
			shown(with(Attributes{"gen_ai.input.messages": asked, "gen_ai.system_instructions": prompt}))
			CheckContent(t, w.Span(trace, 1).Input, []string{"system", "user"}, []string{`"Be brief."`, `"Hi"`})
		}

		Contains(
			t,
			shown(
				Span{Attributes: Attributes{"kept": 1}, Edit: func(span ptrace.Span) { span.SetDroppedAttributesCount(37) }},
			),
			`"kept":1`,
			`"dropped_attributes_count":37`,
		)
		Contains(t, shown(Chat(0, "a stream", "with no usage")), `"input_tokens":null,"output_tokens":null`)

		usage := Attributes{"gen_ai.usage.input_tokens": 5}
		Contains(t, shown(Span{Parent: 1, Start: time.Second, Attributes: usage}), `"duration_us":0`)
		w.SendSpans(Span{Trace: trace, ID: 2, Parent: 3, Attributes: usage}, Span{Trace: trace, ID: 3, Parent: 2})
		Equal(t, "spans and tokens in cycles",
			[]int64{int64(len(w.Trace(trace).Spans)), w.Trace(trace).Trace.InputTokens}, []int64{3, 10})

		huge := Attributes{"gen_ai.usage.input_tokens": int64(math.MaxInt64)}
		shown(Span{Attributes: huge, Edit: func(span ptrace.Span) { span.SetEndTimestamp(math.MaxUint64) }})
		w.SendSpans(Span{Trace: trace, ID: 2, Attributes: huge})
		Equal(t, "totals don't overflow", w.Trace(trace).Trace.InputTokens >= 0 && w.Trace(trace).Trace.DurationUS >= 0,
			true)
	})
}

func sortedJSON(t *testing.T, text string) string {
	var value any
	Check(t, json.Unmarshal([]byte(text), &value))
	return AsJSON(value)
}

func TestSecretsAreRedactedBeforeAnythingIsWritten(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		secret := "sk-ant-api03-" + strings.Repeat("Zq7x", 12)
		password := "opaque-credential-value"
		for contentType, encode := range Encodings {
			w := w.NewOrg(contentType)
			span := Chat(1, "my key is\n"+secret, "yours is "+w.Lead.Secret)
			span.Error = "refused " + secret
			span.Resource = Attributes{"note": secret}
			span.Attributes["http.request.header.authorization"] = []any{password}
			span.Attributes["gen_ai.usage.input_tokens"] = 12
			span.Edit = func(span ptrace.Span) {
				span.Events().AppendEmpty().Attributes().PutStr("exception.message", secret)
				span.Links().AppendEmpty().Attributes().PutStr("note", secret)
			}
			Accepted(t, w.Post(contentType, encode(span)), contentType, 0)
			w.SendLogs(LogRecord{Trace: 1, Span: 1, Event: "gen_ai.user.message", Content: secret})

			stored := w.Span(1, 1)
			trace := w.Trace(1).Trace
			Equal(t, "secrets counted", stored.RedactedCount, 8)
			Equal(t, "what is shown",
				[]any{*trace.InputPreview, *trace.OutputPreview, *stored.StatusMessage, trace.InputTokens},
				[]any{"my key is [redacted]", "yours is [redacted]", "refused [redacted]", int64(12)})
			Equal(t, "places with a secret", w.PlacesHolding(secret, password, w.Lead.Secret), nil)
			Equal(t, "search for one", w.List(w.Lead, domain.Filter{Q: secret}), nil)
		}
	})
}
