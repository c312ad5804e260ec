package postings

import (
	"cmp"
	"slices"
)

// Entry is the distinct terms of some spans of a trace. A trace that came in parts has several, which add up.
type Entry struct {
	Trace int64
	Terms []uint64
}

// HasTermIn reports whether one of the entry's terms is in a range.
func (e Entry) HasTermIn(wanted Range) bool {
	for _, term := range e.Terms {
		if wanted.Has(term) {
			return true
		}
	}
	return false
}

// Segment is the terms of some traces.
type Segment struct {
	Traces []int64 // in order
	Pages  [][]byte
}

// Bytes is the size of the segment's pages.
func (s Segment) Bytes() (size int) {
	for _, page := range s.Pages {
		size += len(page)
	}
	return size
}

// Build makes a segment. It sorts the entries.
func Build(entries []Entry) (segment Segment) {
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Trace, b.Trace) })
	total := 0
	for _, entry := range entries {
		total += len(entry.Terms)
	}

	// Number the terms, and count the entries that have each.
	var terms Table
	var counts []int32
	numbers := make([]int32, 0, total)
	for _, entry := range entries {
		for _, term := range entry.Terms {
			number, isNew := terms.Add(term)
			if isNew {
				counts = append(counts, 0)
			}
			counts[number]++
			numbers = append(numbers, int32(number))
		}
	}

	// Give each term a stretch of one long list, and fill those in.
	ends := make([]int32, len(counts))
	for number := 1; number < len(counts); number++ {
		ends[number] = ends[number-1] + counts[number-1]
	}
	places := make([]uint32, total)
	for _, entry := range entries {
		if len(segment.Traces) == 0 || segment.Traces[len(segment.Traces)-1] != entry.Trace {
			segment.Traces = append(segment.Traces, entry.Trace)
		}
		place := uint32(len(segment.Traces) - 1)
		for _, number := range numbers[:len(entry.Terms)] {
			places[ends[number]] = place
			ends[number]++
		}
		numbers = numbers[len(entry.Terms):]
	}

	const bytesPerTerm = 6
	pages := newPageWriter(total*2/3 + bytesPerTerm*len(counts))
	for _, term := range slices.Sorted(slices.Values(terms.hashes)) {
		number, _ := terms.Add(term)
		pages.add(term, slices.Compact(places[ends[number]-counts[number]:ends[number]]))
	}
	segment.Pages = pages.finish()
	return segment
}

// Merge makes one segment of several, with only the traces that are kept, which are in order.
func Merge(segments []Segment, kept []int64) (Segment, error) {
	var inputs []*mergeInput
	expectedBytes := 0
	for _, segment := range segments {
		input := newMergeInput(segment, kept)
		if err := input.advance(); err != nil {
			return Segment{}, err
		}
		inputs = append(inputs, input)
		expectedBytes += segment.Bytes()
	}
	pages := newPageWriter(expectedBytes * 2 / 3) // they have many terms in common
	var places []uint32
	for {
		inputs = slices.DeleteFunc(inputs, func(input *mergeInput) bool { return input.isDone })
		if len(inputs) == 0 {
			return Segment{Traces: kept, Pages: pages.finish()}, nil
		}
		term := inputs[0].terms.term
		for _, input := range inputs {
			term = min(term, input.terms.term)
		}
		places = places[:0]
		for _, input := range inputs {
			if input.terms.term != term {
				continue
			}
			places = input.appendPlaces(places)
			if err := input.advance(); err != nil {
				return Segment{}, err
			}
		}
		if !slices.IsSorted(places) {
			slices.Sort(places)
		}
		if len(places) > 0 {
			pages.add(term, slices.Compact(places))
		}
	}
}

// mergeInput steps through all of a segment's terms.
type mergeInput struct {
	pages     [][]byte // those not yet opened
	terms     pageReader
	newPlaces []uint32 // by old place
	isDone    bool
}

const dropped = ^uint32(0)

func newMergeInput(segment Segment, kept []int64) *mergeInput {
	input := &mergeInput{pages: segment.Pages}
	for _, key := range segment.Traces {
		place, isKept := slices.BinarySearch(kept, key)
		if isKept {
			input.newPlaces = append(input.newPlaces, uint32(place))
		} else {
			input.newPlaces = append(input.newPlaces, dropped)
		}
	}
	return input
}

func (m *mergeInput) advance() (err error) {
	for err == nil && !m.terms.next() {
		if len(m.pages) == 0 {
			m.isDone = true
			return nil
		}
		m.terms, err = openPage(m.pages[0])
		m.pages = m.pages[1:]
	}
	return err
}

func (m *mergeInput) appendPlaces(places []uint32) []uint32 {
	all := m.terms.appendPlaces(places)
	kept := all[:len(places)]
	for _, old := range all[len(places):] {
		if place := m.newPlaces[old]; place != dropped {
			kept = append(kept, place)
		}
	}
	return kept
}
