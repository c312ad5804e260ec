package traces

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// remarkSearch finds the traces that have all of some words in one note or comment.
type remarkSearch struct {
	wording    Wording
	candidates []source // every such trace is in one of these
}

// mostNeeds is how many of a search's words the index is asked about. Reading the text settles the rest.
const mostNeeds = 6

// searchRemarks readies a search, or gives nil if no remark can match it.
func searchRemarks(tx *store.Tx, wording Wording) *remarkSearch {
	needs := wording.needs()
	if len(needs) == 0 {
		return nil
	}
	search := &remarkSearch{wording: wording}
	if len(unindexedTraces(tx, 1)) > 0 {
		search.candidates = append(search.candidates, termRange{unindexed, unindexed}.source(tx))
	}
	inUse := rarestFirst(tx, needs[:min(len(needs), mostNeeds)])
	for _, terms := range inUse[0].need {
		candidates := terms.source(tx)
		for _, other := range inUse[1:] {
			condition, args := other.isMetBy(`s.trace`)
			candidates.where.And(condition, args...)
		}
		search.candidates = append(search.candidates, candidates)
	}
	if len(search.candidates) == 0 {
		return nil
	}
	return search
}

// countedNeed is the part of a need that some remark has, with how many have it, counted up to a few thousand.
type countedNeed struct {
	need
	rows int64
}

func rarestFirst(tx *store.Tx, needs []need) []countedNeed {
	var all []countedNeed
	for _, needed := range needs {
		var counted countedNeed
		for _, terms := range needed {
			having := terms.source(tx)
			if rows := having.countUpTo(tx, "remark_terms_by_term", sparseRows); rows > 0 {
				counted.need = append(counted.need, terms)
				counted.rows += rows
			}
		}
		if counted.rows == 0 {
			return []countedNeed{counted}
		}
		all = append(all, counted)
	}
	slices.SortFunc(all, func(a, b countedNeed) int { return cmp.Compare(a.rows, b.rows) })
	return all
}

func (r termRange) source(tx *store.Tx) source {
	having := source{table: "remark_terms s", trace: "s.trace", where: store.Where(`s.project = ?`, tx.Project)}
	if r.low == r.high {
		having.index = "remark_terms_by_term"
		having.where.And(`s.term = ?`, r.low)
	} else {
		having.index = "sqlite_autoindex_remark_terms_1" // the primary key
		having.sparse = "remark_terms_by_term"
		having.where.And(`s.term >= ? AND s.term <= ?`, r.low, r.high)
	}
	return having
}

// isMetBy is the SQL for whether the trace of a row, aliased s, has one of the terms.
func (n need) isMetBy(trace string) (condition string, args []any) {
	var ways []string
	for _, terms := range n {
		ways = append(ways, store.Exists(`remark_terms o
			WHERE o.project = s.project AND o.trace = `+trace+` AND o.term >= ? AND o.term <= ?`))
		args = append(args, terms.low, terms.high)
	}
	return `(` + strings.Join(ways, ` OR `) + `)`, args
}

// Narrow leaves out, from rows aliased s, most of those whose trace has no remark with the words.
func (w Wording) Narrow(rows *store.Conditions) {
	needs := w.needs()
	for _, needed := range needs[:min(len(needs), mostNeeds)] {
		condition, args := append(needed, termRange{unindexed, unindexed}).isMetBy(`s.trace`)
		rows.And(condition, args...)
	}
}

// keys lists the traces that have such a remark and are in the selection's other sources, up to a limit.
func (r *remarkSearch) keys(tx *store.Tx, selected Selection, order Direction, limit int) (found []int64) {
	for step := min(limit, db.MaxList); len(found) < limit; step = min(4*step, db.MaxList) {
		var keys []int64
		for _, candidates := range r.candidates {
			sources := append([]source{candidates}, selected.sources...)
			keys = order.merge(keys, keysInAll(tx, sources, &selected, order, step), step)
		}
		matches := r.matchesIn(tx, keys)
		for _, key := range keys {
			if matches[key] != nil {
				found = append(found, key)
			}
		}
		if len(keys) < step {
			break
		}
		selected.startAfter(keys[len(keys)-1], order)
	}
	return found[:min(len(found), limit)]
}

// matchesIn gives the first passage in each of some traces' remarks, of those that the caller may see.
func (r *remarkSearch) matchesIn(tx *store.Tx, keys []int64) map[int64]*domain.Match {
	matches := map[int64]*domain.Match{}
	for _, each := range remarksOn(tx, tx.Visible(), keys) {
		if matches[each.trace] != nil {
			continue
		}
		if match, found := r.wording.Find(each.text); found {
			match.Where = each.where
			match.SpanID = each.part.SpanID()
			match.SessionID = each.part.SessionID()
			matches[each.trace] = &match
		}
	}
	return matches
}

// MatchesARemark reports whether a filter's search finds anyone's note or comment.
func MatchesARemark(tx *store.Tx, filter domain.Filter) bool {
	tx = tx.As(store.Server(tx.Project))
	everything := Selection{After: math.MinInt64, Before: math.MaxInt64}
	if everything.narrowByWords(tx, filter) != nil || everything.remarks == nil {
		return false
	}
	return len(everything.remarks.keys(tx, everything, NewestFirst, 1)) > 0
}
