package traces_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestATraceAndItsSpansOnTheWire(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		Equal(t, "no traces", string(w.Call(w.Lead, "GET /api/traces", "").Body), `{"data":{"traces":[],"older":null}}`)
		call := Chat(1, "Why?", "Because.")
		call.ID = 0xab
		call.Parent = 1
		call.Start = 250 * time.Millisecond
		call.Error = "timeout"
		call.Attributes["gen_ai.usage.input_tokens"] = 12
		w.SendSpans(call)
		Equal(t, "the name before the root comes", w.Trace(1).Trace.Name, "chat")
		w.SendSpans(
			Span{
				Trace:      1,
				ID:         1,
				Name:       "agent",
				End:        2 * time.Second,
				Attributes: Attributes{"session.id": "s1"},
				Resource:   Attributes{"service.name": "shop"},
			},
		)

		path := "GET /api/traces/" + strings.ToUpper(TraceID(1))
		Equal(
			t,
			"the trace",
			string(w.Call(w.Lead, path, "").Body),
			`{"data":{"trace":{"id":"`+TraceID(1)+`","name":"agent",`+
				`"started_at":"2027-01-02T12:00:00Z","duration_us":2000000,"span_count":2,"error_count":1,"input_tokens":12,"output_tokens":0,`+
				`"session_id":"s1","user_id":null,"environment":null,"received_at":"2027-01-02T12:00:00Z","expires_at":"2027-02-01T12:00:00Z",`+
				`"input_preview":"Why?","output_preview":"Because.","sample":false},"spans":[`+
				`{"id":"0000000000000001","parent_id":null,"name":"agent","kind":"span","status":"unset","model":null,`+
				`"input_tokens":null,"output_tokens":null,"offset_us":0,"duration_us":2000000},`+
				`{"id":"00000000000000ab","parent_id":"0000000000000001","name":"chat","kind":"generation","status":"error","model":"small-model",`+
				`"input_tokens":12,"output_tokens":null,"offset_us":250000,"duration_us":750000}],"spans_next":null}}`,
		)
		Contains(t, string(w.Call(w.Lead, path+"/spans/00000000000000AB", "").Body), `"status_message":"timeout"`,
			`"events":[],"links":[]`, `"input":{"messages":[{"role":"user","parts":[{`,
			`"input_truncated":false,"output_truncated":false,"redacted_count":0`)
		Contains(t, string(w.Call(w.Lead, path+"/spans/"+SpanID(1), "").Body),
			`"input":null,"output":null,"attributes":{"session.id":"s1"}`, `"resource":{"service.name":"shop"}`)
		Equal(t, "whose conversation", Must(w.Lead.Conversation(ctx, TraceID(1)))(t).OutputSpanID, new(SpanID(0xab)))
		Equal(t, "suggestions", Must(w.Lead.Suggestions(ctx))(t)["service"], []string{"shop"})
		Equal(t, "errors over time", Must(w.Lead.Activity(ctx, domain.ActivityQuery{}))(t).Buckets,
			[]domain.ActivityBucket{{Since: Epoch, Until: Epoch.Add(time.Second), Traces: 1, Errors: 1}})
	})
}

func TestATraceWithNothingToFindItBy(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(Span{Trace: 1, ID: 1, Edit: func(span ptrace.Span) { span.SetName("") }})
		w.SendSpans(Span{Trace: 1, ID: 2, Parent: 1, Error: "failed"})
		Equal(t, "traces with errors", w.List(w.Lead, domain.Filter{Errors: true}), TraceIDs(1))
	})
}

func TestSpansPageInOrderOfStart(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		var spans []Span
		for id := range uint64(1200) { // many start together, and ids have either sign
			spans = append(spans,
				Span{Trace: 1, ID: (id + 1) * 0x9e3779b97f4a7c15, Start: time.Duration(id%7) * time.Second, End: time.Minute})
		}
		w.SendSpans(spans...)
		Equal(t, "the default page", len(Must(w.Lead.Trace(ctx, TraceID(1), domain.SpanQuery{}))(t).Spans), 200)
		rows := w.Trace(1).Spans
		seen := map[string]bool{}
		for _, row := range rows {
			seen[row.ID] = true
		}
		Equal(t, "spans given, and distinct", []int{len(rows), len(seen)}, []int{1200, 1200})
		Equal(
			t,
			"in order",
			slices.IsSortedFunc(rows, func(a, b domain.SpanRow) int { return int(a.OffsetUS - b.OffsetUS) }),
			true,
		)
		first := Must(w.Lead.Trace(ctx, TraceID(1), domain.SpanQuery{Limit: 600}))(t)
		Equal(t, "after a last page that is full",
			Must(w.Lead.Trace(ctx, TraceID(1), domain.SpanQuery{Limit: 600, After: *first.SpansNext}))(t).SpansNext, nil)
	})
}

