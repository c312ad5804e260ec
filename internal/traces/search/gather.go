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
	texts Texts
	seen  postings.Table       // of the texts
	pairs [1 << 16 / 64]uint64 // a bit for each short term
	terms []uint64
	short []uint16
}

// Texts stands for the texts that a Gatherer has had. Each is a hash, with OwnBit if it was added as the trace's own.
type Texts []uint64

// Texts lists those since the last Take.
func (g *Gatherer) Texts() Texts { return slices.Clone(g.texts) }

// PassOver leaves out, until the next Take, some texts whose terms the trace already has.
func (g *Gatherer) PassOver(texts Texts) {
	for _, hash := range texts {
		g.isNew(hash)
	}
}

func (g *Gatherer) isNew(hash uint64) bool {
	_, isNew := g.seen.Add(hash)
	if isNew {
		g.texts = append(g.texts, hash)
	}
	return isNew
}

// AddOwn adds a trace's own input or output. It comes before any call to Add.
func (g *Gatherer) AddOwn(text string) {
	hash := xxhash.Sum64String(text)
	g.isNew(hash &^ OwnBit) // so that Add passes over it
	if g.isNew(hash | OwnBit) {
		g.add(text, OwnBit)
	}
}

// Add adds a text, unless it has been added before, as an agent's history has.
func (g *Gatherer) Add(text string) {
	if g.isNew(xxhash.Sum64String(text) &^ OwnBit) {
		g.add(text, 0)
	}
}

// AddSpan adds all that a search covers of a span.
func (g *Gatherer) AddSpan(span *otlp.Span) {
	genai.EachText(span, func(_ domain.MatchPlace, text string) bool {
		g.Add(text)
		return true
	})
}

// Take returns the terms, and starts afresh.
func (g *Gatherer) Take() postings.Terms {
	terms := postings.Terms{Long: slices.Clone(g.terms), Short: slices.Clone(g.short)}
	g.terms = g.terms[:0]
	g.short = g.short[:0]
	g.known.Reset()
	g.texts = g.texts[:0]
	g.seen.Reset()
	clear(g.pairs[:])
	g.words.reset("")
	return terms
}

func (g *Gatherer) add(text string, flag uint64) {
	g.addWords(text, flag)
	if plain, hasEscapes := unescaped(text); hasEscapes {
		g.addWords(plain, flag)
	}
}

func (g *Gatherer) addWords(text string, flag uint64) {
	words := &g.words
	var previous neighbour
	for words.reset(normal(text)); words.next(); {
		current := neighbourOf(words.word, words.classes)
		g.addTerm(current.term, flag)
		if words.mayBeCompound() {
			words.eachPart(func(from, to int) { g.addTerm(termOf(words.word[from:to]), flag) })
		}
		if previous.makesWordWith(current) {
			g.addTerm(wordPair(previous, current), flag)
		} else if previous.term != 0 {
			one, another := sharedPair(previous, current)
			g.addShort(one)
			g.addShort(another)
		}
		previous = current
	}
}

func (g *Gatherer) addTerm(term, flag uint64) {
	if _, isNew := g.known.Add(term); isNew {
		g.terms = append(g.terms, term|flag)
	}
}

func (g *Gatherer) addShort(term uint16) {
	bit := uint64(1) << (term % 64)
	if g.pairs[term/64]&bit == 0 {
		g.pairs[term/64] |= bit
		g.short = append(g.short, term)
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
