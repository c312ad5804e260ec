package sessions_test

import (
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestASessionHasOneScoreForEachAuthorAndName(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(turn("chat", 2), turn("chat", 1))
		put := func(body string) Reply { return w.Call(w.Lead, "PUT /api/sessions/scores", body) }
		reply := put(`{"session":"chat","name":"correct","value":true,"comment":"So far"}`)
		first := DataOf[domain.Score](t, reply)
		Equal(t, "the new score", []any{reply.Status, first.TraceID, *first.SessionID, first.SpanID},
			[]any{201, TraceID(2), "chat", (*string)(nil)})
		Equal(t, "a turn's score", w.Score(w.Lead, 2, "correct", false).SessionID, nil)

		w.SendSpans(turn("chat", 3))
		reply = put(`{"session":"chat","name":"correct","value":false}`)
		again := DataOf[domain.Score](t, reply)
		Equal(t, "after another turn", []any{reply.Status, again.ID, again.TraceID}, []any{200, first.ID, TraceID(3)})
		Equal(t, "scores in all", len(w.AllScores(domain.ScoreQuery{})), 2)

		changes := Must(w.Lead.Changes(ctx, domain.ChangeQuery{}))(t).Changes
		Equal(t, "the feed", *changes[len(changes)-1].Score, again)
		event := Must(w.Lead.History(ctx, domain.HistoryQuery{}))(t).Events[0]
		Equal(t, "the history", []any{event.Op, *event.SessionID}, []any{domain.OpScoreChanged, "chat"})

		Refused(t, put(`{"session":"missing","name":"correct","value":true}`), 404, domain.NotFound)
		Refused(t, put(`{"session":"","name":"correct","value":true}`), 422, domain.InvalidRequest, "session")
		Refused(t, put(`{"session":"chat","name":"a b","value":true}`), 422, domain.InvalidRequest, "name")
	})
}

func TestASessionsScoreGoesWithItsLastTurn(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(turn("private", 1), turn("private", 2))
		scoreSession(w, w.Lead, "private", true)
		w.SendSpans(turn("private", 3))
		w.Pass(Retention / 2)
		Must(w.Lead.DeleteTrace(ctx, TraceID(2)))(t)
		Equal(t, "the scores", len(w.AllScores(domain.ScoreQuery{})), 0)
		Lacks(t, string(w.Call(w.Lead, "GET /api/scores/changes", "").Body), "private")
		Lacks(t, string(w.Call(w.Lead, "GET /api/audit/history", "").Body), "private")
	})
}

func TestAScoredSessionOutlivesTheOrdinaryRetention(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Store.Options.ReviewedRetention = 0
		w.SendSpans(turn("chat", 1), turn("chat", 2))
		scoreSession(w, w.Lead, "chat", true)
		w.SendSpans(turn("chat", 3))
		score := scoreSession(w, w.Lead, "chat", false)
		w.SendSpans(turn("chat", 4))
		w.Pass(2 * Retention)
		Equal(t, "the turns that were judged", w.List(w.Lead, domain.Filter{}), TraceIDs(3, 2, 1))

		Must(w.Lead.DeleteScore(ctx, score.TraceID, score.ID))(t)
		w.Pass(2 * Retention)
		Equal(t, "once the score is gone", w.List(w.Lead, domain.Filter{}), nil)
	})
}
