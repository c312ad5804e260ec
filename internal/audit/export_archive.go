package audit

// What JSON Lines has beyond the labels, so that a trace can be judged or imported again once it has gone.

import (
	"encoding/hex"
	"iter"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/chat"
)

// maxStepBytes bounds the tool calls and retrievals in a row, which is made in memory. Its spans have them all.
const maxStepBytes = 8 << 20

// addArchive completes the rows of one trace.
func (b *exportBatch) addArchive(trace *traces.Row, rows []*domain.ExportRow) {
	facts, damaged := factsOf(trace, b.spans[trace.Key])
	for i, row := range rows {
		row.TraceFacts = facts
		row.Damaged = row.Damaged || damaged
		row.Criteria = b.criteriaOf(row)
		if b.export.NoSpans { // as for a snapshot, which isn't only a lead's to read
			continue
		}
		row.GoldAnswers = b.goldAnswersOf(row)
		if b.export.isOfEverything() && !b.export.hasGivenCriteria {
			row.Criteria = b.criteria // also those that nothing was scored by yet
			b.export.hasGivenCriteria = true
		}
		readers := b.othersNeededBy(trace, row)
		if i == 0 {
			readers = slices.Insert(readers, 0, b.spans[trace.Key])
		}
		row.OTLP = requestsOf(readers)
	}
}

func factsOf(trace *traces.Row, spans *traces.SpanReader) (facts domain.TraceFacts, damaged bool) {
	facts = domain.TraceFacts{
		StartedAt:    trace.StartedAt(),
		DurationUS:   (trace.End - trace.Start) / 1000,
		InputTokens:  trace.Tokens.Input,
		OutputTokens: trace.Tokens.Output,
		ErrorCount:   trace.Errors,
	}
	rows, damaged := spans.SurvivingRows()
	size := 0
	for _, row := range rows {
		if row.Model != "" && !slices.Contains(facts.Models, row.Model) {
			facts.Models = append(facts.Models, row.Model)
		}
		if row.Kind != domain.KindTool && row.Kind != domain.KindRetrieval {
			continue
		}
		if size > maxStepBytes {
			facts.StepsLeftOut++
			continue
		}
		step := spans.Step(row.ID)
		size += contentSize(step.Input, step.Output)
		damaged = damaged || step.Damaged
		addStep(&facts, step)
	}
	return facts, damaged
}

func addStep(facts *domain.TraceFacts, step domain.Span) {
	if step.Kind == domain.KindRetrieval {
		found := domain.Retrieved{SpanID: step.ID, Query: step.Input, Documents: step.Output}
		facts.Retrieved = append(facts.Retrieved, found)
		return
	}
	facts.ToolCalls = append(facts.ToolCalls, domain.ToolCall{
		SpanID:    step.ID,
		Name:      chat.StepName(step),
		Arguments: step.Input,
		Result:    step.Output,
		Failed:    step.Failed(),
	})
}

func (b *exportBatch) criteriaOf(row *domain.ExportRow) (used []domain.Criterion) {
	names := map[string]bool{}
	for name := range row.FinalLabels {
		names[name] = true
	}
	for _, said := range row.CantJudge {
		names[said.Name] = true
	}
	for _, pair := range row.Pairs {
		for name := range pair.FinalLabels {
			names[name] = true
		}
	}
	for _, criterion := range b.criteria {
		if names[criterion.Name] {
			used = append(used, criterion)
		}
	}
	return used
}

// goldAnswers finds the answers to gold items on some traces. Only a lead may know which items those are.
func goldAnswers(tx *store.Tx, keys []int64) map[string]bool {
	if !tx.Caller.Can(domain.ToAdminister) {
		return nil
	}
	isOnGold := map[string]bool{}
	for _, table := range []string{"scores", "preferences"} {
		query := `SELECT id FROM ` + table + ` WHERE project = ? AND trace IN (?) AND on_gold`
		for _, id := range db.Column[string](tx, query, tx.Project, db.In(keys)) {
			isOnGold[id] = true
		}
	}
	return isOnGold
}

func (b *exportBatch) goldAnswersOf(row *domain.ExportRow) (ids []string) {
	isOnGold := b.isOnGold
	if row.Turns != nil { // its scores may be on turns outside the batch
		var turns []int64
		for _, trace := range b.withIDs(judgedTurns(row)) {
			turns = append(turns, trace.Key)
		}
		isOnGold = goldAnswers(b.Tx, turns)
	}
	answers := slices.Clone(row.Scores)
	for _, pair := range row.Pairs {
		answers = append(answers, pair.Preferences...)
	}
	for _, answer := range answers {
		if isOnGold[answer.ID] {
			ids = append(ids, answer.ID)
		}
	}
	return ids
}

// judgedTurns lists the traces through which a session's row was judged.
func judgedTurns(row *domain.ExportRow) (ids []string) {
	for _, score := range row.Scores {
		ids = append(ids, score.TraceID)
	}
	for _, ruling := range row.Rulings {
		ids = append(ids, ruling.TraceID)
	}
	for _, said := range row.CantJudge {
		ids = append(ids, said.TraceID)
	}
	return ids
}

// othersNeededBy reads the other traces that a row is about: a pair's side b, and a session's turns.
// An export of everything has had those that came earlier.
func (b *exportBatch) othersNeededBy(trace *traces.Row, row *domain.ExportRow) (readers []*traces.SpanReader) {
	var ids []string
	for _, pair := range row.Pairs {
		ids = append(ids, pair.OtherTraceID)
	}
	for _, turn := range row.Turns {
		ids = append(ids, turn.TraceID)
	}
	if row.Turns != nil {
		ids = append(ids, judgedTurns(row)...)
	}
	isOfEverything := b.export.isOfEverything()
	others := slices.DeleteFunc(b.withIDs(ids), func(other *traces.Row) bool {
		return other.Key == trace.Key || (isOfEverything && other.Key < trace.Key)
	})
	for some := range slices.Chunk(others, db.MaxList) {
		read := traces.ReadAhead(b.Tx, some)
		for _, other := range some {
			readers = append(readers, read[other.Key])
			b.borrowedBytes += read[other.Key].HeldBytes()
		}
	}
	return readers
}

// withIDs loads traces, each once, in the order of their ids' first mention.
func (b *exportBatch) withIDs(hexIDs []string) (found []*traces.Row) {
	var ids [][]byte
	isListed := map[string]bool{}
	for _, hexID := range hexIDs {
		if !isListed[hexID] {
			id, _ := hex.DecodeString(hexID) // it was read from the database
			ids = append(ids, id)
		}
		isListed[hexID] = true
	}
	for some := range slices.Chunk(ids, db.MaxList) {
		byID := traces.ByID(b.Tx, some)
		for _, id := range some {
			if trace := byID[string(id)]; trace != nil {
				found = append(found, trace)
			}
		}
	}
	return found
}

// requestsOf is nil if there are no readers.
func requestsOf(readers []*traces.SpanReader) iter.Seq[[]byte] {
	if len(readers) == 0 {
		return nil
	}
	var each []iter.Seq[[]byte]
	for _, reader := range readers {
		each = append(each, reader.OTLP())
	}
	return func(yield func([]byte) bool) {
		for _, requests := range each {
			for request := range requests {
				if !yield(request) {
					return
				}
			}
		}
	}
}
