package apitest_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func (w *world) history(query domain.HistoryQuery) (events []domain.HistoryEvent) {
	w.t.Helper()
	for {
		page := Must(w.lead.History(ctx, query))(w.t)
		events = append(events, page.Events...)
		if page.Next == nil {
			return events
		}
		query.After = *page.Next
	}
}

func (w *world) checkHistoryReplaysTo(scores ScoreCopy) {
	w.t.Helper()
	want := map[string]string{}
	replayed := map[string]string{}
	for _, score := range scores {
		want[asJSON([]any{score.TraceID, score.SpanID, score.Name, score.Author})] = asJSON(
			[]any{score.Value, score.Comment},
		)
	}
	for _, event := range slices.Backward(w.history(domain.HistoryQuery{})) {
		key := asJSON([]any{event.TraceID, event.SpanID, event.Name, event.Author})
		if event.Op == domain.OpScoreChanged || event.Op == domain.OpScoreDeleted {
			equal(w.t, "the old value", asJSON([]any{event.OldValue, event.OldComment}), replayed[key])
			delete(replayed, key)
		}
		if event.Op == domain.OpScoreChanged || event.Op == domain.OpScoreSet {
			replayed[key] = asJSON([]any{event.NewValue, event.NewComment})
		}
	}
	equal(w.t, "history, replayed", replayed, want)
}

func TestHistorySaysWhoDidWhatToWhoseScore(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		trace := w.chats(1, 2)[0]
		told := func(query domain.HistoryQuery, want ...string) {
			t.Helper()
			var got []string
			for _, e := range w.history(query) {
				got = append(
					got,
					fmt.Sprintf(
						"%s by %s of %s: %s to %s",
						e.Op,
						domain.OrZero(e.Actor).Name,
						domain.OrZero(e.Author).Name,
						e.OldValue,
						e.NewValue,
					),
				)
			}
			equal(t, asJSON(query), got, want)
		}
		w.pass(time.Hour)
		score := w.score(a, 1, "stars", 1)
		w.score(a, 1, "stars", 2)
		w.score(a, 1, "stars", 2)
		w.pass(time.Hour)
		Must(w.lead.DeleteScore(ctx, trace, score.ID))(t)
		Must(w.lead.SetRuling(ctx, trace, domain.Judgement{Name: "tone", Value: domain.Category("warm")}))(t)
		const set, changed = "score_set by Reviewer A of Reviewer A: null to 1", "score_changed by Reviewer A of Reviewer A: 1 to 2"
		const deleted, ruled = "score_deleted by Lead of Reviewer A: 2 to null", `ruling_set by Lead of Lead: null to "warm"`
		told(domain.HistoryQuery{Trace: trace, Limit: 1}, ruled, deleted, changed, set)
		told(domain.HistoryQuery{Name: "tone"}, ruled)
		told(
			domain.HistoryQuery{Author: a.ID, Actor: "me"},
			deleted,
			`key_created by Lead of Reviewer A: null to ["review"]`,
		)
		told(domain.HistoryQuery{Since: "90m", Until: "30m"}, changed, set)
		told(domain.HistoryQuery{Actor: "nobody"})

		w.score(a, 1, "stars", 3)
		w.score(w.lead, 1, "stars", 3)
		Must(w.lead.DeleteTrace(ctx, trace))(t)
		w.score(a, 2, "stars", 1)
		w.pass(2 * retention)
		told(domain.HistoryQuery{Trace: trace}, "trace_deleted by Lead of : null to null")
		equal(t, "scores that went", w.history(domain.HistoryQuery{Trace: trace})[0].ScoresDeleted, new(2))
		told(domain.HistoryQuery{Trace: TraceID(2)})
	})
}
