package wordindex

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"divergent/internal/store"
	"divergent/internal/traces/search"
	"divergent/internal/traces/search/postings"
)

// Lookup finds the traces that have the terms that a query needs, within one transaction.
// A trace may have each of them in a different segment, and may have been removed since.
type Lookup struct {
	needs    []search.Need
	segments []segment
	unsealed hits
	sealed   map[int64]hits // by segment, as they are read
}

// hits has, for each need, the keys of the traces that meet it.
type hits [][]int64

// Find starts a look-up.
func Find(tx *store.Tx, needs []search.Need, read ReadTerms) *Lookup {
	lookup := &Lookup{
		needs:    needs,
		segments: segmentsWhere(tx, `gone < trace_count`),
		unsealed: make(hits, len(needs)),
		sealed:   map[int64]hits{},
	}
	for _, batch := range debtsUpTo(tx, math.MaxInt64, read) {
		for _, entry := range batch.Entries {
			for i, need := range needs {
				if slices.ContainsFunc(need, entry.HasTermIn) {
					lookup.unsealed[i] = append(lookup.unsealed[i], entry.Trace)
				}
			}
		}
	}
	return lookup
}

// Stretches yields the keys between two others a stretch at a time, from one end. The keys
// within a stretch ascend. It reads few segments at first, since a page is soon full.
func (l *Lookup) Stretches(tx *store.Tx, after, before int64, newestFirst bool) iter.Seq[[]int64] {
	order, nearEnd := cmp.Compare[int64], func(s segment) int64 { return s.firstKey }
	if newestFirst {
		order = func(a, b int64) int { return cmp.Compare(b, a) }
		nearEnd = func(s segment) int64 { return s.lastKey }
	}
	unread := slices.DeleteFunc(slices.Clone(l.segments), func(s segment) bool {
		return s.lastKey <= after || s.firstKey >= before
	})
	slices.SortFunc(unread, func(a, b segment) int { return order(nearEnd(a), nearEnd(b)) })

	return func(yield func([]int64) bool) {
		pending := make(hits, len(l.needs))
		pending.add(l.unsealed, after, before)
		for count := 1; ; count *= 4 {
			reading := unread[:min(count, len(unread))]
			unread = unread[len(reading):]
			slices.SortFunc(reading, func(a, b segment) int { return cmp.Compare(a.firstKey, b.firstKey) })
			l.read(tx, reading)
			for _, each := range reading {
				pending.add(l.sealed[each.id], after, before)
			}
			// All is known of a trace once no unread segment reaches as far as its key.
			isSettled := func(key int64) bool { return len(unread) == 0 || order(key, nearEnd(unread[0])) < 0 }
			if tx.Failed() || !yield(pending.takeCommon(isSettled)) || len(unread) == 0 {
				return
			}
		}
	}
}

func (h hits) add(more hits, after, before int64) {
	for i, keys := range more {
		h[i] = slices.Grow(h[i], len(keys))
		for _, key := range keys {
			if after < key && key < before {
				h[i] = append(h[i], key)
			}
		}
	}
}

// takeCommon takes out the keys that are settled, and returns those that meet every need.
func (h hits) takeCommon(isSettled func(int64) bool) (common []int64) {
	for i, keys := range h {
		var waiting []int64
		settled := keys[:0]
		for _, key := range keys {
			if isSettled(key) {
				settled = append(settled, key)
			} else {
				waiting = append(waiting, key)
			}
		}
		h[i] = waiting
		if i == 0 {
			slices.Sort(settled)
			common = slices.Compact(settled)
		} else if len(common) > 0 {
			slices.Sort(settled)
			common = Intersect(common, settled)
		}
	}
	return common
}

// Intersect leaves in a the keys that b has too. Both ascend.
func Intersect(a, b []int64) []int64 {
	return slices.DeleteFunc(a, func(key int64) bool {
		for len(b) > 0 && b[0] < key {
			b = b[1:]
		}
		return len(b) == 0 || b[0] != key
	})
}

// read looks for the needs in some segments, in two queries.
func (l *Lookup) read(tx *store.Tx, segments []segment) {
	segments = slices.DeleteFunc(slices.Clone(segments), func(s segment) bool { return l.sealed[s.id] != nil })
	var wanted []int64
	for _, terms := range slices.Concat(l.needs...) {
		for _, each := range segments {
			wanted = append(wanted, each.pageOf(terms.Low))
		}
	}
	slices.Sort(wanted)
	pages := readPages(tx, slices.Compact(wanted))

	var withHits []segment
	for _, each := range segments {
		l.sealed[each.id] = l.placesIn(tx, each, pages)
		if slices.ContainsFunc(l.sealed[each.id], func(places []int64) bool { return len(places) > 0 }) {
			withHits = append(withHits, each)
		}
	}
	lists := readLists(tx, withHits)
	if tx.Failed() {
		return
	}
	for i, each := range withHits {
		for _, places := range l.sealed[each.id] {
			for at, place := range places {
				places[at] = lists[i][place]
			}
		}
	}
}

// placesIn gives a segment's hits as places in its list, in order.
func (l *Lookup) placesIn(tx *store.Tx, in segment, pages map[int64][]byte) hits {
	found := make(hits, len(l.needs))
	isHit := make([]bool, in.traceCount)
	for i, need := range l.needs {
		clear(isHit)
		for _, terms := range need {
			failIfDamaged(tx, postings.Find(pages[in.pageOf(terms.Low)], terms, func(place uint32) { isHit[place] = true }))
		}
		for place := range isHit {
			if isHit[place] {
				found[i] = append(found[i], int64(place))
			}
		}
	}
	return found
}
