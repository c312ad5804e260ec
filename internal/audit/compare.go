package audit

import (
	"context"
	"math"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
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
		result.A.Label, result.B.Label = query.LabelOf(query.A), query.LabelOf(query.B)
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
