package apitest

import (
	"cmp"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// Queue makes a queue that asks for "correct", unless the settings say otherwise, and fills it.
func (w *World) Queue(settings domain.QueueChange, traces ...string) string {
	w.T.Helper()
	settings.Name = new("Queue")
	settings.Criteria = cmp.Or(settings.Criteria, &[]string{"correct"})
	id := Must(w.Lead.CreateQueue(ctx, settings))(w.T).ID
	if len(traces) > 0 {
		Must(w.Lead.AddItems(ctx, id, domain.NewItems{Traces: traces}))(w.T)
	}
	return id
}

// Claim takes the next item, which there must be.
func (w *World) Claim(by Actor, queue string) domain.Item {
	w.T.Helper()
	claim := Must(by.Claim(ctx, queue))(w.T)
	if claim.Item == nil {
		w.T.Fatalf("%s was given nothing: %+v", by.Name, claim.Reason)
	}
	return *claim.Item
}

// Submit answers an item.
func (w *World) Submit(by Actor, queue string, item domain.Item, correct any) domain.ItemResult {
	w.T.Helper()
	return Must(by.Submit(ctx, queue, item.ID, Answering(correct)))(w.T)
}

// Answering is a review of "correct".
func Answering(correct any) domain.Review {
	return domain.Review{Scores: []domain.Answer{{Name: "correct", Value: ValueOf(correct)}}}
}
