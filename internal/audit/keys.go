package audit

// A study may have millions of traces. So they are known by sorted lists of keys, which are read side by side.

import (
	"math"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// tracesOf lists the traces of some items, which are oldest first.
func tracesOf(items []figures.Measured) []int64 {
	keys := make([]int64, len(items))
	for i, item := range items {
		keys[i] = item.Trace
	}
	return slices.Compact(keys)
}

// seek moves a place in a sorted list forward to a key, and reports whether the key is there.
func seek(sorted []int64, at *int, key int64) bool {
	for *at < len(sorted) && sorted[*at] < key {
		*at++
	}
	return *at < len(sorted) && sorted[*at] == key
}

// whichKept says of each of some sorted traces whether a filter keeps it.
func whichKept(tx *store.Tx, filter domain.Filter, keys []int64) ([]bool, error) {
	selected, err := traces.Select(tx, filter)
	if err != nil {
		return nil, err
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
	isKept := make([]bool, len(keys))
	at := 0
	for i, key := range keys {
		isKept[i] = seek(kept, &at, key)
	}
	return isKept, nil
}

// eachTrace scans some columns of each of some sorted traces, and calls visit with its place among them.
func eachTrace(tx *store.Tx, keys []int64, columns string, into []any, visit func(place int)) {
	var key int64
	into = append(db.Args(&key), into...)
	at := 0
	for chunk := range slices.Chunk(keys, db.MaxList) {
		wanted := aroundKeys(tx, chunk)
		query := `SELECT trace, ` + columns + ` FROM traces ` + tx.UsingIndex("traces_by_arrival") + `
			WHERE ` + wanted.SQL() + ` ORDER BY trace`
		tx.Each(query, wanted.Args, func(row db.Row) error {
			err := row.Scan(into...)
			if err == nil && seek(keys, &at, key) {
				visit(at)
			}
			return err
		})
	}
}

// aroundKeys keeps some sorted traces, and perhaps others. Where most traces
// of a stretch are wanted, reading it through is several times quicker than looking each one up.
func aroundKeys(tx *store.Tx, keys []int64) *store.Conditions {
	stretch := store.Where(`project = ? AND trace >= ? AND trace <= ?`, tx.Project, keys[0], keys[len(keys)-1])
	probe := `SELECT 1 FROM traces ` + tx.UsingIndex(
		"traces_by_arrival",
	) + ` WHERE ` + stretch.SQL() + ` LIMIT 1 OFFSET ?`
	if isSparse := tx.Int(probe, stretch.With(2*len(keys))...) > 0; isSparse {
		return store.Where(`project = ? AND trace IN (?)`, tx.Project, db.In(keys))
	}
	return stretch
}