func TestPagingWhileTracesArriveAndGo(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for _, byID := range []bool{false, true} {
			w := w.NewOrg(AsJSON(byID))
			want := w.Chats(1, 60)
			slices.Reverse(want)
			Equal(t, "the default page", IDsOf(Must(w.Lead.Traces(ctx, domain.TraceQuery{}))(t)), want[:50])
			var got []string
			for query, next := (domain.TraceQuery{Limit: 7}), uint64(100); ; next++ {
				page := Must(w.Lead.Traces(ctx, query))(t)
				got = append(got, IDsOf(page)...)
				if page.Older == nil {
					break
				}
				query.Before = *page.Older
				if byID {
					query.Before = got[len(got)-1]
				}
				w.SendSpans(Chat(next, "a", "b"), Span{Trace: 1, ID: next, Parent: 1}) // a new trace, and news of an old one
				Must(w.Lead.DeleteTrace(ctx, got[len(got)-1]))(t)
			}
			Equal(t, "the traces seen", got, want)
			Equal(t, "those after one", IDsOf(Must(w.Lead.Traces(ctx, domain.TraceQuery{After: TraceID(105)}))(t)),
				TraceIDs(107, 106))
			Equal(t, "neighbours", Must(w.Lead.Neighbours(ctx, TraceID(55), domain.SortedFilter{}))(t),
				domain.Neighbours{Newer: new(TraceID(56)), Older: new(TraceID(53))})
		}
	})
}

func TestSinceAndUntil(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace := range uint64(3) { // at noon on the 2nd, 3rd and 4th
			w.Chats(trace+2, trace+2)
			w.Pass(Day)
		}
		for query, want := range map[string][]string{
			"since=25h": TraceIDs(4), "since=30m": nil, "until=36h&since=7d": TraceIDs(3, 2), "since=2027-01-03": TraceIDs(4,
				3),
			"until=2027-01-03": TraceIDs(2), "until=2027-01-03T12:00:01": TraceIDs(3, 2),
			"since=2027-01-03T13:30:00%2B02:00": TraceIDs(4, 3),
			"since=2027-01-03T13:30:00+01:00":   TraceIDs(4), "since=0001-01-01&until=9999-12-31": TraceIDs(4, 3, 2),
			"since=1h&until=7d": nil,
		} {
			Equal(t, query, IDsOf(DataOf[domain.TracePage](t, w.Call(w.Lead, "GET /api/traces?"+query, ""))), want)
		}
	})
}

func TestSearchInManyScripts(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(
			Chat(1, "Where's my ORDER #A-17?", "It left the Straße today."),
			Chat(2, "Где мой Заказ?", "ΟΔΟΣ İstanbul"),
			Chat(3, "我的订单在哪里", "東京タワーへ行きます"),
			Chat(4, "أين طلبي", "मेरा ऑर्डर कहाँ है 주문이 어디에 สวัสดีครับ 👍"),
			Chat(5, "cafe\u0301 ＷＩＤＥ and or not near", strings.Repeat("filler ", 1200)+"beyond"),
			Span{Trace: 5, ID: 2, Parent: 1, Attributes: Attributes{"input.value": "inner"}},
		)
		for q, want := range map[string]uint64{
			"order today": 1, "a-17": 1, "STRASSE": 1, `"order" (today)* -`: 1, "order tomorrow": 0, "ord": 0,
			"заказ": 2, "οδος": 2, "istanbul": 2, "订单": 3, "单": 3, "東京 タワー": 3, "单订": 0,
			"طلبي": 4, "ऑर्डर": 4, "주문": 4, "สวัสดี": 4, "👍": 4, "café wide": 5, "AND OR NOT NEAR": 5, "beyond": 5,
			"inner": 5,
		} {
			var ids []string
			if want != 0 {
				ids = TraceIDs(want)
			}
			Equal(t, q, w.List(w.Lead, domain.Filter{Q: q}), ids)
		}
	})
}
