package audit

import (
	"slices"

	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/traces"
)

// pairsOf gives the pairs in scope whose side a is one trace.
// One of which nothing was said is only in its queue's export.
func (b *exportBatch) pairsOf(trace *traces.Row) (exported []domain.ExportedPair) {
	scope := b.export.AuditScope
	if scope.DataType != "" && scope.DataType != domain.PreferenceType {
		return nil
	}
	for _, pair := range b.pairs[trace.Key] {
		if scope.Queue != "" && !slices.Contains(b.queued[trace.Key], pair.Target().Part) {
			continue
		}
		said := b.saidOfPair(pair)
		isWholeQueue := scope.Queue != "" && scope.Name == ""
		if !isJudged(said) && !isWholeQueue {
			continue
		}
		exported = append(exported, domain.ExportedPair{
			OtherTraceID: pair.B,
			OtherOutput:  b.outputOf(pair.OtherTrace),
			Preferences:  said.Scores,
			Rulings:      said.Rulings,
			CantJudge:    said.CantJudge,
			FinalLabels:  finalLabels(said),
		})
	}
	return exported
}

func (b *exportBatch) saidOfPair(pair traces.Pair) *domain.ExportRow {
	scope := b.export.AuditScope
	hasName := func(name string) bool { return scope.Name == "" || name == scope.Name }
	said := &domain.ExportRow{}
	for _, preference := range scores.PreferencesAbout(b.Tx, pair.Target()) {
		if hasName(preference.Name) {
			said.Scores = append(said.Scores, preference)
		}
	}
	for _, ruling := range scores.RulingsAbout(b.Tx, pair.Target()) {
		if hasName(ruling.Name) {
			said.Rulings = append(said.Rulings, ruling)
		}
	}
	for _, each := range b.abstained[pair.A] {
		inQueue := scope.Queue == "" || scope.Queue == each.QueueID
		if domain.OrZero(each.OtherTraceID) == pair.B && hasName(each.Name) && inQueue {
			said.CantJudge = append(said.CantJudge, each)
		}
	}
	return said
}

func (b *exportBatch) outputOf(key int64) *domain.Content {
	trace := traces.ByKey(b.Tx, []int64{key})[key]
	if trace == nil {
		return nil
	}
	return traces.SpansOf(b.Tx, trace).Conversation(0, trace.Output.Span, domain.ContentQuery{}).Output
}
