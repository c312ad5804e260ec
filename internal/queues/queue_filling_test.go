package queues_test

import (
	"slices"
	"testing"
	"time"

	"divergent/internal/queues"
	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func tracesIn(w *World, queue string) []string { return w.List(w.Lead, domain.Filter{Queue: queue}) }

func withRule(rule *domain.QueueRule) domain.QueueChange {
	return domain.QueueChange{Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: rule}}
}

func TestAddingItems(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 3)
		queue := w.Queue(domain.QueueChange{})
		add := func(items domain.NewItems, added, already int) {
			t.Helper()
			Equal(t, "added", Must(w.Lead.AddItems(ctx, queue, items))(t), domain.Added{Added: added, Already: already})
		}
		Equal(t, "an unknown trace", CodeOf(w.Lead.AddItems(ctx, queue, domain.NewItems{Traces: TraceIDs(1, 9)})),
			domain.NotFound)
		add(domain.NewItems{Traces: TraceIDs(1, 1)}, 1, 1)
		add(domain.NewItems{Spans: []domain.SpanRef{{Trace: ids[0], Span: SpanID(1)}}}, 1, 0)
		add(domain.NewItems{Filter: &domain.Filter{Q: "absent"}}, 0, 0)
		add(domain.NewItems{Filter: &domain.Filter{}, DryRun: true}, 2, 1)
		add(domain.NewItems{Filter: &domain.Filter{Q: "question"}}, 2, 1)

		first := Must(w.Lead.Items(ctx, queue, domain.ItemQuery{Limit: 3}))(t)
		rest := Must(w.Lead.Items(ctx, queue, domain.ItemQuery{After: *first.Next}))(t)
		var how []string
		for _, item := range append(first.Items, rest.Items...) {
			how = append(how, item.Chosen.How)
		}
		Equal(t, "how each was chosen", how, []string{"selected", "span", "filter", "filter"})
		Equal(t, "a span item's score", w.Submit(w.Lead, queue, first.Items[1].Item, true).Scores[0].SpanID, new(SpanID(1)))
	})
}

func TestSamplesRepeatAndNest(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1200)
		sample := func(share float64) []string {
			queue := w.Queue(domain.QueueChange{})
			Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: &share}))(t)
			return tracesIn(w, queue)
		}
		tenth := sample(0.1)
		half := sample(0.5)
		if len(tenth) < 90 || len(tenth) > 150 ||
			slices.ContainsFunc(tenth, func(id string) bool { return !slices.Contains(half, id) }) {
			t.Fatalf("a tenth has %d of 1,200, and should lie within the half", len(tenth))
		}
		Equal(t, "none and all", []int{len(sample(0)), len(sample(1))}, []int{0, 1200})
		ruled := w.Queue(withRule(&domain.QueueRule{Sample: new(0.5)}))
		w.Pass(queues.QuietAfter + time.Second)
		Equal(t, "a rule's sample", tracesIn(w, ruled), half)
		Must(w.Lead.DeleteQueue(ctx, ruled))(t)
		Equal(t, "the deleted queue", CodeOf(w.Lead.Queue(ctx, ruled)), domain.NotFound)
	})
}

func TestASampleIsServedInARandomOrder(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 1200) // more than is added at once
		firstServed := func(share *float64, seed domain.Seed) (ages []int) {
			queue := w.Queue(domain.QueueChange{})
			Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: share, Seed: seed}))(t)
			for range 12 {
				item := w.Claim(w.Lead, queue)
				w.Submit(w.Lead, queue, item, true)
				ages = append(ages, slices.Index(ids, item.TraceID))
			}
			return ages
		}
		served := firstServed(new(1.0), "7")
		if slices.Min(served) > 300 || slices.Max(served) < 1000 {
			t.Errorf("the first served should be both old and new, and were %v of 1,200", served)
		}
		Equal(t, "with the same seed", firstServed(new(1.0), "7"), served)
		Equal(t, "the same with another seed", slices.Equal(firstServed(new(1.0), "8"), served), false)
		Equal(t, "with no sample", firstServed(nil, ""), []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
	})
}

