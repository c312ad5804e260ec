package search

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"divergent/internal/traces/search/postings"
)

// A word's term is a hash, so the index holds no text. From the top, it has a zero bit; hashes of the word's first
// 3, 4, 5, 6 and 7 bytes, which puts the words that start alike in one range; a hash of all of it; and OwnBit.
// Terms are stored, so none of this can change without raising rollup.Version.
const (
	minPrefixBytes = 3
	maxPrefixBytes = 7

	OwnBit  = 1       // set if the word was in the trace's own input or output
	pairBit = 1 << 63 // set in the term of two words that stand together

	odd = 0x9e3779b97f4a7c15
)

// bitsBelowPrefix is how many low bits of a term are left after the hash of so many bytes.
var bitsBelowPrefix = [maxPrefixBytes + 1]int{3: 49, 4: 43, 5: 37, 6: 32, 7: 27}

func termOf(word []byte) uint64 {
	head := headOf(word)
	whole := head
	if len(word) > 8 {
		whole = xxhash.Sum64(word)
	}
	return mix(head<<40, 14)<<49 | mix(head<<32, 6)<<43 | mix(head<<24, 6)<<37 | mix(head<<16, 5)<<32 |
		mix(head<<8, 5)<<27 | mix(whole, 26)<<1
}

// headOf is a word's first eight bytes, with the first lowest and zeros after the last.
func headOf(word []byte) uint64 {
	if cap(word) < 8 {
		word = append(make([]byte, 0, 8), word...)
	}
	head := binary.LittleEndian.Uint64(word[:8])
	return head & (1<<(8*min(len(word), 8)) - 1)
}

// mix hashes a number to so many bits.
func mix(number uint64, bits int) uint64 { return (number ^ number>>32) * odd >> (64 - bits) }

func rangeOfWord(word string) postings.Range {
	term := termOf([]byte(word))
	return postings.Range{Low: term, High: term | OwnBit}
}

func rangeOfPrefix(prefix string) postings.Range {
	term := termOf([]byte(prefix))
	rest := uint64(1)<<bitsBelowPrefix[min(len(prefix), maxPrefixBytes)] - 1
	return postings.Range{Low: term &^ rest, High: term | rest}
}

// maxPairedBytes says which words are indexed in pairs too. The words that nearly every trace has are
// short, and say nothing of where a phrase might be. Pairing all words would double the index.
const maxPairedBytes = 4

// neighbour is what a pair's term needs of the word before. The zero value pairs with nothing.
type neighbour struct {
	head       uint64
	isUnspaced bool
}

func neighbourOf(word []byte, classes class) neighbour {
	if len(word) > maxPairedBytes {
		return neighbour{}
	}
	return neighbour{head: headOf(word), isUnspaced: classes == unspaced}
}

// pairTerm is 0 for words that aren't paired. Pairs share few terms, since a phrase is checked
// against the text anyway. In an unspaced script they are the words, and get terms of their own.
func pairTerm(first, second neighbour) uint64 {
	both := first.head<<32 | second.head
	switch {
	case first.head == 0 || second.head == 0:
		return 0
	case first.isUnspaced && second.isUnspaced:
		return pairBit | mix(both, 39)<<24
	default:
		return pairBit | mix(both, 15)<<48
	}
}
