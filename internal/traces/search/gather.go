package search

import (
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
	"divergent/internal/traces/search/postings"
)

// Gatherer collects the distinct terms of some texts. It can be used again after Take.
type Gatherer struct {
	words scanner
	known postings.Table       // of terms, without OwnBit
	texts postings.Table       // of hashes
	pairs [1 << 16 / 64]uint64 // a bit for each short term
	terms []uint64
	short []uint16 // scratch space
}

// AddOwn adds a trace's own input or output. It comes before any call to Add.
func (g *Gatherer) AddOwn(text string) { g.add(text, OwnBit) }

// Add adds a text, unless it has been added before, as an agent's history has.
func (g *Gatherer) Add(text string) { g.add(text, 0) }

// AddSpan adds all that a search covers of a span.
func (g *Gatherer) AddSpan(span *otlp.Span) {
	genai.EachText(span, func(_ domain.MatchPlace, text string) bool {
		g.Add(text)
		return true
	})
}

// Take returns the terms, and starts afresh.
func (g *Gatherer) Take() postings.Terms {
	g.short = g.short[:0]
	for i, marks := range &g.pairs {
		for ; marks != 0; marks &= marks - 1 { // clears the lowest bit
			g.short = append(g.short, uint16(64*i+bits.TrailingZeros64(marks)))
		}
	}
	terms := postings.Terms{Long: slices.Clone(g.terms), Short: slices.Clone(g.short)}
	g.terms = g.terms[:0]
	g.known.Reset()
	g.texts.Reset()
	clear(g.pairs[:])
	g.words.reset("")
	return terms
}

func (g *Gatherer) add(text string, flag uint64) {
	if _, isNew := g.texts.Add(xxhash.Sum64String(text)); !isNew {
		return
	}
	words := &g.words
	var previous neighbour
	for words.reset(normal(text)); words.next(); {
		current := neighbour{termOf(words.word), words.classes == unspaced}
		g.addTerm(current.term, flag)
		if words.mayBeCompound() {
			words.eachPart(func(from, to int) { g.addTerm(termOf(words.word[from:to]), flag) })
		}
		if previous.makesWordWith(current) {
			g.addTerm(wordPair(previous, current), flag)
		} else if previous.term != 0 {
			pair := sharedPair(previous, current)
			g.pairs[pair/64] |= 1 << (pair % 64)
		}
		previous = current
	}
}

func (g *Gatherer) addTerm(term, flag uint64) {
	if _, isNew := g.known.Add(term); isNew {
		g.terms = append(g.terms, term|flag)
	}
}

// WordTerms are the terms of a text's words alone, as they are stored for a note.
func WordTerms(text string) (terms []int64) {
	var gatherer Gatherer
	gatherer.Add(text)
	for _, term := range gatherer.Take().Long {
		terms = append(terms, int64(term))
	}
	return terms
}
