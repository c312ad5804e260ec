package expiry_test

import (
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// spreadWordOnPair says the word of a pair in every way that there is.
func spreadWordOnPair(w *World, pair domain.TracePair) (queue string) {
	queue = w.PairQueue(domain.QueueChange{}, pair)
	Must(w.Lead.RemoveItem(ctx, queue, w.Claim(w.Lead, queue).ID))(w.T)
	Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Pairs: []domain.TracePair{pair}}))(w.T)
	item := w.Claim(w.Lead, queue)
	for _, value := range []domain.Value{domain.Category(domain.Tie), {}} {
		review := domain.Review{Scores: []domain.Answer{{Name: "better", Value: value, Comment: word}}}
		Must(w.Lead.Submit(ctx, queue, item.ID, review))(w.T)
	}
	Must(w.Lead.SetPreference(ctx, domain.NewPreference{Name: "kinder", TracePair: pair, Value: "a", Comment: word}))(w.T)
	value := domain.Clearable[domain.Value]{Given: true, Value: new(domain.Category(domain.Tie))}
	Must(w.Lead.EditPairRuling(ctx, pair, domain.Edit{Name: "better", Value: value, Comment: new(word)}))(w.T)
	return queue
}

func TestDeletingEitherTraceTakesThePairAndFreesTheOther(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Store.Options.ReviewedRetention = 0
		for _, c := range []struct{ a, b, deleted uint64 }{{1, 2, 1}, {3, 4, 4}} {
			w.Chats(c.a, c.b)
			queue := spreadWordOnPair(w, PairOf(c.a, c.b))
			Must(w.Lead.DeleteTrace(ctx, TraceID(c.deleted)))(t)
			Equal(t, "places with its text", w.PlacesHolding(word), nil)
			Equal(t, "the queue", Must(w.Lead.Queue(ctx, queue))(t).Counts, domain.QueueCounts{})
			tables := []string{"pairs", "preferences", "rulings", "queue_answers", "queue_removals", "holds"}
			Equal(t, "tables with its rows", tablesWithRows(w, tables), nil)
			w.Pass(Retention)
			Equal(t, "traces left", w.List(w.Lead, domain.Filter{}), nil)
		}
	})
}

func TestAPersonsPreferenceOrAQueueKeepsBothTraces(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Store.Options.ReviewedRetention = 0
		w.Chats(1, 6)
		preference := w.Prefer(w.Lead, 1, 2, "a")
		Must(w.Lead.DeleteScore(ctx, TraceID(2), w.Score(w.Lead, 2, "correct", true).ID))(t)
		w.Prefer(w.Judge("Judge"), 3, 4, "a")
		queue := w.PairQueue(domain.QueueChange{}, PairOf(5, 6))
		Must(w.Lead.DeleteQueue(ctx, w.Queue(domain.QueueChange{}, TraceID(6))))(t)
		w.Pass(2 * Retention)
		Equal(t, "kept", w.List(w.Lead, domain.Filter{}), TraceIDs(6, 5, 2, 1))
		Equal(t, "preferences", len(w.PreferencesOf(w.Lead, domain.PreferenceQuery{})), 1)

		Must(w.Lead.DeletePreference(ctx, preference.ID))(t)
		Must(w.Lead.DeleteQueue(ctx, queue))(t)
		w.Pass(Retention - Day)
		Equal(t, "with their retention begun afresh", len(w.List(w.Lead, domain.Filter{})), 4)
		w.Pass(Day)
		Equal(t, "after it", w.List(w.Lead, domain.Filter{}), nil)
	})
}
