package postings

import (
	"cmp"
	"slices"
	"sync"
)

// Terms are first shared out by their top byte, so that each share is sorted within the processor's cache.
const (
	shares     = 256
	shareShift = 56
)

// builder is scratch space. Each term that an entry has is at the same offset in terms and places.
type builder struct {
	terms  []uint64
	places []uint32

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
	var ends [shares]int
	segment.Traces, ends = b.shareOut(entries)

	pages := newPageWriter(len(b.terms) * 3 / 2)
	start := 0
	for _, end := range ends {
		b.writeShare(b.terms[start:end], b.places[start:end], pages)
		start = end
	}
	segment.Pages = pages.finish()
	return segment
}

// shareOut lists the entries' traces, and says where each share ends. Within one, places ascend.
func (b *builder) shareOut(entries []Entry) (traces []int64, ends [shares]int) {
	var counts [shares]int
	for _, entry := range entries {
		for _, term := range entry.Terms {
			counts[term>>shareShift]++
		}
	}
	total := 0
	for share, count := range counts {
		ends[share] = total
		total += count
	}
	b.terms, b.places = resized(b.terms, total), resized(b.places, total)
	for _, entry := range entries {
		if len(traces) == 0 || traces[len(traces)-1] != entry.Trace {
			traces = append(traces, entry.Trace)
		}
		for _, term := range entry.Terms {
			end := &ends[term>>shareShift]
			b.terms[*end], b.places[*end] = term, uint32(len(traces)-1)
			*end++
		}
	}
	return traces, ends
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
	total := int32(0)
	for number, count := range b.ends {
		b.ends[number] = total
		total += count
	}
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

func resized[T any](scratch []T, length int) []T { return slices.Grow(scratch[:0], length)[:length] }
