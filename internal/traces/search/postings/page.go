// Package postings is the stored form of the word index: segments, each of which
// says which of a few thousand traces have each term. It knows no database.
//
// A segment is a list of traces' keys and some pages, among which terms are shared out by their top bits.
// A page has, for each term in order:
//
//	a byte      how many leading bytes the term shares with the one before (high half), and how many follow (low)
//	the term    those bytes, big-endian; any after them are zero
//	a varint    the size of what follows, times two, plus one if that is a bitmap
//	its traces  by their places in the list: a bitmap, or varints of the gaps between them
//
// The list is varints of the gaps between keys. It and each page end with a CRC-32C.
package postings

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
)

// ErrDamaged says that stored bytes are not those that were written.
var ErrDamaged = errors.New("the search index is damaged")

// Range is the terms from Low to High, which lie in one page of any segment.
type Range struct {
	Low, High uint64
	OnlyOdd   bool
}

// Has reports whether a term is in the range.
func (r Range) Has(term uint64) bool {
	return term-r.Low <= r.High-r.Low && (!r.OnlyOdd || term&1 == 1)
}

// PageOf says which of a segment's pages has a term.
func PageOf(term uint64, pages int) int {
	page, _ := bits.Mul64(term, uint64(pages))
	return int(page)
}

// Find visits the place of each trace that has a term in a range, perhaps more than once.
func Find(page []byte, wanted Range, visit func(place uint32)) error {
	terms, err := openPage(page)
	var places []uint32
	for err == nil && terms.next() && terms.term <= wanted.High {
		if !wanted.Has(terms.term) {
			continue
		}
		places = terms.appendPlaces(places[:0])
		for _, place := range places {
			visit(place)
		}
	}
	return err
}

var checksums = crc32.MakeTable(crc32.Castagnoli)

func seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.Checksum(data, checksums))
}

func unseal(sealed []byte) ([]byte, error) {
	end := len(sealed) - crc32.Size
	if end < 0 || crc32.Checksum(sealed[:end], checksums) != binary.LittleEndian.Uint32(sealed[end:]) {
		return nil, ErrDamaged
	}
	return sealed[:end], nil
}

// pageReader steps through the terms of a page. The checksum has vouched for its bytes.
type pageReader struct {
	rest     []byte
	term     uint64
	places   []byte
	isBitmap bool
}

func openPage(page []byte) (pageReader, error) {
	data, err := unseal(page)
	return pageReader{rest: data}, err
}

func (r *pageReader) next() bool {
	if len(r.rest) == 0 {
		return false
	}
	shared, own := int(r.rest[0]>>4), int(r.rest[0]&0xf)
	var term [8]byte
	copy(term[shared:], r.rest[1:1+own])
	r.term = r.term&^(1<<(64-8*shared)-1) | binary.BigEndian.Uint64(term[:])
	header, headerSize := binary.Uvarint(r.rest[1+own:])
	start := 1 + own + headerSize
	end := start + int(header/2)
	r.places, r.rest = r.rest[start:end], r.rest[end:]
	r.isBitmap = header%2 == 1
	return true
}

func (r *pageReader) appendPlaces(places []uint32) []uint32 {
	if r.isBitmap {
		for i, eight := range r.places {
			for ; eight != 0; eight &= eight - 1 {
				places = append(places, uint32(8*i+bits.TrailingZeros8(eight)))
			}
		}
		return places
	}
	place := uint32(0)
	for rest := r.places; len(rest) > 0; {
		gap, size := binary.Uvarint(rest)
		place += uint32(gap)
		places = append(places, place)
		rest = rest[size:]
	}
	return places
}

// pageWriter takes terms in order, and shares them out among pages.
type pageWriter struct {
	pages    [][]byte
	current  int
	page     []byte
	previous uint64
	encoded  []byte
}

// add takes a term's places in order, each once.
func (w *pageWriter) add(term uint64, places []uint32) {
	w.turnTo(PageOf(term, len(w.pages)))
	shared := bits.LeadingZeros64(term^w.previous) / 8
	end := max(8-bits.TrailingZeros64(term)/8, shared)
	var spelled [8]byte
	binary.BigEndian.PutUint64(spelled[:], term)
	w.page = append(w.page, byte(shared<<4|(end-shared)))
	w.page = append(w.page, spelled[shared:end]...)
	w.previous = term

	bitmapBytes := int(places[len(places)-1]/8 + 1)
	if bitmapBytes < len(places) {
		w.encodeBitmap(places, bitmapBytes)
		w.page = binary.AppendUvarint(w.page, uint64(2*len(w.encoded)+1))
	} else {
		w.encodeGaps(places)
		w.page = binary.AppendUvarint(w.page, uint64(2*len(w.encoded)))
	}
	w.page = append(w.page, w.encoded...)
}

func (w *pageWriter) encodeBitmap(places []uint32, size int) {
	bitmap := resized(w.encoded, size)
	clear(bitmap)
	for _, place := range places {
		bitmap[place/8] |= 1 << (place % 8)
	}
	w.encoded = bitmap
}

func (w *pageWriter) encodeGaps(places []uint32) {
	gaps := w.encoded[:0]
	previous := uint32(0)
	for _, place := range places {
		gaps = binary.AppendUvarint(gaps, uint64(place-previous))
		previous = place
	}
	w.encoded = gaps
}

// turnTo finishes the pages before one.
func (w *pageWriter) turnTo(page int) {
	for ; w.current < page; w.current++ {
		w.pages[w.current] = seal(append(make([]byte, 0, len(w.page)+crc32.Size), w.page...))
		w.page = w.page[:0]
		w.previous = 0
	}
}

func (w *pageWriter) finish() [][]byte {
	w.turnTo(len(w.pages))
	return w.pages
}

// newPageWriter makes pages of about pageBytes each, for terms that are expected to take so many bytes.
func newPageWriter(expectedBytes int) *pageWriter {
	const pageBytes = 16 << 10
	pages := 1 << bits.Len(uint(expectedBytes/pageBytes))
	return &pageWriter{pages: make([][]byte, min(pages, MaxPages))}
}

// MaxPages is the most that a segment has. With no more, the words that share a prefix share a page.
const MaxPages = 1 << 11

// EncodeTraces writes a segment's list of traces.
func EncodeTraces(keys []int64) (encoded []byte) {
	previous := int64(0)
	for _, key := range keys {
		encoded = binary.AppendUvarint(encoded, uint64(key-previous))
		previous = key
	}
	return seal(encoded)
}

// DecodeTraces undoes EncodeTraces.
func DecodeTraces(encoded []byte) ([]int64, error) {
	rest, err := unseal(encoded)
	keys := make([]int64, 0, len(rest)/2)
	for key := int64(0); len(rest) > 0; {
		gap, size := binary.Uvarint(rest)
		key += int64(gap)
		keys = append(keys, key)
		rest = rest[size:]
	}
	return keys, err
}
