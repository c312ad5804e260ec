package traces

import (
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/store"
)

// walk runs a plan as one query. It reads the driver, aliased d, in order. Each
// other source is either read in order beside it, or asked about each trace.
func walk(tx *store.Tx, driver source, others []source, selected *Selection, order Direction, limit int) []int64 {
	checks := store.Where(`d.trace > ? AND d.trace < ?`, selected.After, selected.Before)
	if driver.terms && !tx.Postgres() && !selected.isRechecked && !slices.ContainsFunc(others, isIncluded) {
		// SQLite's index of terms has no project column. The project is hashed into each
		// term, but someone could craft a value whose hash is another project's.
		inProject := `traces ` + tx.UsingIndex("traces_by_arrival") + ` WHERE project = ? AND trace = d.trace`
		checks.And(store.Exists(inProject), tx.Project)
	}
	var merged string
	var mergedArgs []any
	for _, other := range others {
		operator, negation := " INTERSECT ", ""
		if other.excluded {
			operator, negation = " EXCEPT ", "NOT "
		}
		if other.isCheaperInOrder(tx, driver) {
			merged += operator + other.inRange(tx)
			mergedArgs = append(mergedArgs, other.where.With(selected.After, selected.Before)...)
		} else {
			lookup, args := other.lookUp(tx)
			checks.And(negation+lookup, args...)
		}
	}
	columns := `d.trace`
	if merged == "" && !driver.terms { // the index of terms has no repeats, and INTERSECT and EXCEPT drop them
		columns = `DISTINCT d.trace`
	}
	query := `SELECT ` + columns + ` FROM (` + driver.keys(tx) + `) d WHERE ` + checks.SQL() + merged +
		` ORDER BY 1 ` + string(order) + ` LIMIT ?`
	return db.Column[int64](tx, query, slices.Concat(driver.where.Args, checks.Args, mergedArgs, db.Args(limit))...)
}

// Looking up one trace costs SQLite about as much as reading this many rows in order.
const (
	indexLookupRows = 8
	termLookupRows  = 3000
)

func (s *source) isCheaperInOrder(tx *store.Tx, driver source) bool {
	if tx.Postgres() || (s.isWide && !s.isFew) {
		return false
	}
	if driver.isGiven { // and so nothing was estimated
		return s.terms
	}
	lookupRows := float64(indexLookupRows)
	if s.terms {
		lookupRows = termLookupRows
	}
	return s.rows < lookupRows*driver.rows
}

// lookUp is the SQL for whether the source has the driver's trace.
func (s *source) lookUp(tx *store.Tx) (condition string, args []any) {
	if tx.Postgres() {
		// OFFSET 0 keeps the source's conditions out of the subquery. With them, and no statistics on a new
		// name or queue, the planner picks an index on those, and reads all of their rows for each trace.
		alias, _, _ := strings.Cut(s.trace, ".")
		ofTrace := `(SELECT * FROM ` + s.table + ` WHERE project = ? AND trace = d.trace OFFSET 0) ` + alias
		return store.Exists(ofTrace + ` WHERE ` + s.where.SQL()), append(db.Args(tx.Project), s.where.Args...)
	}
	byTrace := *s
	byTrace.isFew = false
	return store.Exists(byTrace.from(tx) + ` WHERE ` + s.where.SQL() + ` AND ` + s.trace + ` = d.trace`), s.where.Args
}

func (s *source) from(tx *store.Tx) string {
	switch {
	case s.isFew:
		return s.table + " " + tx.UsingIndex(s.sparse)
	case s.index != "":
		return s.table + " " + tx.UsingIndex(s.index)
	default:
		return s.table
	}
}

// keys selects the source's traces.
func (s *source) keys(tx *store.Tx) string {
	return `SELECT ` + s.trace + ` AS trace FROM ` + s.from(tx) + ` WHERE ` + s.where.SQL()
}

// inRange selects the source's traces between two more parameters.
func (s *source) inRange(tx *store.Tx) string {
	return s.keys(tx) + ` AND ` + s.trace + ` > ? AND ` + s.trace + ` < ?`
}
