package postings

import "slices"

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
