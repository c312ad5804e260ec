package queues_test

import (
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/queues"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func itemsIn(w *World, queue, state string) []domain.ItemStatus {
	return Must(w.Lead.Items(ctx, queue, domain.ItemQuery{State: state, Limit: 200}))(w.T).Items
}

func valuesOf(w *World) (values []any) {
	for _, score := range w.AllScores(domain.ScoreQuery{}) {
		values = append(values, score.Value.Any())
	}
	return values
}

func historyOps(w *World, by Actor) (ops []domain.HistoryOp) {
	for _, event := range Must(w.Lead.History(ctx, domain.HistoryQuery{Author: by.ID, Limit: 200}))(w.T).Events {
		ops = append(ops, event.Op)
	}
	return ops
}

func TestAnItemSentBackWaitsUntilTheLeadGivesItAway(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		item := w.Submit(a, queue, w.Claim(a, queue), true).Item
		Must(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{}))(t)
		Equal(t, "sent back, though with no note", w.Claim(a, queue).SentBack, true)
		w.Pass(lease)
		nothingFor(w, b, queue, domain.NothingLeft{Items: 1, LeasedByOthers: 1})
		Equal(t, "what waits for A", Must(a.Waiting(ctx))(t).ToReview,
			[]domain.QueueToReview{{ID: queue, Name: "Queue", Left: 1, SentBack: 1}})

		Must(w.Lead.RevokeKey(ctx, a.ID))(t)
		Equal(t, "stuck", Must(w.Lead.Waiting(ctx))(t).ToResolve[0].Stuck, 1)
		Must(w.Lead.Give(ctx, queue, domain.Handover{Items: []string{item.ID}, Author: "b", Note: "yours"}))(t)
		Equal(t, "the note", w.Claim(b, queue).Note, new("yours"))
		w.Submit(b, queue, item, false)
		Equal(t, "scores, without the rejected one", valuesOf(w), []any{false})

		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Archived: new(true)}))(t)
		Equal(t, "when archived", CodeOf(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{})), domain.Conflict)
	})
}

func TestCantJudgeIsKeptAndStandsByItself(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		ids := w.Chats(1, 1)
		first := w.Queue(domain.QueueChange{}, ids...)
		second := w.Queue(domain.QueueChange{}, ids...)
		cantJudge := domain.Review{Scores: []domain.Answer{{Name: "correct", Comment: "it is in Welsh"}}}
		w.Score(a, 1, "correct", true)
		item := w.Claim(a, first)
		Must(a.Submit(ctx, first, item.ID, cantJudge))(t)
		Equal(t, "an inline score", valuesOf(w), nil)
		Equal(t, "for the lead", itemsIn(w, first, "cant_judge")[0].Work[0].Answers, cantJudge.Scores)

		w.Submit(a, second, w.Claim(a, second), true)
		w.Submit(a, first, item, false)
		Must(a.Submit(ctx, first, item.ID, cantJudge))(t)
		Equal(t, "the other queue's answer", valuesOf(w), []any{true})

		Must(w.Lead.DeleteQueue(ctx, first))(t)
		for _, path := range []string{"export?name=correct", "export?format=csv", "audit/history"} {
			Contains(t, string(w.Call(w.Lead, "GET /api/"+path, "").Body), "it is in Welsh")
		}
	})
}

func TestASkipCanBeUndoneAndANewFlagHasItsOwnReason(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 2)...)
		item := Must(a.Skip(ctx, queue, w.Claim(a, queue).ID, ""))(t).Item
		Equal(t, "stuck, as only A reviews", itemsIn(w, queue, "stuck")[0].ID, item.ID)
		Must(a.Unskip(ctx, queue, *Must(a.Claim(ctx, queue))(t).Skipped))(t)
		Equal(t, "held again", w.Claim(a, queue).ID, item.ID)

		Must(a.Flag(ctx, queue, item.ID, "old"))(t)
		Must(w.Lead.ClearFlags(ctx, queue, item.ID))(t)
		Must(a.Flag(ctx, queue, item.ID, ""))(t)
		Equal(t, "the reason", itemsIn(w, queue, "flagged")[0].Work[0].Reason, nil)
		Must(a.Skip(ctx, queue, w.Claim(a, queue).ID, ""))(t)
		Equal(t, "taken back, but for the flag", Must(a.UnskipAll(ctx, queue))(t).Unskipped, 1)
		Equal(t, "the next", w.Claim(a, queue).TraceID, TraceID(2))
	})
}

