package search

import (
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
	known postings.Table // of terms, without OwnBit
	texts postings.Table // of hashes
	pairs [1 << sharedPairBits / 64]uint64 // a bit for each shared term
	terms []uint64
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

// Take returns the terms, in no order, and starts afresh.
func (g *Gatherer) Take() []uint64 {
	terms := slices.Clone(g.terms)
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
		if pair := pairTerm(previous, current); pair != 0 {
			g.addPair(pair)
		}
		previous = current
	}
}

func (g *Gatherer) addTerm(term, flag uint64) {
	if _, isNew := g.known.Add(term); isNew {
		g.terms = append(g.terms, term|flag)
	}
}

func (g *Gatherer) addPair(term uint64) {
	if isShared := term<<(64-sharedPairShift) == 0; !isShared {
		g.addTerm(term, 0)
		return
	}
	number := term &^ pairBit >> sharedPairShift
	if bit := uint64(1) << (number % 64); g.pairs[number/64]&bit == 0 {
		g.pairs[number/64] |= bit
		g.terms = append(g.terms, term)
	}
}

// WordTerms are the terms of a text's words alone, as they are stored for a note.
func WordTerms(text string) (terms []int64) {
	var gatherer Gatherer
	gatherer.Add(text)
	for _, term := range gatherer.Take() {
		if term&pairBit == 0 {
			terms = append(terms, int64(term))
		}
	}
	return terms
}
