package postings

import "slices"

// Terms is a set of terms. Most are short ones, of which there are only 65,536, so those are held in two bytes each.
type Terms struct {
	Long  []uint64 // each below firstShort
	Short []uint16
}

const (
	firstShort = 1 << 63
	shortShift = 47
)

// ShortTerm is the term that a short one's number stands for.
func ShortTerm(number uint16) uint64 { return firstShort | uint64(number)<<shortShift }

// IsShort reports whether the range is one short term.
func (r Range) IsShort() bool { return r.Low >= firstShort }

// Count is how many terms there are.
func (t Terms) Count() int { return len(t.Long) + len(t.Short) }

// HasTermIn reports whether one of the terms is in a range.
func (t Terms) HasTermIn(wanted Range) bool {
	if wanted.IsShort() {
		return slices.Contains(t.Short, uint16(wanted.Low>>shortShift))
	}
	for _, term := range t.Long {
		if wanted.Has(term) {
			return true
		}
	}
	return false
}

// Entry is the terms of some spans of a trace. A trace that came in parts has several, which add up.
type Entry struct {
	Trace int64
	Terms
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

// Check returns ErrDamaged if a page isn't as it was written.
func (s Segment) Check() error {
	for _, page := range s.Pages {
		if _, err := unseal(page); err != nil {
			return err
		}
	}
	return nil
}
