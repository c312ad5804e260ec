package apitest_test

import (
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/store"
	. "divergent/internal/testkit"
)

func (w *world) queued(queue string) []string { return w.list(w.lead, domain.Filter{Queue: queue}) }

func withRule(rule *domain.QueueRule) domain.QueueChange {
	return domain.QueueChange{Rule: domain.Clearable[domain.QueueRule]{Given: true, Value: rule}}
}

func TestAddingItems(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		ids := w.chats(1, 3)
		queue := w.queue(domain.QueueChange{})
		add := func(items domain.NewItems, added, already int) {
			t.Helper()
			equal(t, "added", Must(w.lead.AddItems(ctx, queue, items))(t), domain.Added{Added: added, Already: already})
		}
		equal(
			t,
			"an unknown trace",
			codeOf(w.lead.AddItems(ctx, queue, domain.NewItems{Traces: traceIDs(1, 9)})),
			domain.NotFound,
		)
		add(domain.NewItems{Traces: traceIDs(1, 1)}, 1, 1)
		add(domain.NewItems{Spans: []domain.SpanRef{{Trace: ids[0], Span: SpanID(1)}}}, 1, 0)
		add(domain.NewItems{Filter: &domain.Filter{Q: "absent"}}, 0, 0)
		add(domain.NewItems{Filter: &domain.Filter{}, DryRun: true}, 2, 1)
		add(domain.NewItems{Filter: &domain.Filter{Q: "question"}}, 2, 1)

		first := Must(w.lead.Items(ctx, queue, domain.ItemQuery{Limit: 3}))(t)
		rest := Must(w.lead.Items(ctx, queue, domain.ItemQuery{After: *first.Next}))(t)
		var how []string
		for _, item := range append(first.Items, rest.Items...) {
			how = append(how, item.Chosen.How)
		}
		equal(t, "how each was chosen", how, []string{"selected", "span", "filter", "filter"})
		equal(t, "a span item's score", w.submit(w.lead, queue, first.Items[1].Item, true).Scores[0].SpanID, new(SpanID(1)))
	})
}

func TestSamplesRepeatAndNest(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.chats(1, 1200)
		sample := func(share float64) []string {
			queue := w.queue(domain.QueueChange{})
			Must(w.lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: &share}))(t)
			return w.queued(queue)
		}
		tenth := sample(0.1)
		half := sample(0.5)
		if len(tenth) < 90 || len(tenth) > 150 ||
			slices.ContainsFunc(tenth, func(id string) bool { return !slices.Contains(half, id) }) {
			t.Fatalf("a tenth has %d of 1,200, and should lie within the half", len(tenth))
		}
		equal(t, "none and all", []int{len(sample(0)), len(sample(1))}, []int{0, 1200})
		ruled := w.queue(withRule(&domain.QueueRule{Sample: new(0.5)}))
		w.pass(store.QuietAfter + time.Second)
		equal(t, "a rule's sample", w.queued(ruled), half)
		Must(w.lead.DeleteQueue(ctx, ruled))(t)
		equal(t, "the deleted queue", codeOf(w.lead.Queue(ctx, ruled)), domain.NotFound)
	})
}

