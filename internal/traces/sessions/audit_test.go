package sessions_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// disagreeOverTwoTurns has two people score one session differently, each as far as another turn.
func disagreeOverTwoTurns(w *World) {
	chat := resendingChat("chat", 2)
	w.SendSpans(chat[0])
	scoreSession(w, w.Reviewer("Reviewer A"), "chat", true)
	w.SendSpans(chat[1])
	scoreSession(w, w.Reviewer("Reviewer B"), "chat", false)
	w.Score(w.Lead, 2, "correct", true)
}

func TestTheAuditTakesASessionAsOneItem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		disagreeOverTwoTurns(w)
		disputes := func(query string) domain.DisputePage {
			return DataOf[domain.DisputePage](t, w.Call(w.Lead, "GET /api/audit/disputes?name=correct"+query, ""))
		}
		page := disputes("")
		dispute := page.Disputes[0]
		Equal(t, "the dispute", []any{page.Open, *dispute.SessionID, len(dispute.Scores), *dispute.InputPreview},
			[]any{1, "chat", 2, "Question 1"})
		Equal(t, "disputed sessions", listSessions(w, w.Lead, domain.Filter{Disputed: true}, 50), []string{"chat"})

		ruling := domain.Judgement{SessionID: "chat", Name: "correct", Value: domain.Bool(true)}
		Must(w.Lead.SetRuling(ctx, TraceID(1), ruling))(t)
		Equal(t, "the ruling", *disputes("&ruled=true").Disputes[0].Ruling.SessionID, "chat")
		Equal(t, "disputed traces", w.List(w.Lead, domain.Filter{Disputed: true}), nil)

		withdraw := "DELETE /api/traces/" + TraceID(2) + "/rulings?name=correct&session_id=chat"
		Equal(t, "withdrawing it", w.Call(w.Lead, withdraw, "").Status, 200)
		Equal(t, "disputed again", w.List(w.Lead, domain.Filter{Disputed: true}), TraceIDs(2, 1))
		Must(w.Lead.DeleteTrace(ctx, TraceID(2)))(t)
		Equal(t, "with one score left", w.List(w.Lead, domain.Filter{Disputed: true}), nil)
	})
}

func TestAQueuesFiguresTakeScoresFromAnyTurn(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		disagreeOverTwoTurns(w)
		w.SendSpans(turn("chat", 3), turn("not queued", 4))
		scoreSession(w, w.Reviewer("Reviewer C"), "not queued", true)
		scoreSession(w, w.Lead, "not queued", false)
		queue := sessionQueue(w, domain.QueueChange{}, "chat")
		w.Pass(time.Hour)
		page := DataOf[domain.DisputePage](t, w.Call(w.Lead, "GET /api/audit/disputes?name=correct&queue="+queue, ""))
		Equal(t, "the disputes", []any{page.Open, page.Disputes[0].TraceID}, []any{1, TraceID(3)})
		rows := export(w, "&queue="+queue)
		Equal(t, "the export", []int{len(rows), len(rows[0].Turns), len(rows[0].Scores)}, []int{1, 3, 2})
		Equal(t, "by name too, though no score is on the queued turn", export(w, "&name=correct&queue="+queue), rows)
	})
}

func export(w *World, query string) (rows []domain.ExportRow) {
	for line := range strings.Lines(string(w.Call(w.Lead, "GET /api/export?format=jsonl"+query, "").Body)) {
		var row domain.ExportRow
		Check(w.T, json.Unmarshal([]byte(line), &row))
		rows = append(rows, row)
	}
	return rows
}

func TestASessionIsExportedOnceWithItsTurns(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		disagreeOverTwoTurns(w)
		rows := export(w, "&name=correct")
		Equal(t, "rows", len(rows), 2)
		Equal(t, "the turn's", []int{len(rows[0].Turns), len(rows[0].Scores)}, []int{0, 1})
		session := rows[1]
		Equal(t, "the session's", []any{session.TraceID, len(session.Scores)}, []any{TraceID(2), 2})
		Equal(t, "its second turn", textsOf(domain.Turn{Story: session.Turns[1].Story}), []string{"Question 2", "Answer 2"})

		csv := string(w.Call(w.Lead, "GET /api/export?format=csv&name=correct", "").Body)
		Contains(t, csv, "session_turns", "Question 1,Answer 2,correct,Reviewer A")
	})
}
