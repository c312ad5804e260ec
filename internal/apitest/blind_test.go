package apitest_test

import (
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestBlindnessHoldsOnEveryRoute(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		s := newScene(w)
		for _, blinded := range []actor{w.keyWith("review"), w.keyWith("review", "traces:write", "traces:ingest")} {
			for range 2 { // before submitting, and after
				for _, e := range examples {
					if blinded.Scopes.Allow(domain.ToWrite) && strings.HasPrefix(e.request, "DELETE") {
						continue // such a key may delete what it can't see
					}
					body := string(s.try(blinded, e).Body)
					if strings.Contains(body, word) || strings.Contains(body, s.ids["{score}"]) {
						t.Errorf("%s gave %v another author's work: %s", e.request, blinded.Scopes, body)
					}
				}
			}
		}
		equal(t, "scores still there", len(w.allScores(domain.ScoreQuery{Author: s.author.ID})), 2)
	})
}

func TestBlindnessHoldsInFiltersUntilTheItemIsDone(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		c := w.reviewer("Reviewer C")
		w.chats(1, 2)
		queue := w.queue(domain.QueueChange{})
		Must(w.lead.AddItems(ctx, queue, domain.NewItems{Spans: []domain.SpanRef{{Trace: TraceID(1), Span: SpanID(1)}}}))(t)
		for trace := uint64(1); trace <= 2; trace++ {
			w.score(a, trace, "stars", 5)
			w.score(b, trace, "stars", 1)
		}
		filler := w.keyWith("traces:write")
		spare := w.queue(domain.QueueChange{})
		check := func(visible []string) {
			t.Helper()
			for _, filter := range []domain.Filter{
				{Score: []string{"stars==5"}}, {Score: []string{"stars>2"}}, {Score: []string{"stars!=3"}, ScoreBy: "people"},
				{Score: []string{"stars~1..9"}, ScoreBy: a.ID, Q: "question"}, {ScoredBy: a.Name}, {Disputed: true},
			} {
				equal(t, asJSON(filter), w.list(c, filter), visible)
				equal(t, "as a lead sees it", w.list(w.lead, filter), traceIDs(2, 1))
				equal(t, "activity", Must(c.Activity(ctx, filter))(t).Traces, len(visible))
				equal(t, "a neighbour", Must(c.Neighbours(ctx, TraceID(2), filter))(t).Older != nil, len(visible) == 2)
				equal(
					t,
					"a dry run",
					Must(filler.AddItems(ctx, spare, domain.NewItems{Filter: &filter, DryRun: true}))(t).Added,
					len(visible),
				)
			}
			equal(t, "unscored_by", len(w.list(c, domain.Filter{UnscoredBy: a.ID})), 2-len(visible))
			equal(t, "blind", Must(c.Annotations(ctx, TraceID(1)))(t).Blind, len(visible) == 1)
			equal(t, "one's own", w.list(a, domain.Filter{ScoredBy: "me"}), traceIDs(2, 1))
		}
		check(traceIDs(2))
		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(false)}))(t)
		check(traceIDs(2, 1))
		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(true)}))(t)
		item := w.claim(c, queue)
		check(traceIDs(2))
		w.submit(c, queue, item, true)
		check(traceIDs(2, 1))
		Must(w.lead.Reopen(ctx, queue, item.ID, domain.Reason{}))(t)
		check(traceIDs(2))
	})
}
