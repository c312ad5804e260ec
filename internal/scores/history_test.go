package scores_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func historyOf(w *World, query domain.HistoryQuery) (events []domain.HistoryEvent) {
	w.T.Helper()
	for {
		page := Must(w.Lead.History(ctx, query))(w.T)
		events = append(events, page.Events...)
		if page.Next == nil {
			return events
		}
		query.After = *page.Next
	}
}

func checkHistoryReplaysTo(w *World, scores ScoreCopy) {
	w.T.Helper()
	want := map[string]string{}
	replayed := map[string]string{}
	for _, score := range scores {
		want[AsJSON([]any{score.TraceID, score.SpanID, score.Name, score.Author})] = AsJSON(
			[]any{score.Value, score.Comment},
		)
	}
	for _, event := range slices.Backward(historyOf(w, domain.HistoryQuery{})) {
		key := AsJSON([]any{event.TraceID, event.SpanID, event.Name, event.Author})
		if event.Op == domain.OpScoreChanged || event.Op == domain.OpScoreDeleted {
			Equal(w.T, "the old value", AsJSON([]any{event.OldValue, event.OldComment}), replayed[key])
			delete(replayed, key)
		}
		if event.Op == domain.OpScoreChanged || event.Op == domain.OpScoreSet {
			replayed[key] = AsJSON([]any{event.NewValue, event.NewComment})
		}
	}
	Equal(w.T, "history, replayed", replayed, want)
}

func TestHistorySaysWhoDidWhatToWhoseScore(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		trace := w.Chats(1, 2)[0]
		told := func(query domain.HistoryQuery, want ...string) {
			t.Helper()
			var got []string
			for _, e := range historyOf(w, query) {
				got = append(
					got,
					fmt.Sprintf("%s by %s of %s: %s to %s", e.Op, domain.OrZero(e.Actor).Name, domain.OrZero(e.Author).Name,
						e.OldValue, e.NewValue),
				)
			}
			Equal(t, AsJSON(query), got, want)
		}
		w.Pass(time.Hour)
		score := w.Score(a, 1, "stars", 1)
		w.Score(a, 1, "stars", 2)
		w.Score(a, 1, "stars", 2)
		w.Pass(time.Hour)
		Must(w.Lead.DeleteScore(ctx, trace, score.ID))(t)
		Must(w.Lead.SetRuling(ctx, trace, domain.Judgement{Name: "tone", Value: domain.Category("warm")}))(t)
		const set, changed = "score_set by Reviewer A of Reviewer A: null to 1", "score_changed by Reviewer A of Reviewer A: 1 to 2"
		const deleted, ruled = "score_deleted by Lead of Reviewer A: 2 to null", `ruling_set by Lead of Lead: null to "warm"`
		told(domain.HistoryQuery{Trace: trace, Limit: 1}, ruled, deleted, changed, set)
		told(domain.HistoryQuery{Name: "tone"}, ruled)
		told(domain.HistoryQuery{Author: a.ID, Actor: "me"}, deleted,
			`key_created by Lead of Reviewer A: null to ["review"]`)
		told(domain.HistoryQuery{Since: "90m", Until: "30m"}, changed, set)
		told(domain.HistoryQuery{Actor: "nobody"})

		w.Score(a, 1, "stars", 3)
		w.Score(w.Lead, 1, "stars", 3)
		Must(w.Lead.DeleteTrace(ctx, trace))(t)
		w.Score(a, 2, "stars", 1)
		w.Pass(2 * Retention)
		told(domain.HistoryQuery{Trace: trace}, "trace_deleted by Lead of : null to null")
		Equal(t, "scores that went", historyOf(w, domain.HistoryQuery{Trace: trace})[0].ScoresDeleted, new(2))
		told(domain.HistoryQuery{Trace: TraceID(2)})
	})
}
