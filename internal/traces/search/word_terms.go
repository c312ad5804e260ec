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

	OwnBit = 1 // set if the word was in the trace's own input or output

	odd = 0x9e3779b97f4a7c15
)

// bitsBelowPrefix is how many low bits of a term are left after the hash of so many bytes.
var bitsBelowPrefix = [maxPrefixBytes + 1]int{3: 44, 4: 38, 5: 33, 6: 29, 7: 25}

func termOf(word []byte) uint64 {
	head := headOf(word)
	whole := head
	if len(word) > 8 {
		whole = xxhash.Sum64(word)
	}
	return mix(head<<40, 19)<<44 | mix(head<<32, 6)<<38 | mix(head<<24, 5)<<33 | mix(head<<16, 4)<<29 |
		mix(head<<8, 4)<<25 | mix(whole, 24)<<1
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

// neighbour is what a pair's term needs of each word. The zero value is the start of a text, and pairs with nothing.
type neighbour struct {
	term                uint64
	isUnspaced, isBrief bool
}

// maxBriefBytes takes in the commonest words of most languages.
const maxBriefBytes = 5

func neighbourOf(word []byte, classes class) neighbour {
	return neighbour{term: termOf(word), isUnspaced: classes == unspaced, isBrief: len(word) <= maxBriefBytes}
}

// makesWordWith is true in an unspaced script, where pairs of characters are the words, and get a wordPair each.
func (n neighbour) makesWordWith(next neighbour) bool { return n.isUnspaced && next.isUnspaced }

func wordPair(first, second neighbour) uint64 { return mix(first.term*odd+second.term, 46) << 17 }

// sharedPair gives the short terms of two words that stand together. Most pairs are rare, so terms of their own would
// triple the index. One term rules out some 98 in 100 traces that have both words apart, and the text settles the rest.
// That is too many to read if both words are in every trace, so two brief ones get another. Otherwise the two are equal.
func sharedPair(first, second neighbour) (one, another uint16) {
	hash := mix(first.term*odd+second.term, 32)
	one = uint16(hash >> 16)
	if first.isBrief && second.isBrief {
		return one, uint16(hash)
	}
	return one, one
}
