package traces

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// measure is a value that lists can be sorted by.
type measure struct {
	ofTrace   string // SQL over a row of traces, spelt as its index has it
	ofSession string // SQL over the rows of one session
	index     string
	cursor    string // the letter that its cursors start with
}

var measures = map[domain.Sort]measure{
	domain.ByStarted: {
		ofTrace:   `start_ns`,
		ofSession: `min(start_ns)`,
		index:     "traces_by_start",
		cursor:    "s",
	},
	domain.ByDuration: {
		ofTrace:   `((end_ns - start_ns) / 1000)`,
		ofSession: `(max(end_ns) - min(start_ns))`,
		index:     "traces_by_duration",
		cursor:    "d",
	},
	domain.ByTokens: {
		ofTrace:   `(input_tokens + output_tokens)`,
		ofSession: `CAST(sum(input_tokens + output_tokens) AS BIGINT)`,
		index:     "traces_by_tokens",
		cursor:    "k",
	},
}

// rank is a place in a sorted list. Among equal values, the key decides.
type rank struct{ value, key int64 }

var topRank = rank{math.MaxInt64, math.MaxInt64}

func scanRank(row db.Row) (at rank, err error) {
	err = row.Scan(&at.value, &at.key)
	return at, err
}

func keysOf(ranks []rank) []int64 {
	keys := make([]int64, len(ranks))
	for i, at := range ranks {
		keys[i] = at.key
	}
	return keys
}

// ranking is a selection in the order of a measure.
type ranking struct {
	measure
	selected *Selection
	order    Direction // NewestFirst stands for the largest first
}

const (
	firstRanks = 200 // enough to tell how dense a selection is
	longWalk   = 3000
)

// next lists the traces that come after a rank, up to a limit. It walks the measure's index, and asks the selection
// about each stretch. If so few are kept that the walk would be long, it lists all the selection's traces instead.
func (r ranking) next(tx *store.Tx, from rank, limit int) []rank {
	from = r.skipLaterStarts(from)
	if r.selected.isOnlyARange() {
		return r.walk(tx, from, limit)
	}
	var found []rank
	var listed []int64
	walked := 0
	for step := max(firstRanks, limit); ; step = min(2*step, db.MaxList) {
		stretch := r.walk(tx, from, step)
		found = append(found, r.keep(tx, stretch, listed)...)
		if len(found) >= limit || len(stretch) < step {
			return found[:min(len(found), limit)]
		}
		from = stretch[len(stretch)-1]
		walked += step
		if listed != nil || walked*limit <= len(found)*longWalk {
			continue
		}
		listed = Keys(tx, r.selected, OldestFirst, noLimit)
		if len(listed) <= db.MaxList {
			return append(found, r.among(tx, listed, from, limit-len(found))...)
		}
	}
}

// skipLaterStarts moves a rank past the traces that started_until leaves out, which may be most of them.
func (r ranking) skipLaterStarts(from rank) rank {
	until := r.selected.startsBefore
	isByLatestStart := r.measure == measures[domain.ByStarted] && r.order == NewestFirst
	if isByLatestStart && until != nil && from.value >= *until {
		return rank{*until, math.MinInt64}
	}
	return from
}

// keep leaves those of some ranks that the selection keeps. listed is all its keys in order, if they are known.
func (r ranking) keep(tx *store.Tx, ranks []rank, listed []int64) []rank {
	kept := listed
	if listed == nil {
		kept = Keeps(tx, r.selected, keysOf(ranks))
		slices.Sort(kept)
	}
	return slices.DeleteFunc(slices.Clone(ranks), func(at rank) bool {
		_, isKept := slices.BinarySearch(kept, at.key)
		return !isKept
	})
}

// walk reads the index from a rank on, within the selection's range of keys. Equal values are read by themselves,
// since neither engine can start in the middle of them otherwise, and most traces may have the same.
func (r ranking) walk(tx *store.Tx, from rank, limit int) []rank {
	beyond := ` < ?`
	if r.order == OldestFirst {
		beyond = ` > ?`
	}
	byKey := `2 ` + string(r.order)
	read := func(where *store.Conditions, order string, limit int) []rank {
		// Adding 0 keeps the planners from reading by key, and sorting all of that.
		where.And(`project = ? AND trace + 0 > ? AND trace + 0 < ?`, tx.Project, r.selected.After, r.selected.Before)
		return db.All(tx, scanRank, `SELECT `+r.ofTrace+`, trace FROM traces `+tx.UsingIndex(r.index)+`
			WHERE `+where.SQL()+` ORDER BY `+order+` LIMIT ?`, where.With(limit)...)
	}
	// Naming the value in this order too would make SQLite sort all the equal ones.
	equal := read(store.Where(r.ofTrace+` = ? AND trace`+beyond, from.value, from.key), byKey, limit)
	byValue := `1 ` + string(r.order) + `, ` + byKey
	return append(equal, read(store.Where(r.ofTrace+beyond, from.value), byValue, limit-len(equal))...)
}

// among sorts some traces, and lists those after a rank, up to a limit.
func (r ranking) among(tx *store.Tx, keys []int64, from rank, limit int) []rank {
	ranks := slices.DeleteFunc(r.ranksOf(tx, keys), func(at rank) bool { return r.compare(at, from) <= 0 })
	slices.SortFunc(ranks, r.compare)
	return ranks[:min(len(ranks), limit)]
}

// compare is negative if a comes before b.
func (r ranking) compare(a, b rank) int {
	if r.order == NewestFirst {
		a, b = b, a
	}
	return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.key, b.key))
}

func (m measure) ranksOf(tx *store.Tx, keys []int64) []rank {
	return db.All(tx, scanRank, `SELECT `+m.ofTrace+`, trace FROM traces `+tx.UsingIndex("traces_by_arrival")+`
		WHERE project = ? AND trace IN (?)`, tx.Project, db.In(keys))
}

func (m measure) rankOf(tx *store.Tx, trace *Row) rank {
	value := tx.Int(`SELECT `+m.ofTrace+` FROM traces WHERE project = ? AND trace = ?`, tx.Project, trace.Key)
	return rank{value, trace.Key}
}
