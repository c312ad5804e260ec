package figures

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// TraceFacts is what the figures need to know of an item's trace.
type TraceFacts struct {
	HappenedAt int64 // Unix microseconds
	Input      int64 // equal for equal inputs; 0 if it has none
}

// Traces lists the keys of the items' traces, oldest first.
func (s *Study) Traces() []int64 { return s.tracesOf(func(item) bool { return true }) }

// JudgedTraces lists the keys of the traces on which a judge can be compared with a final label.
func (s *Study) JudgedTraces() []int64 {
	return s.tracesOf(func(each item) bool { return each.final != noCode && len(s.machines(each)) > 0 })
}

func (s *Study) tracesOf(isWanted func(item) bool) []int64 {
	keys := make([]int64, 0, len(s.items))
	for _, each := range s.items {
		if isWanted(each) {
			keys = append(keys, each.trace)
		}
	}
	return slices.Compact(keys)
}

// Describer returns a function that tells the study about its traces, oldest first.
// A trace that it is never told about has no input, and happened when it arrived.
func (s *Study) Describer() func(key int64, facts TraceFacts) {
	s.facts = make([]TraceFacts, len(s.items))
	place := 0
	return func(key int64, facts TraceFacts) {
		for ; place < len(s.items) && s.items[place].trace <= key; place++ {
			if s.items[place].trace == key {
				s.facts[place] = facts
			}
		}
	}
}

// DescribeSessions follows Describer. It gives each session an input of its own, in place of its judged turn's.
func (s *Study) DescribeSessions(inputOf func(session string) int64) {
	for place, each := range s.items {
		if part := partAt(s.parts, each.part); part.IsSession() {
			s.facts[place].Input = inputOf(*part.SessionID())
		}
	}
}

// SortByInput makes Overview and Agreement quick on a large study, since they group its items by input many times.
// It follows Describer. The items are then no longer oldest first, as the lists of them need to be.
func (s *Study) SortByInput() {
	type placed struct {
		input int64
		place int
	}
	order := make([]placed, len(s.items))
	for place := range order {
		order[place] = placed{s.inputOf(place), place}
	}
	slices.SortFunc(order, func(a, b placed) int { return cmp.Compare(a.input, b.input) })
	items := make([]item, len(s.items))
	facts := make([]TraceFacts, len(s.items))
	for i, each := range order {
		items[i] = s.items[each.place]
		facts[i] = s.facts[each.place]
	}
	s.items, s.facts = items, facts
	marks := make([]mark, 0, len(s.marks))
	for i := range items {
		each := &items[i]
		shift := int32(len(marks)) - each.start
		marks = append(marks, s.marks[each.start:each.end]...)
		each.start += shift
		each.machines += shift
		each.end += shift
	}
	s.marks = marks
}

func (s *Study) inputOf(place int) int64 {
	if s.facts == nil {
		return 0
	}
	return s.facts[place].Input
}

func (s *Study) timeOf(place int) time.Time {
	if s.facts == nil || s.facts[place].HappenedAt == 0 {
		return time.UnixMicro(s.items[place].trace)
	}
	return time.UnixMicro(s.facts[place].HappenedAt)
}

// Period is a stretch of time, with its start and without its end. A zero end is no bound.
type Period struct{ Since, Until time.Time }

// Holds reports whether a moment is in the period.
func (p Period) Holds(moment time.Time) bool {
	return !moment.Before(p.Since) && (p.Until.IsZero() || moment.Before(p.Until))
}

// LastMicrosecond is the last Unix microsecond that the period holds.
func (p Period) LastMicrosecond() int64 {
	if p.Until.IsZero() {
		return math.MaxInt64
	}
	return p.Until.UnixMicro() - 1
}

// allPlaces lists the places of the items in Study.items.
func (s *Study) allPlaces() []int {
	places := make([]int, len(s.items))
	for i := range places {
		places[i] = i
	}
	return places
}