func TestRulesTakeTracesThatHaveGoneQuiet(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const aWhile = queues.QuietAfter * 6 / 10
		failed := func(trace uint64) Span { return Span{Trace: trace, ID: 2, Parent: 1, Error: "timeout"} }
		queue := w.Queue(withRule(&domain.QueueRule{Filter: domain.Filter{Errors: true}, MaxItems: new(3)}))
		judged := w.Queue(withRule(&domain.QueueRule{Filter: domain.Filter{Score: []string{"safe==false"}}}))
		w.SendSpans(failed(1), failed(2), Chat(3, "a", "b"))
		w.Pass(aWhile)
		w.SendSpans(Chat(2, "a", "b"))
		Equal(t, "too soon", tracesIn(w, queue), nil)
		w.Pass(aWhile)
		Equal(t, "the quiet one", tracesIn(w, queue), TraceIDs(1))
		w.Pass(aWhile)
		Equal(t, "both", tracesIn(w, queue), TraceIDs(2, 1))

		w.SendSpans(failed(3), failed(4))
		w.Score(w.Lead, 1, "safe", false)
		w.Pass(2 * aWhile)
		Equal(t, "one that came to match, up to the cap", tracesIn(w, queue), TraceIDs(3, 2, 1))
		Equal(t, "one that was scored later", tracesIn(w, judged), TraceIDs(1))
		Must(
			w.Lead.UpdateQueue(ctx, queue,
				withRule(&domain.QueueRule{Filter: domain.Filter{Errors: true}, MaxItems: new(9)})),
		)(t)
		w.Pass(0)
		Equal(t, "with a higher cap", Must(w.Lead.Progress(ctx, queue))(t).RuleAdded, 4)

		Must(w.Lead.UpdateQueue(ctx, queue, withRule(nil)))(t)
		Must(w.Lead.UpdateQueue(ctx, judged, domain.QueueChange{Archived: new(true)}))(t)
		w.SendSpans(failed(5))
		w.Score(w.Lead, 5, "safe", false)
		w.Pass(2 * aWhile)
		Equal(t, "with no rule, and archived", []int{len(tracesIn(w, queue)), len(tracesIn(w, judged))}, []int{4, 1})
	})
}

func TestQueuesHoldTheirTraces(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 2)
		whole := w.Queue(domain.QueueChange{}, ids[0])
		bySpan := w.Queue(domain.QueueChange{})
		Must(w.Lead.AddItems(ctx, bySpan, domain.NewItems{Spans: []domain.SpanRef{{Trace: ids[0], Span: SpanID(1)}}}))(t)
		w.Submit(w.Lead, whole, w.Claim(w.Lead, whole), true)
		Must(w.Lead.UpdateQueue(ctx, bySpan, domain.QueueChange{Archived: new(true)}))(t)
		Must(w.Lead.DeleteQueue(ctx, whole))(t)
		w.Pass(2 * Retention)
		Equal(t, "what is left", w.List(w.Lead, domain.Filter{}), ids[:1])
		Equal(t, "expires_at", w.Trace(1).Trace.ExpiresAt, nil)

		Must(w.Lead.DeleteQueue(ctx, bySpan))(t)
		Equal(t, "expires_at", w.Trace(1).Trace.ExpiresAt, new(w.Now().Add(Retention)))
		w.Pass(Retention - time.Second)
		Equal(t, "scores", len(w.AllScores(domain.ScoreQuery{})), 1)
		w.Pass(time.Second)
		Equal(t, "what is left", w.List(w.Lead, domain.Filter{}), nil)
	})
}

func TestARuleFollowsAnotherQueueAndCountsForItself(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		ids := w.Chats(1, 3)
		first := w.Queue(domain.QueueChange{})
		rule := withRule(&domain.QueueRule{Filter: domain.Filter{Queue: first}, MaxItems: new(1)})
		second := w.Queue(rule)
		w.Pass(2 * queues.QuietAfter)
		Must(w.Lead.AddItems(ctx, first, domain.NewItems{Traces: ids[:2]}))(t)
		w.Pass(2 * queues.QuietAfter)
		Equal(t, "one that joined later", tracesIn(w, second), TraceIDs(1))

		Must(w.Lead.UpdateQueue(ctx, second, withRule(nil)))(t)
		Must(w.Lead.UpdateQueue(ctx, second, rule))(t)
		w.Pass(0)
		Equal(t, "under a new rule", tracesIn(w, second), TraceIDs(2, 1))

		Refused(t, w.Call(w.Lead, "PATCH /api/queues/"+second, `{"rule":{"filter":{"until":"1h"}}}`), 422,
			domain.InvalidRequest, "until")
		Refused(t, w.Call(w.Lead, "PATCH /api/queues/"+second, `{"rule":{"max_items":0}}`), 422, domain.InvalidRequest,
			"max_items")
	})
}
