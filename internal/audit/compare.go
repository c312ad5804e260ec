package audit

import (
	"context"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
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

		changes := trials.Changes(&result, ruler.Range(), query.Changed)
		changes, more := store.Page(changes[min(skip, int64(len(changes))):], query.Limit)
		if more {
			result.Next = store.MakeCursor("c", skip+int64(query.Limit))
		}
		result.Changes = describeChanges(tx, changes)
		return result, nil
	}
	return measure(ctx, s, caller, query.MeasureQuery, compare)
}

// gatherTrials sorts items by side and input, and counts each side's traces in the result.
// A trace that is on both sides, such as one that called both models, says nothing of their difference.
func gatherTrials(
	tx *store.Tx,
	query domain.CompareQuery,
	items []figures.Measured,
	result *domain.Difference,
) (*figures.Trials, error) {
	scored := tracesOf(items)
	var isOn [2][]bool
	for side, summary := range []*domain.Side{&result.A, &result.B} {
		selected, err := traces.Select(tx, query.SideFilter(summary.Label))
		if err != nil {
			return nil, err
		}
		isOn[side], summary.Traces = whichKept(tx, selected, scored)
	}
	var compared []int64
	var sides []int
	for i, key := range scored {
		switch onA, onB := isOn[figures.SideA][i], isOn[figures.SideB][i]; {
		case onA && !onB:
			compared = append(compared, key)
			sides = append(sides, figures.SideA)
		case onB && !onA:
			compared = append(compared, key)
			sides = append(sides, figures.SideB)
		}
	}

	attribute, byAttribute := domain.AttributeIn(query.Match)
	inputs := inputsOf(tx, compared, attribute, byAttribute)
	isKnown := func(input figures.InputID) bool { return input != 0 }
	if byAttribute && len(inputs) > 0 && !slices.ContainsFunc(inputs, isKnown) {
		return nil, domain.Invalid("match", "names %q, but no trace of either side has that attribute",
			domain.Clip(attribute, 80))
	}
	trials := figures.NewTrials(max(result.A.Traces, result.B.Traces))
	at := 0
	for i := range items {
		item := &items[i]
		found := seek(compared, &at, item.Trace)
		if !found || !item.HasNumber() {
			continue
		}
		input := inputs[at]
		if session := item.Part.SessionID(); session != nil && !byAttribute {
			input = openingInput(tx, *session)
		}
		trials.Add(sides[at], input, item)
	}
	return trials, nil
}

// whichKept says of each of some sorted traces whether a selection keeps it, and counts those that it does.
func whichKept(tx *store.Tx, selected *traces.Selection, keys []int64) (isKept []bool, count int) {
	if len(keys) == 0 {
		return nil, 0
	}
	var kept []int64
	if len(keys) <= db.MaxList {
		kept = traces.Keeps(tx, selected, keys)
		slices.Sort(kept)
	} else {
		selected.After = max(selected.After, keys[0]-1)
		selected.Before = min(selected.Before, keys[len(keys)-1]+1)
		kept = traces.Keys(tx, selected, traces.OldestFirst, math.MaxInt32)
	}
	isKept = make([]bool, len(keys))
	at := 0
	for i, key := range keys {
		isKept[i] = seek(kept, &at, key)
		if isKept[i] {
			count++
		}
	}
	return isKept, count
}

// seek moves a place in a sorted list forward to a key, and reports whether the key is there.
func seek(sorted []int64, at *int, key int64) bool {
	for *at < len(sorted) && sorted[*at] < key {
		*at++
	}
	return *at < len(sorted) && sorted[*at] == key
}

// inputsOf identifies the inputs of some sorted traces, by their text or by an attribute.
func inputsOf(tx *store.Tx, keys []int64, attribute string, byAttribute bool) []figures.InputID {
	inputs := make([]figures.InputID, len(keys))
	if !byAttribute {
		for i, hash := range columnOf[int64](tx, "input_hash", keys) {
			inputs[i] = figures.InputID(hash)
		}
		return inputs
	}
	attribute = genai.TraitKey(attribute)
	for start := 0; start < len(keys); start += db.MaxList { // a few at a time, since traits take room
		for i, traits := range columnOf[[]byte](tx, "traits", keys[start:min(start+db.MaxList, len(keys))]) {
			if value, found := rollup.DecodeTraits(traits).Attribute(attribute); found {
				inputs[start+i] = figures.InputID(xxhash.Sum64String(value))
			}
		}
	}
	return inputs
}

// openingInput is that of a session's first turn. Later turns depend on what the app answered.
func openingInput(tx *store.Tx, session string) figures.InputID {
	var hash int64
	tx.Get(`SELECT input_hash FROM traces `+tx.UsingIndex("traces_by_session")+`
		WHERE project = ? AND session_id = ? AND session_id <> '' ORDER BY start_ns LIMIT 1`,
		db.Args(tx.Project, session), &hash)
	return figures.InputID(hash)
}

func describeChanges(tx *store.Tx, changes []figures.Change) []domain.InputChange {
	if len(changes) == 0 {
		return nil
	}
	var keys []int64
	for _, change := range changes {
		a, b := change.Examples()
		keys = append(keys, a.Trace, b.Trace)
	}
	rows := traces.ByKey(tx, keys)
	outcome := func(cluster *figures.Cluster, example *figures.Measured) domain.Outcome {
		trace := rows[example.Trace]
		return domain.Outcome{
			Mean: cluster.Mean(), Items: cluster.Items,
			TraceID: trace.HexID(), SpanID: example.Part.SpanID(), OutputPreview: domain.Optional(trace.Output.Value),
		}
	}
	described := make([]domain.InputChange, len(changes))
	for i, change := range changes {
		a, b := change.Examples()
		described[i] = domain.InputChange{
			InputPreview: domain.Optional(rows[b.Trace].InputPreview()),
			Difference:   change.Difference,
			Verdict:      change.Verdict,
			A:            outcome(change.A, a),
			B:            outcome(change.B, b),
		}
	}
	return described
}
