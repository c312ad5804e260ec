package queues

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// contender is a trace on one side of a comparison.
type contender struct {
	key   int64
	id    string
	input int64 // a hash of its text; 0 if it has none, or no answer
}

// matchByInput pairs the newest answered trace of each input on one side with that on the other. An input
// makes one pair however often it was asked, or a common one would count many times in the win rate.
func matchByInput(tx *store.Tx, request domain.NewItems) (candidates []candidate, _ *domain.Unmatched, _ error) {
	sideA, err := contenders(tx, "compare.a", request.Compare.A)
	if err != nil {
		return nil, nil, err
	}
	sideB, err := contenders(tx, "compare.b", request.Compare.B)
	if err != nil {
		return nil, nil, err
	}
	left := &domain.Unmatched{}
	for key := range sideA {
		if _, inBoth := sideB[key]; inBoth {
			left.InBoth++
			delete(sideA, key)
			delete(sideB, key)
		}
	}
	left.A = len(sideA)
	left.B = len(sideB)

	inputsOfB := byInput(sideB)
	for input, as := range byInput(sideA) {
		bs := inputsOfB[input]
		if len(bs) == 0 {
			continue
		}
		left.A -= len(as)
		left.B -= len(bs)
		left.Repeats += len(as) + len(bs) - 2
		if request.Sample == nil || lot(fmt.Sprint(input, " ", request.Seed)) < *request.Sample {
			candidates = append(candidates, pairCandidate(pairOf(as[len(as)-1], bs[len(bs)-1])))
		}
	}
	slices.SortFunc(candidates, func(x, y candidate) int { return cmp.Compare(x.trace, y.trace) })
	return candidates, left, nil
}

func pairOf(a, b contender) traces.Pair {
	return traces.Pair{TracePair: domain.TracePair{A: a.id, B: b.id}, Trace: a.key, OtherTrace: b.key}
}

// contenders loads the traces that one side's filter keeps, by key.
func contenders(tx *store.Tx, field string, filter domain.Filter) (map[int64]contender, error) {
	selected, err := traces.Select(tx, filter)
	if err != nil {
		return nil, err
	}
	side := map[int64]contender{}
	for keys := range keysInBatches(tx, selected) {
		if len(side)+len(keys) > domain.MaxItemsPerCall {
			return nil, domain.Invalid(field, "keeps more than %d traces; narrow it", domain.MaxItemsPerCall)
		}
		for _, trace := range traces.WithKeys(tx, keys) {
			each := contender{key: trace.Key, id: trace.HexID()}
			if trace.Output.Span != 0 {
				each.input = trace.Input.Hash
			}
			side[trace.Key] = each
		}
	}
	return side, nil
}

// byInput groups the traces that can be matched, oldest first.
func byInput(side map[int64]contender) map[int64][]contender {
	groups := map[int64][]contender{}
	for _, key := range slices.Sorted(maps.Keys(side)) {
		if each := side[key]; each.input != 0 {
			groups[each.input] = append(groups[each.input], each)
		}
	}
	return groups
}