func TestRulesTakeTracesThatHaveGoneQuiet(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		const aWhile = store.QuietAfter * 6 / 10
		failed := func(trace uint64) Span { return Span{Trace: trace, ID: 2, Parent: 1, Error: "timeout"} }
		queue := w.queue(withRule(&domain.QueueRule{Filter: domain.Filter{Errors: true}, MaxItems: new(3)}))
		judged := w.queue(withRule(&domain.QueueRule{Filter: domain.Filter{Score: []string{"safe==false"}}}))
		w.send(failed(1), failed(2), Chat(3, "a", "b"))
		w.pass(aWhile)
		w.send(Chat(2, "a", "b"))
		equal(t, "too soon", w.queued(queue), nil)
		w.pass(aWhile)
		equal(t, "the quiet one", w.queued(queue), traceIDs(1))
		w.pass(aWhile)
		equal(t, "both", w.queued(queue), traceIDs(2, 1))

		w.send(failed(3), failed(4))
		w.score(w.lead, 1, "safe", false)
		w.pass(2 * aWhile)
		equal(t, "one that came to match, up to the cap", w.queued(queue), traceIDs(3, 2, 1))
		equal(t, "one that was scored later", w.queued(judged), traceIDs(1))
		Must(
			w.lead.UpdateQueue(
				ctx,
				queue,
				withRule(&domain.QueueRule{Filter: domain.Filter{Errors: true}, MaxItems: new(9)}),
			),
		)(
			t,
		)
		w.pass(0)
		equal(t, "with a higher cap", Must(w.lead.Progress(ctx, queue))(t).RuleAdded, 4)

		Must(w.lead.UpdateQueue(ctx, queue, withRule(nil)))(t)
		Must(w.lead.UpdateQueue(ctx, judged, domain.QueueChange{Archived: new(true)}))(t)
		w.send(failed(5))
		w.score(w.lead, 5, "safe", false)
		w.pass(2 * aWhile)
		equal(t, "with no rule, and archived", []int{len(w.queued(queue)), len(w.queued(judged))}, []int{4, 1})
	})
}

func TestQueuesHoldTheirTraces(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		ids := w.chats(1, 2)
		whole := w.queue(domain.QueueChange{}, ids[0])
		bySpan := w.queue(domain.QueueChange{})
		Must(w.lead.AddItems(ctx, bySpan, domain.NewItems{Spans: []domain.SpanRef{{Trace: ids[0], Span: SpanID(1)}}}))(t)
		w.submit(w.lead, whole, w.claim(w.lead, whole), true)
		Must(w.lead.UpdateQueue(ctx, bySpan, domain.QueueChange{Archived: new(true)}))(t)
		Must(w.lead.DeleteQueue(ctx, whole))(t)
		w.pass(2 * retention)
		equal(t, "what is left", w.list(w.lead, domain.Filter{}), ids[:1])
		equal(t, "expires_at", w.trace(1).Trace.ExpiresAt, nil)

		Must(w.lead.DeleteQueue(ctx, bySpan))(t)
		equal(t, "expires_at", w.trace(1).Trace.ExpiresAt, new(w.now().Add(retention)))
		w.pass(retention - time.Second)
		equal(t, "scores", len(w.allScores(domain.ScoreQuery{})), 1)
		w.pass(time.Second)
		equal(t, "what is left", w.list(w.lead, domain.Filter{}), nil)
	})
}

func TestARuleFollowsAnotherQueueAndCountsForItself(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		ids := w.chats(1, 3)
		first := w.queue(domain.QueueChange{})
		rule := withRule(&domain.QueueRule{Filter: domain.Filter{Queue: first}, MaxItems: new(1)})
		second := w.queue(rule)
		w.pass(2 * store.QuietAfter)
		Must(w.lead.AddItems(ctx, first, domain.NewItems{Traces: ids[:2]}))(t)
		w.pass(2 * store.QuietAfter)
		equal(t, "one that joined later", w.queued(second), traceIDs(1))

		Must(w.lead.UpdateQueue(ctx, second, withRule(nil)))(t)
		Must(w.lead.UpdateQueue(ctx, second, rule))(t)
		w.pass(0)
		equal(t, "under a new rule", w.queued(second), traceIDs(2, 1))

		refused(
			t,
			w.call(w.lead, "PATCH /api/queues/"+second, `{"rule":{"filter":{"until":"1h"}}}`),
			422,
			domain.InvalidRequest,
			"until",
		)
		refused(
			t,
			w.call(w.lead, "PATCH /api/queues/"+second, `{"rule":{"max_items":0}}`),
			422,
			domain.InvalidRequest,
			"max_items",
		)
	})
}
