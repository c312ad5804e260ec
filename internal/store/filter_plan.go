package store

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"divergent/internal/db"
)

type direction string

const (
	newestFirst direction = "DESC"
	oldestFirst direction = "ASC"
	everyTrace            = math.MaxInt32 // as a limit
)

func (tx *tx) allTraces() source {
	return source{table: "traces s", index: "traces_by_arrival", trace: "s.trace", where: where(`s.org = ?`, tx.org)}
}

// arrivals lists the traces that a selection keeps. It walks the sparsest source
// in order, holds each trace against the others, and stops at the limit.
func (tx *tx) arrivals(selected *selection, order direction, limit int) []int64 {
	sources := slices.Clone(selected.sources)
	if !slices.ContainsFunc(sources, func(s source) bool { return !s.excluded }) {
		sources = append(sources, tx.allTraces())
	}
	// PostgreSQL chooses one source's index by itself.
	if len(sources) > 1 || sources[0].sparse != "" && !tx.Postgres() {
		for i := range sources {
			sources[i].rows = tx.estimate(&sources[i], selected)
		}
	}
	slices.SortStableFunc(sources, func(a, b source) int { return cmp.Compare(a.costToWalk(), b.costToWalk()) })
	return tx.walk(sources[0], sources[1:], selected, order, limit)
}

// membership returns a test of whether a selection keeps a trace that exists. It runs no statements.
func (tx *tx) membership(selected *selection) func(arrival int64) bool {
	if len(selected.sources) == 0 {
		return func(arrival int64) bool { return selected.after < arrival && arrival < selected.before }
	}
	kept := tx.arrivals(selected, oldestFirst, everyTrace)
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
func (tx *tx) merges(s, driver source) bool {
	lookup := float64(indexLookup)
	if s.terms {
		lookup = termLookup
	}
	return !tx.Postgres() && s.rows < lookup*driver.rows
}

// estimate guesses how many rows walking a source would visit, from how much
// time its newest rows span. A source with few rows is switched to its sparse index.
func (tx *tx) estimate(s *source, selected *selection) (rows float64) {
	if s.sparse != "" {
		count := tx.Int(`SELECT count(*) FROM (SELECT 1 FROM `+s.table+` `+tx.UsingIndex(s.sparse)+` WHERE `+s.where.sql()+` LIMIT ?) probe`, s.where.with(sparseRows)...)
		if count < sparseRows {
			s.index = s.sparse
			return float64(count)
		}
	}
	var count, oldest, first, last int64
	tx.Get(`SELECT count(*), COALESCE(min(trace), 0) FROM (`+tx.inRange(*s)+` ORDER BY 1 DESC LIMIT ?) probe`,
		s.where.with(selected.after, selected.before, probeRows), &count, &oldest)
	if rows = float64(count); count == probeRows {
		const bound = ` FROM traces WHERE org = ? AND trace > ? AND trace < ?), 0)`
		tx.Get(`SELECT COALESCE((SELECT min(trace)`+bound+`, COALESCE((SELECT max(trace)`+bound, slices.Repeat(db.Args(tx.org, selected.after, selected.before), 2), &first, &last)
		rows *= float64(last-first+1) / float64(max(last-oldest, 0)+1)
	}
	return rows
}

func (tx *tx) from(s source) string {
	if s.index == "" {
		return s.table
	}
	return s.table + " " + tx.UsingIndex(s.index)
}

func (tx *tx) walk(driver source, others []source, selected *selection, order direction, limit int) []int64 {
	looked, distinct := where(`d.trace > ? AND d.trace < ?`, selected.after, selected.before), "DISTINCT "
	if driver.terms && !tx.Postgres() && !slices.ContainsFunc(others, func(s source) bool { return !s.excluded }) {
		// A term only hashes the org in, and a value can be made whose hash is another org's.
		looked.and(exists(`traces `+tx.UsingIndex("traces_by_arrival")+` WHERE org = ? AND trace = d.trace`), tx.org)
	}
	var merged strings.Builder
	var mergedArgs []any
	for _, s := range others {
		operator, negation := "INTERSECT", ""
		if s.excluded {
			operator, negation = "EXCEPT", "NOT "
		}
		if tx.merges(s, driver) {
			merged.WriteString(` ` + operator + ` ` + tx.inRange(s))
			mergedArgs, distinct = append(mergedArgs, s.where.with(selected.after, selected.before)...), ""
			continue
		}
		lookup, args := tx.lookUp(s)
		looked.and(negation+lookup, args...)
	}
	return db.Column[int64](tx.Tx, `SELECT `+distinct+`d.trace FROM (SELECT `+driver.trace+` AS trace FROM `+tx.from(driver)+` WHERE `+driver.where.sql()+`) d
		WHERE `+looked.sql()+merged.String()+` ORDER BY 1 `+string(order)+` LIMIT ?`, slices.Concat(driver.where.args, looked.args, mergedArgs, db.Args(limit))...)
}

// lookUp is the SQL for whether a source has the trace of the row aliased d.
func (tx *tx) lookUp(s source) (condition string, args []any) {
	if tx.Postgres() {
		// The inner offset leaves only the trace to go by: see itemInQueue.
		alias, _, _ := strings.Cut(s.trace, ".")
		return exists(`(SELECT * FROM ` + s.table + ` WHERE org = ? AND trace = d.trace OFFSET 0) ` + alias + ` WHERE ` + s.where.sql()), append(db.Args(tx.org), s.where.args...)
	}
	if s.sparse != "" {
		s.index = "scores_by_name"
	}
	return exists(tx.from(s) + ` WHERE ` + s.where.sql() + ` AND ` + s.trace + ` = d.trace`), s.where.args
}

// inRange selects a source's traces between two more parameters.
func (tx *tx) inRange(s source) string {
	return `SELECT ` + s.trace + ` AS trace FROM ` + tx.from(s) + ` WHERE ` + s.where.sql() + ` AND ` + s.trace + ` > ? AND ` + s.trace + ` < ?`
}
