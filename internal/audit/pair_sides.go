package audit

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
)

// comparedIn finds two filters that tell the sides of all a queue's pairs apart:
// those that filled it, or else two versions. It is nil if neither does.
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
	guesses = append(guesses, domain.FilterPair{A: sameVersionAs(tx, as[0]), B: sameVersionAs(tx, bs[0])})
	for _, sides := range guesses {
		if separates(tx, sides.A, as, bs) && separates(tx, sides.B, bs, as) {
			return &sides
		}
	}
	return nil
}

func sameVersionAs(tx *store.Tx, key int64) domain.Filter {
	var encoded []byte
	tx.Get(`SELECT traits FROM traces WHERE project = ? AND trace = ?`, db.Args(tx.Project, key), &encoded)
	traits := rollup.DecodeTraits(encoded)
	at := slices.IndexFunc(traits, func(trait genai.Trait) bool { return trait.Kind == genai.Version })
	if at < 0 {
		return domain.Filter{}
	}
	return domain.Filter{Version: traits[at].Value}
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
