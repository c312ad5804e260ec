package audit

import (
	"maps"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// comparedIn finds two filters that tell the sides of all a queue's pairs apart:
// those that filled it, or else two values of something that they differ in. It is nil if neither does.
func comparedIn(tx *store.Tx, queueID string) *domain.FilterPair {
	const items = ` FROM queue_items WHERE project = ? AND queue = ? AND position > 0 AND other_trace IS NOT NULL`
	keysIn := func(column string) []int64 {
		keys := db.Column[int64](tx, `SELECT `+column+items, tx.Project, queueID)
		slices.Sort(keys)
		return slices.Compact(keys)
	}
	as := keysIn("trace")
	bs := keysIn("other_trace")
	if len(as) == 0 {
		return nil
	}
	var guesses []domain.FilterPair
	for _, record := range db.Column[string](tx, `SELECT chosen`+items+` ORDER BY position LIMIT 1`, tx.Project, queueID) {
		var chosen domain.Choice
		tx.Fail(store.FromJSON(record, &chosen))
		if chosen.Compare != nil {
			// A pair that was known before is stored the way round that it was first given.
			guesses = append(guesses, *chosen.Compare, domain.FilterPair{A: chosen.Compare.B, B: chosen.Compare.A})
		}
	}
	guesses = append(guesses, waysApart(tx, as, bs)...)
	for _, sides := range guesses {
		if separates(tx, sides.A, as, bs) && separates(tx, sides.B, bs, as) {
			return &sides
		}
	}
	return nil
}

// pairsForGuesses is how many traces of each side are read, to see what they differ in.
const pairsForGuesses = 20

// waysApart splits the first traces of two sides by each property that has just two values among them.
func waysApart(tx *store.Tx, as, bs []int64) (ways []domain.FilterPair) {
	someAs, _ := store.Page(as, pairsForGuesses)
	someBs, _ := store.Page(bs, pairsForGuesses)
	differences := traces.Differences(traces.WithKeys(tx, distinctKeys(someAs, someBs)))
	properties := []string{"version", "model"}
	if len(as) > 1 { // the traces of a single pair differ in every id that they have
		properties = append(properties, slices.Sorted(maps.Keys(differences))...)
	}
	for _, property := range properties {
		values := differences[property]
		if len(values) != 2 {
			continue
		}
		if sides, err := (domain.Filter{}).SplitBy(property, values[0], values[1]); err == nil {
			ways = append(ways, sides, domain.FilterPair{A: sides.B, B: sides.A})
		}
	}
	return ways
}

// separates reports whether a filter keeps all of some sorted traces, and none of some others.
func separates(tx *store.Tx, filter domain.Filter, own, others []int64) bool {
	ofOwn, err := whichKept(tx, filter, own)
	if err != nil {
		return false // it names a queue that has gone
	}
	ofOthers, err := whichKept(tx, filter, others)
	return err == nil && !slices.Contains(ofOwn, false) && !slices.Contains(ofOthers, true)
}
