package traces

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/store"
)

// Direction is the order of a list, as SQL spells it.
type Direction string

// The directions.
const (
	NewestFirst Direction = "DESC"
	OldestFirst Direction = "ASC"
)

func (d Direction) reversed() Direction {
	if d == NewestFirst {
		return OldestFirst
	}
	return NewestFirst
}

// merge lists the keys that are in either list, in this direction, up to a limit.
func (d Direction) merge(some, others []int64, limit int) []int64 {
	keys := slices.Concat(some, others)
	slices.Sort(keys)
	if d == NewestFirst {
		slices.Reverse(keys)
	}
	keys, _ = store.Page(slices.Compact(keys), limit)
	return keys
}

const noLimit = math.MaxInt32

func allTraces(tx *store.Tx) source {
	return source{
		table: "traces s",
		index: "traces_by_arrival",
		trace: "s.trace",
		where: store.Where(`s.project = ?`, tx.Project),
	}
}

func isIncluded(s source) bool { return !s.excluded }

func isGiven(s source) bool { return s.isGiven }

// Keys lists the traces that a selection keeps, up to a limit.
func Keys(tx *store.Tx, selected *Selection, order Direction, limit int) []int64 {
	keys := keysInSpans(tx, selected, order, limit)
	if selected.remarks == nil {
		return keys
	}
	rest := *selected
	if limit > 0 && len(keys) == limit { // so only what comes before the last can matter
		rest.startAfter(keys[limit-1], order.reversed())
	}
	return order.merge(keys, selected.remarks.keys(tx, rest, order, limit), limit)
}

// keysInSpans is Keys without the traces that only a remark would keep.
func keysInSpans(tx *store.Tx, selected *Selection, order Direction, limit int) []int64 {
	if selected.words == nil {
		return keysInAll(tx, slices.Clone(selected.sources), selected, order, limit)
	}
	keys := selected.words.keys(tx, selected, order, limit)
	keys = order.merge(keys, selected.words.keysNotReadAgain(tx, *selected, order, limit), limit)
	for _, named := range selected.words.byID {
		withID := append([]source{named}, selected.sources...)
		keys = order.merge(keys, keysInAll(tx, withID, selected, order, limit), limit)
	}
	return keys
}

// keysInAll walks the sparsest source in order, checks each trace against the others, and stops at the limit.
func keysInAll(tx *store.Tx, sources []source, selected *Selection, order Direction, limit int) []int64 {
	if !slices.ContainsFunc(sources, isIncluded) {
		sources = append(sources, allTraces(tx))
	}
	if at := slices.IndexFunc(sources, isGiven); at >= 0 {
		// Looking up a few keys costs less than finding out whether anything else is sparser.
		driver := sources[at]
		return walk(tx, driver, slices.Delete(sources, at, at+1), selected, order, limit)
	}
	// With a single source, PostgreSQL chooses the index by itself.
	hasChoiceOfIndex := sources[0].sparse != "" && !tx.Postgres()
	if len(sources) > 1 || hasChoiceOfIndex {
		for i := range sources {
			sources[i].estimate(tx, selected)
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.costToWalk(), b.costToWalk()) })
	return walk(tx, sources[0], sources[1:], selected, order, limit)
}

// Membership returns a test of whether a selection keeps a trace that exists. The test runs no statements.
func Membership(tx *store.Tx, selected *Selection) func(key int64) bool {
	if selected.isOnlyARange() {
		return func(key int64) bool { return selected.After < key && key < selected.Before }
	}
	kept := Keys(tx, selected, OldestFirst, noLimit)
	return func(key int64) bool {
		_, found := slices.BinarySearch(kept, key)
		return found
	}
}

const (
	probeRows      = 400    // looked at to judge how dense a source is
	sparseRows     = 2000   // few enough to fetch out of order and sort
	sparseWideRows = 12_000 // the same, where walking in order costs far more
)

func (s *source) costToWalk() float64 {
	if s.excluded {
		return math.Inf(1)
	}
	return s.rows
}

// estimate guesses how many rows walking the source would visit. A source with
// few rows is counted instead, and switched to its sparse index.
func (s *source) estimate(tx *store.Tx, selected *Selection) {
	few := sparseRows
	if s.isWide {
		few = sparseWideRows
	}
	if s.sparse != "" {
		count := s.countUpTo(tx, s.sparse, few)
		if count < int64(few) {
			s.isFew = true
			s.rows = float64(count)
			return
		}
	}
	if s.isWide {
		s.rows = noLimit // a probe could read every row, so it is walked only if nothing else can be
		return
	}
	var count, oldestProbed int64
	tx.Get(`SELECT count(*), COALESCE(min(trace), 0) FROM (`+s.inRange(tx)+` ORDER BY 1 DESC LIMIT ?) probe`,
		s.where.With(selected.After, selected.Before, probeRows), &count, &oldestProbed)
	s.rows = float64(count)
	if count < probeRows {
		return
	}
	// Suppose that the source is as dense in the whole range as in the stretch that was probed.
	first, last := keyRange(tx, selected)
	s.rows *= float64(last-first+1) / float64(max(last-oldestProbed, 0)+1)
}

func (s *source) countUpTo(tx *store.Tx, index string, limit int) int64 {
	someRows := `SELECT 1 FROM ` + s.table + ` ` + tx.UsingIndex(index) + ` WHERE ` + s.where.SQL() + ` LIMIT ?`
	return tx.Int(`SELECT count(*) FROM (`+someRows+`) probe`, s.where.With(limit)...)
}

// keyRange finds the first and last traces within a selection's bounds.
func keyRange(tx *store.Tx, selected *Selection) (first, last int64) {
	const inBounds = ` FROM traces WHERE project = ? AND trace > ? AND trace < ?`
	bounds := db.Args(tx.Project, selected.After, selected.Before)
	tx.Get(`SELECT COALESCE((SELECT min(trace)`+inBounds+`), 0), COALESCE((SELECT max(trace)`+inBounds+`), 0)`,
		slices.Concat(bounds, bounds), &first, &last)
	return first, last
}
