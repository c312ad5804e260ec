package audit

// A study may have millions of traces. So they are known by sorted lists of keys, which are read side by side.

import (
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
	kept := traces.Keeps(tx, selected, keys)
	slices.Reverse(kept)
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
	next := 0
	read := func(condition string, arg any) (found int) {
		query := `SELECT trace, ` + columns + ` FROM traces ` + tx.UsingIndex("traces_by_arrival") + `
			WHERE project = ? AND ` + condition + ` ORDER BY trace LIMIT ?`
		tx.Each(query, db.Args(tx.Project, arg, db.MaxList), func(row db.Row) error {
			err := row.Scan(into...)
			if err == nil && seek(keys, &next, key) {
				visit(next)
				next++
				found++
			}
			return err
		})
		return found
	}
	// As long as most traces are wanted, reading them all is several times quicker than looking each one up.
	for areMostWanted := true; areMostWanted && len(keys)-next > db.MaxList; {
		areMostWanted = read(`trace >= ?`, keys[next]) > db.MaxList/2
	}
	for chunk := range slices.Chunk(keys[next:], db.MaxList) {
		read(`trace IN (?)`, db.In(chunk))
	}
}
