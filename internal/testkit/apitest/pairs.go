package apitest

import (
	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

// PairOf is two numbered traces.
func PairOf(a, b uint64) domain.TracePair { return domain.TracePair{A: TraceID(a), B: TraceID(b)} }

// Prefer sets a preference named "better".
func (w *World) Prefer(by Actor, a, b uint64, value string) domain.Preference {
	w.T.Helper()
	return Must(by.SetPreference(ctx, domain.NewPreference{Name: "better", TracePair: PairOf(a, b), Value: value}))(w.T)
}

// PreferencesOf pages through the preferences that someone can see.
func (w *World) PreferencesOf(by Actor, query domain.PreferenceQuery) (preferences []domain.Preference) {
	w.T.Helper()
	for {
		page := Must(by.Preferences(ctx, query))(w.T)
		preferences = append(preferences, page.Preferences...)
		if page.Next == nil {
			return preferences
		}
		query.After = *page.Next
	}
}

// PairQueue makes a queue of pairs that asks for "better", and fills it.
func (w *World) PairQueue(settings domain.QueueChange, pairs ...domain.TracePair) string {
	w.T.Helper()
	settings.Kind = new(domain.PairQueue)
	settings.Criteria = &[]string{"better"}
	queue := w.Queue(settings)
	if len(pairs) > 0 {
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Pairs: pairs}))(w.T)
	}
	return queue
}

// Choose answers a pair with a, b or tie, as the reviewer has it.
func (w *World) Choose(by Actor, queue string, item domain.Item, value string) domain.ItemResult {
	w.T.Helper()
	review := domain.Review{Scores: []domain.Answer{{Name: "better", Value: domain.Category(value)}}}
	return Must(by.Submit(ctx, queue, item.ID, review))(w.T)
}

// SideOf is the value that prefers one trace of a pair.
func SideOf(pair domain.TracePair, traceID string) string {
	if pair.A == traceID {
		return domain.PreferA
	}
	return domain.PreferB
}