func TestARuleIsCountedFirstAndLeavesRemovedItemsOut(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 5)
		queue := w.Queue(withRule(&domain.QueueRule{MaxItems: new(2)}))
		w.Pass(2 * queues.QuietAfter)
		item := w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), true).Item
		Must(w.Lead.RemoveItem(ctx, queue, item.ID))(t)
		checkCounts(w, queue, 1, 0, 0)
		Equal(t, "its scores", valuesOf(w), []any{true})

		wider := domain.QueueRule{MaxItems: new(9)}
		preview := Must(w.Lead.PreviewRule(ctx, domain.RulePreview{Queue: queue, Rule: wider}))(t)
		Equal(t, "the count", preview, domain.Added{Added: 3, Already: 1})
		Must(w.Lead.UpdateQueue(ctx, queue, withRule(&wider)))(t)
		w.Pass(0)
		Equal(t, "what it took", tracesIn(w, queue), TraceIDs(5, 4, 3, 2))
		Equal(t, "the rest", w.List(w.Lead, domain.Filter{NotInQueue: queue}), TraceIDs(1))
	})
}

func TestAQueueOfFailuresTellsABlindReviewerNothing(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		first := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.Chats(1, 2)...)
		failures := w.Queue(withRule(&domain.QueueRule{Filter: domain.Filter{Score: []string{"correct==false"}}}))
		w.Submit(a, first, w.Claim(a, first), false)
		w.Pass(2 * queues.QuietAfter)
		Equal(t, "for the lead", tracesIn(w, failures), TraceIDs(1))
		Equal(t, "in it", w.List(b, domain.Filter{Queue: failures}), nil)
		Equal(t, "not in it", w.List(b, domain.Filter{NotInQueue: failures}), TraceIDs(2, 1))
		nothingFor(w, b, failures, domain.NothingLeft{Items: 1, HeldBack: 1})

		w.Submit(b, first, w.Claim(b, first), true)
		Equal(t, "afterwards", w.Claim(b, failures).TraceID, TraceID(1))
	})
}

func TestSeedsDrawAfreshAndEachDrawIsRecorded(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 600)
		draw := func(rest string, picked ...string) (queue string) {
			queue = w.Queue(domain.QueueChange{}, picked...)
			DataOf[domain.Added](t, w.Call(w.Lead, "POST /api/queues/"+queue+"/items", `{"sample":0.2,`+rest+`}`))
			return queue
		}
		golden := draw(`"filter":{},"seed":7`)
		drawn := tracesIn(w, golden)
		shared := func(queue string) int {
			return len(slices.DeleteFunc(tracesIn(w, queue), func(id string) bool { return !slices.Contains(drawn, id) }))
		}
		again := draw(`"filter":{},"seed":"7"`, drawn[0])
		Equal(t, "the same seed", tracesIn(w, again), drawn)
		picked := itemsIn(w, again, "")[0]
		Equal(t, "picked, then drawn", []any{picked.Chosen.How, picked.Drawn.Seed}, []any{"selected", domain.Seed("7")})
		if both := shared(draw(`"filter":{},"seed":8`)); both < 12 || both > 38 {
			t.Errorf("two independent fifths of 600 share %d, and should share about 24", both)
		}
		Equal(t, "leaving a queue out", shared(draw(`"filter":{"not_in_queue":"`+golden+`"},"seed":8`)), 0)
	})
}

func TestOverlapAndPace(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Reviewer("B") // or the items that need a second review would be stuck
		queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2), Overlap: new(0.2)}, w.Chats(1, 100)...)
		Equal(t, "reviews needed", Must(w.Lead.Progress(ctx, queue))(t).ReviewsLeft, 120)
		for range 10 {
			item := w.Claim(w.Lead, queue)
			w.Pass(time.Minute)
			w.Submit(w.Lead, queue, item, true)
		}
		checkCounts(w, queue, 100, 8, 10)
		pace := Must(w.Lead.Progress(ctx, queue))(t).Pace
		Equal(t, "the pace", *pace, domain.Pace{ReviewsPerDay: 1440, FinishesAt: w.Now().Add(110 * time.Minute)})
	})
}

func TestWorkSetAsideLeavesTheFiguresAndComesBack(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.Chats(1, 60)...)
		for i := range 60 {
			w.Submit(a, queue, w.Claim(a, queue), i%2 == 0)
			w.Submit(b, queue, w.Claim(b, queue), true)
		}
		query := domain.AuditQuery{AuditScope: domain.Filter{Queue: queue}.Scope("correct")}
		before := Must(w.Lead.Agreement(ctx, query))(t)
		values := valuesOf(w)

		Equal(t, "set aside", Must(w.Lead.SetAside(ctx, queue, "B"))(t).Reviews, 60)
		checkCounts(w, queue, 60, 0, 60)
		Equal(t, "pairs", len(Must(w.Lead.Agreement(ctx, query))(t).Pairs), 0)
		Equal(t, "disputes", w.List(w.Lead, domain.Filter{Disputed: true}), nil)
		nothingFor(w, b, queue, domain.NothingLeft{Items: 60, Paused: true})

		Must(w.Lead.Restore(ctx, queue, "B"))(t)
		checkCounts(w, queue, 60, 60, 120)
		Equal(t, "scores", valuesOf(w), values)
		Equal(t, "agreement", Must(w.Lead.Agreement(ctx, query))(t), before)
		Contains(t, AsJSON(historyOps(w, b)), "work_set_aside", "work_restored")
	})
}
