package postings

import (
	"cmp"
	"slices"
	"sync"
)

// Long terms are first shared out by their top bits, so that each share is sorted within the processor's cache.
const (
	shares     = 256
	shareShift = 55
)

// builder is scratch space. Each long term that an entry has is at the same offset in terms and places.
type builder struct {
	terms  []uint64
	places []uint32

	shortEnds [1 << 16]int32

	// For one share.
	numbering Table
	distinct  []uint64
	numbers   []int32 // of its terms
	ends      []int32 // by number, of each term's stretch of grouped
	grouped   []uint32
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// Build makes a segment. It sorts the entries.
func Build(entries []Entry) (segment Segment) {
	b := builders.Get().(*builder)
	defer builders.Put(b)
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Trace, b.Trace) })
	places := make([]uint32, len(entries))
	terms := 0
	for i, entry := range entries {
		if i == 0 || entry.Trace != entries[i-1].Trace {
			segment.Traces = append(segment.Traces, entry.Trace)
		}
		places[i] = uint32(len(segment.Traces) - 1)
		terms += entry.Count()
	}

	pages := newPageWriter(terms * 3 / 2)
	start := int32(0)
	for _, end := range b.shareOut(entries, places) {
		b.writeShare(b.terms[start:end], b.places[start:end], pages)
		start = end
	}
	b.writeShort(entries, places, pages)
	segment.Pages = pages.finish()
	return segment
}

// shareOut says where each share ends. Within one, places ascend.
func (b *builder) shareOut(entries []Entry, places []uint32) (ends [shares]int32) {
	for _, entry := range entries {
		for _, term := range entry.Long {
			ends[term>>shareShift]++
		}
	}
	total := int(countsToStarts(ends[:]))
	b.terms, b.places = resized(b.terms, total), resized(b.places, total)
	for i, entry := range entries {
		for _, term := range entry.Long {
			end := &ends[term>>shareShift]
			b.terms[*end], b.places[*end] = term, places[i]
			*end++
		}
	}
	return ends
}

// writeShare groups places by their terms, and writes those in order.
func (b *builder) writeShare(terms []uint64, places []uint32, pages *pageWriter) {
	b.numbering.Reset()
	b.distinct, b.ends = b.distinct[:0], b.ends[:0]
	b.numbers, b.grouped = resized(b.numbers, len(terms)), resized(b.grouped, len(terms))
	for i, term := range terms {
		number, isNew := b.numbering.Add(term)
		if isNew {
			b.distinct = append(b.distinct, term)
			b.ends = append(b.ends, 0)
		}
		b.ends[number]++
		b.numbers[i] = int32(number)
	}
	countsToStarts(b.ends)
	for i, number := range b.numbers {
		b.grouped[b.ends[number]] = places[i]
		b.ends[number]++
	}

	slices.Sort(b.distinct)
	for _, term := range b.distinct {
		number, _ := b.numbering.Add(term)
		start := int32(0)
		if number > 0 {
			start = b.ends[number-1]
		}
		pages.add(term, slices.Compact(b.grouped[start:b.ends[number]]))
	}
}

// writeShort needs no sorting, since each short term has a counter of its own.
func (b *builder) writeShort(entries []Entry, places []uint32, pages *pageWriter) {
	ends := &b.shortEnds
	clear(ends[:])
	for _, entry := range entries {
		for _, number := range entry.Short {
			ends[number]++
		}
	}
	b.places = resized(b.places, int(countsToStarts(ends[:])))
	for i, entry := range entries {
		for _, number := range entry.Short {
			b.places[ends[number]] = places[i]
			ends[number]++
		}
	}
	start := int32(0)
	for number, end := range ends {
		if end > start {
			pages.add(ShortTerm(uint16(number)), slices.Compact(b.places[start:end]))
		}
		start = end
	}
}

// countsToStarts lays stretches of these lengths end to end. Filling them then moves each start on to its end.
func countsToStarts(counts []int32) (total int32) {
	for i, count := range counts {
		counts[i] = total
		total += count
	}
	return total
}

func resized[T any](scratch []T, length int) []T { return slices.Grow(scratch[:0], length)[:length] }
