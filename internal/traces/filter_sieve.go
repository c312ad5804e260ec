package traces

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/store"
	"divergent/internal/traces/wordindex"
)

// sieve passes keys that were found outside SQL through a selection's sources, a growing step at a time.
// It asks about each candidate where they are the sparser, and otherwise walks the sources beside them.
type sieve struct {
	sources    []source
	order      Direction
	candidates []int64 // in ascending order
	step       int

	sourcesAreDense bool
}

const (
	firstSieveStep = 64
	// Asking about one trace costs about as much as walking past this many.
	walkedPerLookUp = 6
)

// next takes some candidates from the near end, and returns those that are in every source, in the sieve's order.
func (s *sieve) next(tx *store.Tx) (kept []int64) {
	if s.sourcesAreDense || len(s.candidates) <= s.step || len(s.sources) == 0 {
		kept = s.askAboutEach(tx)
	} else {
		kept = s.walkBeside(tx)
	}
	s.step = min(4*s.step, db.MaxList)
	return kept
}

func (s *sieve) askAboutEach(tx *store.Tx) []int64 {
	asked := s.take(min(s.step, len(s.candidates)))
	among := Selection{sources: s.sources}.amongKeys(tx, asked)
	return keysInAll(tx, among.sources, rangeOf(asked), s.order, len(asked))
}

func (s *sieve) walkBeside(tx *store.Tx) []int64 {
	walked := keysInAll(tx, slices.Clone(s.sources), rangeOf(s.candidates), s.order, s.step)
	passed := len(s.candidates)
	if len(walked) == s.step {
		last := walked[len(walked)-1]
		if s.order == OldestFirst {
			passed, _ = slices.BinarySearch(s.candidates, last+1)
		} else {
			unpassed, _ := slices.BinarySearch(s.candidates, last)
			passed -= unpassed
		}
	}
	s.sourcesAreDense = passed*walkedPerLookUp < len(walked)
	slices.Sort(walked)
	kept := wordindex.Intersect(walked, s.take(passed))
	if s.order == NewestFirst {
		slices.Reverse(kept)
	}
	return kept
}

func (s *sieve) take(count int) (taken []int64) {
	if s.order == OldestFirst {
		taken, s.candidates = s.candidates[:count], s.candidates[count:]
	} else {
		rest := len(s.candidates) - count
		s.candidates, taken = s.candidates[:rest], s.candidates[rest:]
	}
	return taken
}

// rangeOf is the range from the first of some ascending keys to the last.
func rangeOf(keys []int64) *Selection {
	return &Selection{After: keys[0] - 1, Before: keys[len(keys)-1] + 1}
}
