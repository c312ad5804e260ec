package postings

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

// Check returns ErrDamaged if a page isn't as it was written.
func (s Segment) Check() error {
	for _, page := range s.Pages {
		if _, err := unseal(page); err != nil {
			return err
		}
	}
	return nil
}
