package audit

import (
	"context"
	"math"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// Compare says whether one release, model or other set of traces scores better than another.
func (s Service) Compare(
	ctx context.Context,
	caller domain.Caller,
	query domain.CompareQuery,
) (domain.Difference, error) {
	query, err := query.Clean()
	if err != nil {
		return domain.Difference{}, err
	}
	var skip int64
	if query.After != "" && (store.ParseCursor("after", "c", query.After, &skip) != nil || skip < 0) {
		return domain.Difference{}, store.BadCursor("after")
	}
	compare := func(tx *store.Tx, ruler *figures.Ruler) (result domain.Difference, _ error) {
		judge, err := findJudge(tx, "judge", query.Judge)
		if err != nil {
			return result, err
		}
		if err := ruler.CheckMargin(query.Margin); err != nil {
			return result, err
		}
		result.Measure = ruler.Measure(judge)
		result.HigherIsBetter = ruler.IsHigherBetter() && !query.LowerIsBetter
		result.A.Label, result.B.Label = query.A, query.B
		trials, err := gatherTrials(tx, query, ruler.Items(judge), &result)
		if err != nil {
			return result, err
		}
		trials.Compare(&result, ruler.Range(), query.Margin)

		changes := trials.Changes(&result, ruler.Range(), query.Changed, int(min(skip, math.MaxInt32))+query.Limit+1)
		changes, more := store.Page(changes[min(skip, int64(len(changes))):], query.Limit)
		if more {
			result.Next = store.MakeCursor("c", skip+int64(query.Limit))
		}
		result.Changes = describeChanges(tx, changes)
		return result, nil
	}
	return measure(ctx, s, caller, query.MeasureQuery, compare)
}

func describeChanges(tx *store.Tx, changes []figures.Change) []domain.InputChange {
	if len(changes) == 0 {
		return nil
	}
	var keys []int64
	for _, change := range changes {
		keys = append(keys, change.A.Example.Trace, change.B.Example.Trace)
	}
	rows := traces.ByKey(tx, keys)
	described := make([]domain.InputChange, len(changes))
	for i, change := range changes {
		described[i] = domain.InputChange{
			InputPreview: inputPreview(tx, rows[change.B.Example.Trace], change.B.Example.Part),
			Difference:   change.Difference,
			Verdict:      change.Verdict,
			A:            describeOutcome(change.A, rows[change.A.Example.Trace]),
			B:            describeOutcome(change.B, rows[change.B.Example.Trace]),
		}
	}
	return described
}

func describeOutcome(outcome figures.Outcome, trace *traces.Row) domain.Outcome {
	return domain.Outcome{
		Mean:          outcome.Mean,
		Items:         outcome.Items,
		TraceID:       trace.HexID(),
		SpanID:        outcome.Example.Part.SpanID(),
		SessionID:     outcome.Example.Part.SessionID(),
		OutputPreview: domain.Optional(trace.Output.Value),
	}
}
