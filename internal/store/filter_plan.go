package store

import (
	"math"
	"slices"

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
// in order, checks each trace against the others, and stops at the limit.
func (tx *tx) arrivals(selected *selection, order direction, limit int) []int64 {
	sources := slices.Clone(selected.sources)
	if len(sources) == 0 {
		return tx.walk(tx.allTraces(), nil, selected, order, limit)
	}
	best := 0
	// PostgreSQL chooses one source's index by itself.
	if len(sources) > 1 || sources[0].sparse != "" && !tx.Postgres() {
		costs := make([]float64, len(sources))
		for i := range sources {
			costs[i] = tx.estimate(&sources[i], selected)
		}
		best = slices.Index(costs, slices.Min(costs))
	}
	driver := sources[best]
	return tx.walk(driver, slices.Delete(sources, best, best+1), selected, order, limit)
}

// membership returns a test of whether a selection keeps a trace that exists. It runs no statements.
func (tx *tx) membership(selected *selection) func(arrival int64) bool {
	if len(selected.sources)+len(selected.excluded) == 0 {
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
	// Checking one trace against SQLite's term index costs about as much as this many ordinary checks.
	termCheckCost = 15
)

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
	tx.Get(`SELECT count(*), COALESCE(min(trace), 0) FROM (SELECT `+s.trace+` AS trace FROM `+tx.from(*s)+` WHERE `+s.where.sql()+
		` AND `+s.trace+` > ? AND `+s.trace+` < ? ORDER BY 1 DESC LIMIT ?) probe`, s.where.with(selected.after, selected.before, probeRows), &count, &oldest)
	if rows = float64(count); count == probeRows {
		const inRange = ` FROM traces WHERE org = ? AND trace > ? AND trace < ?), 0)`
		tx.Get(`SELECT COALESCE((SELECT min(trace)`+inRange+`, COALESCE((SELECT max(trace)`+inRange, slices.Repeat(db.Args(tx.org, selected.after, selected.before), 2), &first, &last)
		rows *= float64(last-first+1) / float64(max(last-oldest, 0)+1)
	}
	if s.terms && !tx.Postgres() {
		rows /= termCheckCost
	}
	return rows
}

func (tx *tx) from(s source) string {
	if s.index == "" {
		return s.table
	}
	return s.table + " " + tx.UsingIndex(s.index)
}

func (tx *tx) walk(driver source, checks []source, selected *selection, order direction, limit int) []int64 {
	all := where(`d.trace > ? AND d.trace < ?`, selected.after, selected.before)
	check := func(negation string, s source) {
		if s.sparse != "" {
			s.index = "scores_by_name"
		}
		all.and(negation+exists(tx.from(s)+` WHERE `+s.where.sql()+` AND `+s.trace+` = d.trace`), s.where.args...)
	}
	for _, s := range slices.Backward(checks) { // terms, the dearest, last
		check("", s)
	}
	for _, s := range selected.excluded {
		check("NOT ", s)
	}
	return db.Column[int64](tx.Tx, `SELECT DISTINCT d.trace FROM (SELECT `+driver.trace+` AS trace FROM `+tx.from(driver)+` WHERE `+driver.where.sql()+`) d
		WHERE `+all.sql()+` ORDER BY d.trace `+string(order)+` LIMIT ?`, driver.where.with(all.with(limit)...)...)
}
