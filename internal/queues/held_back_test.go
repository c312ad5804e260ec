package queues_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/queues"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestALeadIsToldWhichQueueHoldsItemsBack(t *testing.T) {
	for name, filter := range map[string]domain.Filter{
		"by a score": {Score: []string{"correct==false"}},
		"by a note":  {Q: "invented refund"},
	} {
		t.Run(name, func(t *testing.T) {
			InWorlds(t, func(t *testing.T, w *World) {
				a := w.Reviewer("A")
				b := w.Reviewer("B")
				blind := w.Queue(domain.QueueChange{ReviewsPerItem: new(3)}, w.Chats(1, 2)...)
				failures := w.Queue(withRule(&domain.QueueRule{Filter: filter}))
				w.Submit(a, blind, w.Claim(a, blind), false)
				Must(a.AddNote(ctx, TraceID(1), domain.NewNote{Text: "It invented a refund"}))(t)
				w.Pass(2 * queues.QuietAfter)
				Equal(t, "the items", tracesIn(w, failures), TraceIDs(1))

				nothingFor(w, b, failures, domain.NothingLeft{Items: 1, HeldBack: 1})
				Equal(t, "for the lead", Must(w.Lead.Progress(ctx, failures))(t).HeldBack,
					[]domain.HeldBack{{QueueID: blind, QueueName: "Queue", Items: 1}})
				_, err := b.Progress(ctx, failures)
				Equal(t, "refused to a blind reviewer", domain.HasCode(err, domain.Forbidden), true)

				w.Submit(b, blind, w.Claim(b, blind), true)
				Equal(t, "once both have reviewed it", len(Must(w.Lead.Progress(ctx, failures))(t).HeldBack), 0)
			})
		})
	}
}

func TestAnItemIsHeldBackWhicheverOfItsTracesIsUnderBlindReview(t *testing.T) {
	failed := &domain.Filter{Score: []string{"correct==false"}}
	for name, kinds := range map[string]struct{ blind, telling domain.QueueKind }{
		"a session, for its first turn":   {domain.TraceQueue, domain.SessionQueue},
		"a first turn, for its session":   {domain.SessionQueue, domain.TraceQueue},
		"a session, for the same session": {domain.SessionQueue, domain.SessionQueue},
	} {
		t.Run(name, func(t *testing.T) {
			InWorlds(t, func(t *testing.T, w *World) {
				for turn, question := range []string{"first", "second"} {
					span := Chat(uint64(turn+1), question, "answer")
					span.Attributes["session.id"] = "chat"
					w.SendSpans(span)
				}
				w.Pass(24 * time.Hour)
				reviewer := w.Reviewer("A")
				blind := w.Queue(domain.QueueChange{Kind: &kinds.blind, ReviewsPerItem: new(2)})
				Must(w.Lead.AddItems(ctx, blind, domain.NewItems{Filter: &domain.Filter{Q: "first"}}))(t)
				w.Score(w.Lead, 1, "correct", false)
				failures := w.Queue(domain.QueueChange{Kind: &kinds.telling})
				Must(w.Lead.AddItems(ctx, failures, domain.NewItems{Filter: failed}))(t)

				Equal(t, "listed for the reviewer", w.List(reviewer, domain.Filter{Queue: failures}), nil)
				nothingFor(w, reviewer, failures, domain.NothingLeft{Items: 1, HeldBack: 1})
				w.Submit(reviewer, blind, w.Claim(reviewer, blind), true)
				Equal(t, "served once they have reviewed it", w.Claim(reviewer, failures).ID != "", true)
			})
		})
	}
}

func TestATraceIsHeldBackWhileItIsTheSecondSideOfABlindPair(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		reviewer := w.Reviewer("A")
		w.PairQueue(domain.QueueChange{}, domain.TracePair{A: TraceID(1), B: TraceID(2)})
		w.Score(w.Lead, 2, "correct", false)
		failures := w.Queue(domain.QueueChange{})
		Must(w.Lead.AddItems(ctx, failures, domain.NewItems{Filter: &domain.Filter{Score: []string{"correct==false"}}}))(t)
		Equal(t, "listed for the reviewer", w.List(reviewer, domain.Filter{Queue: failures}), nil)
		nothingFor(w, reviewer, failures, domain.NothingLeft{Items: 1, HeldBack: 1})
	})
}
