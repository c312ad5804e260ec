package evaluations_test

import (
	"encoding/hex"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

const result = "gen_ai.evaluation.result"

func evaluation(name string, fields Attributes) Attributes {
	attributes := Attributes{"gen_ai.evaluation.name": name}
	for key := range maps.Keys(fields) {
		attributes["gen_ai.evaluation."+key] = fields[key]
	}
	return attributes
}

// sendLog posts one log record as the lead, and returns the reply's JSON.
func sendLog(w *World, trace, span uint64, event string, attributes Attributes) string {
	logs := plog.NewLogs()
	record := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	record.SetTraceID(pcommon.TraceID(Must(hex.DecodeString(TraceID(trace)))(w.T)))
	record.SetSpanID(pcommon.SpanID(Must(hex.DecodeString(SpanID(span)))(w.T)))
	record.SetEventName(event)
	Check(w.T, record.Attributes().FromRaw(attributes))
	body := Must((&plog.JSONMarshaler{}).MarshalLogs(logs))(w.T)
	return string(Must(w.Try(http.MethodPost, "/v1/logs", w.Lead.Secret, body, "Content-Type", JSON))(w.T).Body)
}

func scoresOf(w *World) (lines []string) {
	for _, s := range w.AllScores(domain.ScoreQuery{}) {
		lines = append(lines, fmt.Sprintf("%s=%s span=%s by %s, a %s: %s", s.Name, s.Value.JSON(),
			strings.TrimLeft(domain.OrZero(s.SpanID), "0"), s.Author.Name, s.Author.Kind, domain.OrZero(s.Comment)))
	}
	slices.Sort(lines)
	return lines
}

func changes(w *World) int64 { return Must(w.Lead.Scores(ctx, domain.ScoreQuery{}))(w.T).SnapshotSeq }

func TestALogRecordBecomesAScoreWhicheverComesFirst(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		relevance := evaluation("relevance", Attributes{"score.value": 4.0, "explanation": "ok"})
		Equal(t, "the reply", sendLog(w, 1, 1, result, relevance), "{}")
		sendLog(w, 1, 2, result, evaluation("Tool Choice", Attributes{"score.label": "right"}))
		Equal(t, "before any span", scoresOf(w), nil)
		w.Chats(1, 1)
		onTrace := "relevance=4 span= by Lead’s app, a machine: ok"
		Equal(t, "with the root", scoresOf(w), []string{onTrace})
		w.SendSpans(Span{Trace: 1, ID: 2, Parent: 1})
		onSpan := `tool_choice="right" span=2 by Lead’s app, a machine: `
		Equal(t, "with the child", scoresOf(w), []string{onTrace, onSpan})

		sendLog(w, 1, 1, result, relevance)
		w.Chats(1, 1)
		Equal(t, "changes, once all is sent again", changes(w), 2)
		sendLog(w, 1, 1, result, evaluation("relevance", Attributes{"score.value": 0, "score.label": "fail"}))
		Equal(t, "a new value", scoresOf(w), []string{"relevance=0 span= by Lead’s app, a machine: fail", onSpan})
	})
}

func TestASpanEventBecomesAScoreByItsKey(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		chat := Chat(1, "a", "b")
		chat.Edit = func(span ptrace.Span) {
			for _, attributes := range []Attributes{
				evaluation("safe", Attributes{"score.value": true, "explanation": "sk-ant-api03-" + strings.Repeat("a1B", 30)}),
				evaluation("failed", nil),
			} {
				event := span.Events().AppendEmpty()
				event.SetName(result)
				Check(t, event.Attributes().FromRaw(attributes))
			}
		}
		key := AddKey(t, w.Lead.Client, "Shop", "App").Secret
		w.Send(t, key, chat)
		w.Send(t, key, chat)
		Equal(t, "scores", scoresOf(w), []string{"safe=true span= by Shop, a machine: [redacted]"})
		Equal(t, "changes", changes(w), 1)
	})
}

func TestNoneIsLostInARaceWithItsSpan(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		var senders sync.WaitGroup
		for trace := range uint64(20) {
			senders.Go(func() { w.Chats(trace+1, trace+1) })
			senders.Go(func() { sendLog(w, trace+1, 1, result, evaluation("good", Attributes{"score.value": 1})) })
		}
		senders.Wait()
		Equal(t, "scores", len(scoresOf(w)), 20)
	})
}

func TestWhatCannotBeAScoreIsWarnedOfOrLetGo(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		Equal(t, "a criterion", w.Call(w.Lead, "PUT /api/criteria/safe", `{"data_type":"boolean"}`).Status, 201)
		warning := sendLog(w, 1, 1, result, evaluation("safe", Attributes{"score.value": 7}))
		Contains(t, warning, `\"safe\" is not a score`, `"rejectedLogRecords":"0"`)
		Contains(t, sendLog(w, 1, 1, result, evaluation("", Attributes{"score.value": 7})), "is not a score")

		secret := evaluation("good", Attributes{"score.value": 1, "explanation": "zebrafish"})
		sendLog(w, 1, 2, result, secret)
		Must(w.Lead.DeleteTrace(ctx, TraceID(1)))(t)
		Contains(t, sendLog(w, 1, 2, result, secret), "deleted")
		w.Pass(0)
		Equal(t, "places with its comment", w.PlacesHolding("zebrafish"), nil)

		sendLog(w, 2, 1, result, secret)
		w.Pass(Day)
		w.Chats(2, 2)
		Equal(t, "after a day's wait", scoresOf(w), nil)
	})
}

func TestAnExceptionRecordShowsOnItsSpan(t *testing.T) {
	w := NewWorld(t, SQLite)
	for i, event := range []string{"gen_ai.client.operation.exception", "exception", ""} {
		trace := uint64(i + 1)
		Equal(t, "the reply", sendLog(w, trace, 1, event, Attributes{"exception.message": "quota exceeded"}), "{}")
		w.SendSpans(Span{Trace: trace, ID: 1, Attributes: Attributes{"error.type": "RateLimitError"},
			Edit: func(span ptrace.Span) { span.Status().SetCode(ptrace.StatusCodeError) }})
		span := w.Span(trace, 1)
		Equal(t, "why it failed", span.StatusMessage, new("quota exceeded"))
		Equal(t, "an exception", domain.IsException(span.Events[0].Name), true)
	}
	Contains(t, sendLog(w, 1, 1, "", Attributes{"user": "someone"}), `"rejectedLogRecords":"1"`)
}
