package traces

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Pair is two traces that are compared, by id and by key.
type Pair struct {
	domain.TracePair
	Trace, OtherTrace int64
}

// Target is the pair as something to judge. The pair must be the way round that Orient gives.
func (p Pair) Target() store.Target {
	return store.Target{Trace: p.Trace, TraceID: p.A, Part: domain.PairPart(p.B)}
}

func (p Pair) reversed() Pair {
	return Pair{TracePair: p.Reversed(), Trace: p.OtherTrace, OtherTrace: p.Trace}
}

const selectPairs = `SELECT trace, other_trace, trace_id, other_trace_id FROM pairs `

func scanPair(row db.Row) (pair Pair, err error) {
	err = row.Scan(&pair.Trace, &pair.OtherTrace, &pair.A, &pair.B)
	return pair, err
}

// PairsFrom lists the pairs whose side a is one of some traces.
func PairsFrom(tx *store.Tx, keys []int64) []Pair {
	return db.All(tx, scanPair, selectPairs+`WHERE project = ? AND trace IN (?) ORDER BY trace, other_trace`,
		tx.Project, db.In(keys))
}

// PairsTo lists the pairs whose side b is one of some traces.
func PairsTo(tx *store.Tx, keys []int64) []Pair {
	query := selectPairs + tx.UsingIndex("pairs_by_other_trace") + ` WHERE project = ? AND other_trace IN (?)`
	return db.All(tx, scanPair, query, tx.Project, db.In(keys))
}

// KeysIn lists the traces that a target is made of: one or, for a pair, two.
func KeysIn(tx *store.Tx, target store.Target) []int64 {
	other := target.Part.OtherTraceID()
	if other == nil {
		return []int64{target.Trace}
	}
	keys := db.Column[int64](tx, `SELECT other_trace FROM pairs WHERE project = ? AND trace = ? AND other_trace_id = ?`,
		tx.Project, target.Trace, *other)
	return append(keys, target.Trace)
}

// Orient turns each pair the way round that it was first given, which may be earlier in this list.
func Orient(tx *store.Tx, given []Pair) []Pair {
	seconds := make([]int64, len(given))
	for i, pair := range given {
		seconds[i] = pair.OtherTrace
	}
	known := map[Pair]bool{}
	for _, pair := range PairsFrom(tx, seconds) {
		known[pair] = true
	}
	for _, pair := range PairsTo(tx, seconds) {
		known[pair] = true
	}
	oriented := slices.Clone(given)
	for i, pair := range given {
		if known[pair.reversed()] {
			oriented[i] = pair.reversed()
		}
		known[oriented[i]] = true
	}
	return oriented
}

// KeepPairs records which way round some oriented pairs are. It needs the reviews lock.
func KeepPairs(tx *store.Tx, pairs ...Pair) {
	for _, pair := range pairs {
		tx.Exec(`INSERT INTO pairs (project, trace, other_trace, trace_id, other_trace_id) VALUES (?, ?, ?, ?, ?)
			ON CONFLICT DO NOTHING`, tx.Project, pair.Trace, pair.OtherTrace, pair.A, pair.B)
	}
}

// FindPair finds a clean pair's traces, and orients it.
func FindPair(tx *store.Tx, given domain.TracePair) (Pair, error) {
	pair, err := FindAsGiven(tx, given)
	if err != nil {
		return Pair{}, err
	}
	return Orient(tx, []Pair{pair})[0], nil
}

// FindAsGiven is FindPair for a pair that is to be oriented later, with others.
func FindAsGiven(tx *store.Tx, given domain.TracePair) (Pair, error) {
	a, err := Find(tx, given.A)
	if err != nil {
		return Pair{}, err
	}
	b, err := Find(tx, given.B)
	if err != nil {
		return Pair{}, err
	}
	return Pair{TracePair: given, Trace: a.Key, OtherTrace: b.Key}, nil
}
