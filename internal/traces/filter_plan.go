package traces

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/store"
)

type Direction string

const (
	NewestFirst Direction = "DESC"
	OldestFirst Direction = "ASC"
	everyTrace            = math.MaxInt32 // as a limit
)

func allTraces(tx *store.Tx) source {
	return source{table: "traces s", index: "traces_by_arrival", trace: "s.trace", where: store.Where(`s.project = ?`,
		tx.Project)}
}

// Keys lists the traces that a selection keeps. It walks the sparsest source
// in order, holds each trace against the others, and stops at the limit.
func Keys(tx *store.Tx, selected *Selection, order Direction, limit int) []int64 {
	sources := slices.Clone(selected.sources)
	if !slices.ContainsFunc(sources, func(s source) bool { return !s.excluded }) {
		sources = append(sources, allTraces(tx))
	}
	// PostgreSQL chooses one source's index by itself.
	if len(sources) > 1 || sources[0].sparse != "" && !tx.Postgres() {
		for i := range sources {
			sources[i].rows = estimate(tx, &sources[i], selected)
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.costToWalk(), b.costToWalk()) })
	return walk(tx, sources[0], sources[1:], selected, order, limit)
}

// Membership returns a test of whether a selection keeps a trace that exists. It runs no statements.
func Membership(tx *store.Tx, selected *Selection) func(arrival int64) bool {
	if len(selected.sources) == 0 {
		return func(arrival int64) bool { return selected.After < arrival && arrival < selected.Before }
	}
	kept := Keys(tx, selected, OldestFirst, everyTrace)
	return func(arrival int64) bool {
		_, found := slices.BinarySearch(kept, arrival)
		return found
	}
}

const (
	probeRows  = 400  // looked at to judge how dense a source is
	sparseRows = 2000 // few enough to fetch out of order and sort
	// Looking up one trace costs SQLite about as much as reading this many rows in order.
	indexLookup, termLookup = 8, 3000
)

func (s source) costToWalk() float64 {
	if s.excluded {
		return math.Inf(1)
	}
	return s.rows
}

// merges says whether to read a source in order beside the driver, and not look each trace up in it.
func merges(tx *store.Tx, s, driver source) bool {
	lookup := float64(indexLookup)
	if s.terms {
		lookup = termLookup
	}
	return !tx.Postgres() && s.rows < lookup*driver.rows
}

// estimate guesses how many rows walking a source would visit, from how much
// time its newest rows span. A source with few rows is switched to its sparse index.
func estimate(tx *store.Tx, s *source, selected *Selection) (rows float64) {
	if s.sparse != "" {
		count := tx.Int(`SELECT count(*) FROM (SELECT 1
			FROM `+s.table+` `+tx.UsingIndex(s.sparse)+` WHERE `+s.where.SQL()+` LIMIT ?) probe`, s.where.With(sparseRows)...)
		if count < sparseRows {
			s.index = s.sparse
			return float64(count)
		}
	}
	var count, oldest, first, last int64
	tx.Get(`SELECT count(*), COALESCE(min(trace), 0) FROM (`+inRange(tx, *s)+` ORDER BY 1 DESC LIMIT ?) probe`,
		s.where.With(selected.After, selected.Before, probeRows), &count, &oldest)
	if rows = float64(count); count == probeRows {
		const bound = ` FROM traces WHERE project = ? AND trace > ? AND trace < ?), 0)`
		tx.Get(`SELECT COALESCE((SELECT min(trace)`+bound+`, COALESCE((SELECT max(trace)`+bound,
			slices.Repeat(db.Args(tx.Project, selected.After, selected.Before), 2), &first, &last)
		rows *= float64(last-first+1) / float64(max(last-oldest, 0)+1)
	}
	return rows
}

func from(tx *store.Tx, s source) string {
	if s.index == "" {
		return s.table
	}
	return s.table + " " + tx.UsingIndex(s.index)
}

func walk(tx *store.Tx, driver source, others []source, selected *Selection, order Direction, limit int) []int64 {
	looked, distinct := store.Where(`d.trace > ? AND d.trace < ?`, selected.After, selected.Before), "DISTINCT "
	if driver.terms && !tx.Postgres() && !slices.ContainsFunc(others, func(s source) bool { return !s.excluded }) {
		// A term only hashes the project in, and a value can be made whose hash is another project's.
		looked.And(
			store.Exists(`traces `+tx.UsingIndex("traces_by_arrival")+` WHERE project = ? AND trace = d.trace`),
			tx.Project,
		)
	}
	var merged strings.Builder
	var mergedArgs []any
	for _, s := range others {
		operator, negation := "INTERSECT", ""
		if s.excluded {
			operator, negation = "EXCEPT", "NOT "
		}
		if merges(tx, s, driver) {
			merged.WriteString(` ` + operator + ` ` + inRange(tx, s))
			mergedArgs, distinct = append(mergedArgs, s.where.With(selected.After, selected.Before)...), ""
			continue
		}
		lookup, args := lookUp(tx, s)
		looked.And(negation+lookup, args...)
	}
	return db.Column[int64](tx, `SELECT `+distinct+`d.trace FROM (SELECT `+driver.trace+` AS trace
		FROM `+from(tx, driver)+` WHERE `+driver.where.SQL()+`) d
		WHERE `+looked.SQL()+merged.String()+` ORDER BY 1 `+string(order)+` LIMIT ?`,
		slices.Concat(driver.where.Args, looked.Args, mergedArgs, db.Args(limit))...)
}

// lookUp is the SQL for whether a source has the trace of the row aliased d.
func lookUp(tx *store.Tx, s source) (condition string, args []any) {
	if tx.Postgres() {
		// The inner offset leaves only the trace to go by: see itemInQueue.
		alias, _, _ := strings.Cut(s.trace, ".")
		return store.Exists(`(SELECT * FROM ` + s.table + ` WHERE project = ?
			AND trace = d.trace OFFSET 0) ` + alias + ` WHERE ` + s.where.SQL()), append(db.Args(tx.Project), s.where.Args...)
	}
	if s.sparse != "" {
		s.index = "scores_by_name"
	}
	return store.Exists(from(tx, s) + ` WHERE ` + s.where.SQL() + ` AND ` + s.trace + ` = d.trace`), s.where.Args
}

// inRange selects a source's traces between two more parameters.
func inRange(tx *store.Tx, s source) string {
	return `SELECT ` + s.trace + ` AS trace
		FROM ` + from(tx, s) + ` WHERE ` + s.where.SQL() + ` AND ` + s.trace + ` > ? AND ` + s.trace + ` < ?`
}
