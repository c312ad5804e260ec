package api_test

import (
	"strings"
	"testing"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func TestBlindnessHoldsOnEveryRoute(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		s := newScene(w)
		for _, blinded := range []Actor{keyWith(w, "review"), keyWith(w, "review", "traces:write", "traces:ingest")} {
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
		Equal(t, "scores still there", len(w.AllScores(domain.ScoreQuery{Author: s.author.ID})), 3)
	})
}

func TestBlindnessHoldsInFiltersUntilTheItemIsDone(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		c := w.Reviewer("Reviewer C")
		w.Chats(1, 2)
		queue := w.Queue(domain.QueueChange{})
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Spans: []domain.SpanRef{{Trace: TraceID(1), Span: SpanID(1)}}}))(t)
		for trace := uint64(1); trace <= 2; trace++ {
			w.Score(a, trace, "stars", 5)
			w.Score(b, trace, "stars", 1)
		}
		filler := keyWith(w, "traces:write")
		spare := w.Queue(domain.QueueChange{})
		check := func(visible []string) {
			t.Helper()
			for _, filter := range []domain.Filter{
				{Score: []string{"stars==5"}}, {Score: []string{"stars>2"}}, {Score: []string{"stars!=3"}, ScoreBy: "people"},
				{Score: []string{"stars~1..9"}, ScoreBy: a.ID, Q: "question"}, {ScoredBy: a.Name}, {Disputed: true},
			} {
				Equal(t, AsJSON(filter), w.List(c, filter), visible)
				Equal(t, "as a lead sees it", w.List(w.Lead, filter), TraceIDs(2, 1))
				Equal(t, "activity", Must(c.Activity(ctx, domain.ActivityQuery{Filter: filter}))(t).Traces, len(visible))
				neighbours := Must(c.Neighbours(ctx, TraceID(2), domain.SortedFilter{Filter: filter}))(t)
				Equal(t, "a neighbour", neighbours.Older != nil, len(visible) == 2)
				Equal(t, "a dry run",
					Must(filler.AddItems(ctx, spare, domain.NewItems{Filter: &filter, DryRun: true}))(t).Added, len(visible))
			}
			Equal(t, "unscored_by", len(w.List(c, domain.Filter{UnscoredBy: a.ID})), 2-len(visible))
			Equal(t, "blind", Must(c.Annotations(ctx, TraceID(1)))(t).Blind, len(visible) == 1)
			Equal(t, "one's own", w.List(a, domain.Filter{ScoredBy: "me"}), TraceIDs(2, 1))
		}
		check(TraceIDs(2))
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(false)}))(t)
		check(TraceIDs(2, 1))
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Blind: new(true)}))(t)
		item := w.Claim(c, queue)
		check(TraceIDs(2))
		w.Submit(c, queue, item, true)
		check(TraceIDs(2, 1))
		Must(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{}))(t)
		check(TraceIDs(2))
	})
}
