package queues

// A pair is stored one way round. Each reviewer gets it their own way round, and answers it so.

import (
	"slices"

	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

func pairCandidate(pair traces.Pair) candidate {
	made := candidateOf(pair.Target())
	made.otherTrace = pair.OtherTrace
	return made
}

func (c candidate) pair() traces.Pair {
	return traces.Pair{TracePair: *c.part.Pair(c.traceID), Trace: c.trace, OtherTrace: c.otherTrace}
}

// isAmong reports whether the candidate's trace, and any other that it is compared with, are among some.
func (c candidate) isAmong(keys []int64) bool {
	return slices.Contains(keys, c.trace) && (c.otherTrace == 0 || slices.Contains(keys, c.otherTrace))
}

// wholeKeysOf lists the traces that some candidates need. A pair that has lost one side needs neither.
func wholeKeysOf(tx *store.Tx, candidates []candidate) (keys []int64) {
	pairs := pairsAmong(candidates)
	if len(pairs) == 0 {
		return keysOf(candidates)
	}
	var sides []int64
	for _, pair := range pairs {
		sides = append(sides, pair.Trace, pair.OtherTrace)
	}
	present := traces.ByKey(tx, sides)
	for _, pair := range pairs {
		if present[pair.Trace] != nil && present[pair.OtherTrace] != nil {
			keys = append(keys, pair.Trace, pair.OtherTrace)
		}
	}
	return keys
}

// findPairs finds what a request adds to a queue of pairs and, if it compares two filters, what is left over.
func findPairs(tx *store.Tx, request domain.NewItems) ([]candidate, *domain.Unmatched, error) {
	if err := request.CheckPairs(); err != nil {
		return nil, nil, err
	}
	if request.Compare != nil {
		return matchByInput(tx, request)
	}
	candidates, err := namedPairs(tx, request.Pairs)
	return candidates, nil, err
}

// goldPair finds the pair that is to be gold, and restates its right answers for the way round that it is stored.
func goldPair(tx *store.Tx, request domain.NewGold) (candidate, []domain.Answer, error) {
	if request.OtherTrace == "" || request.SpanID != "" {
		return candidate{}, nil, domain.Invalid("other_trace", "is required, with no span_id, in a queue of pairs")
	}
	given, err := domain.TracePair{A: request.Trace, B: request.OtherTrace}.Clean("")
	if err != nil {
		return candidate{}, nil, err
	}
	pair, err := traces.FindPair(tx, given)
	return pairCandidate(pair), restated(request.Answers, given, pair.TracePair), err
}

func restated(answers []domain.Answer, from, to domain.TracePair) []domain.Answer {
	answers = slices.Clone(answers)
	for i := range answers {
		answers[i].Value = to.Restate(answers[i].Value, from)
	}
	return answers
}

func pairsAmong(candidates []candidate) (pairs []traces.Pair) {
	for _, each := range candidates {
		if each.part.IsPair() {
			pairs = append(pairs, each.pair())
		}
	}
	return pairs
}

// namedPairs finds the traces of some pairs. They are oriented as they are added.
func namedPairs(tx *store.Tx, named []domain.TracePair) (candidates []candidate, _ error) {
	for _, given := range named {
		given, err := given.Clean("pairs.")
		if err != nil {
			return nil, err
		}
		pair, err := traces.FindAsGiven(tx, given)
		if err != nil {
			return nil, err
		}
		candidates = append(candidates, pairCandidate(pair))
	}
	return candidates, nil
}

// oriented turns each pair the way round that it was first given. A queue's candidates are all pairs, or none is.
func oriented(tx *store.Tx, candidates []candidate) (turned []candidate) {
	pairs := pairsAmong(candidates)
	if len(pairs) == 0 {
		return candidates
	}
	for _, pair := range traces.Orient(tx, pairs) {
		turned = append(turned, pairCandidate(pair))
	}
	return turned
}

// turn restates a value between the way round that an item is stored and
// the way that the reviewer has it. It works in either direction, and leaves all but a pair's alone.
func (r *reviewer) turn(item *itemRow, value domain.Value) domain.Value {
	if item.Pair == nil {
		return value
	}
	return item.Pair.Restate(value, item.Pair.ShownTo(r.author.ID))
}

func (r *reviewer) turnMisses(item *itemRow, misses []domain.Miss) []domain.Miss {
	for i := range misses {
		misses[i].Given = r.turn(item, misses[i].Given)
		misses[i].Right = r.turn(item, misses[i].Right)
	}
	return misses
}

// shuffleSides makes a pair the reviewer's own way round, and hides the filters that name its versions.
func (r *reviewer) shuffleSides(item *itemRow, shown *domain.Item) {
	if item.Pair == nil {
		return
	}
	shown.Pair = new(item.Pair.ShownTo(r.author.ID))
	shown.TraceID = shown.Pair.A
	shown.Answers = restated(shown.Answers, *item.Pair, *shown.Pair)
	shown.Chosen.Compare = nil
}

func otherTracesOf(items []*itemRow) (keys []int64) {
	for _, item := range items {
		if item.otherTrace != 0 {
			keys = append(keys, item.otherTrace)
		}
	}
	return keys
}
