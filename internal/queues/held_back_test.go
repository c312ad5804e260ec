package queues_test

import (
	"testing"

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
