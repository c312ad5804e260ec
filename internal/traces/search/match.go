package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"divergent/internal/domain"
	"divergent/internal/traces/search/postings"
)

// Matcher reads texts one after another, until each clause of a query has been found in one of them.
type Matcher struct {
	waiting   []progress
	words     scanner
	read      postings.Table // the hashes of the texts, which an agent's history repeats
	bytesRead int
}

// progress is a clause that is yet to be found, with the places where its phrase may have begun.
type progress struct {
	clause
	begun []beginning
}

type beginning struct{ start, wordsMatched int }

// Matcher starts a search for the query.
func (q Query) Matcher() *Matcher {
	matcher := &Matcher{}
	for _, clause := range q.clauses {
		matcher.waiting = append(matcher.waiting, progress{clause: clause})
	}
	return matcher
}

// Find looks for all of the query in one text.
func (q Query) Find(text string) (first domain.Match, found bool) {
	matcher := q.Matcher()
	first, found = matcher.Read(text)
	return first, found && matcher.IsDone()
}

// IsDone reports whether every clause has been found.
func (m *Matcher) IsDone() bool { return len(m.waiting) == 0 }

// Read looks in a text for the clauses that are left, and returns the first that it finds.
func (m *Matcher) Read(text string) (first domain.Match, found bool) {
	if _, isNew := m.read.Add(xxhash.Sum64String(text)); !isNew {
		return first, false
	}
	m.bytesRead += len(text)
	first, found = m.readWords(text)
	if plain, hasEscapes := unescaped(text); hasEscapes {
		if passage, isThere := m.readWords(plain); !found {
			return passage, isThere
		}
	}
	return first, found
}

// BytesRead leaves out the texts that it had read before.
func (m *Matcher) BytesRead() int { return m.bytesRead }

func (m *Matcher) readWords(text string) (first domain.Match, found bool) {
	for i := range m.waiting {
		m.waiting[i].begun = m.waiting[i].begun[:0] // a phrase lies within one text
	}
	words := &m.words
	for words.reset(normal(text)); !m.IsDone() && words.next(); {
		for i := 0; i < len(m.waiting); i++ {
			start, end, isMatch := m.waiting[i].step(words)
			if !isMatch {
				continue
			}
			if !found && words.text != text {
				start, end = offsetInSource(text, start), offsetInSource(text, end)
			}
			if !found {
				first, found = passageAt(text, start, end), true
			}
			m.waiting = slices.Delete(m.waiting, i, i+1)
			i--
		}
	}
	return first, found
}

// step takes in the scanner's word, and says where the clause is if that completes it.
func (p *progress) step(words *scanner) (start, end int, isMatch bool) {
	if len(p.words) == 1 {
		return p.findInWord(words)
	}
	kept := p.begun[:0]
	for _, begun := range p.begun {
		if !p.accepts(begun.wordsMatched, words.word) {
			continue
		}
		begun.wordsMatched++
		if begun.wordsMatched == len(p.words) {
			return begun.start, words.end, true
		}
		kept = append(kept, begun)
	}
	if p.accepts(0, words.word) {
		kept = append(kept, beginning{start: words.start, wordsMatched: 1})
	}
	p.begun = kept
	return 0, 0, false
}

func (c *clause) findInWord(words *scanner) (start, end int, isMatch bool) {
	if c.accepts(0, words.word) {
		return words.start, words.end, true
	}
	if words.mayBeCompound() {
		words.eachPart(func(from, to int) {
			if !isMatch && c.accepts(0, words.word[from:to]) {
				start, end, isMatch = words.start+from, words.start+to, true
			}
		})
	}
	return start, end, isMatch
}

// accepts reports whether a word of the text can stand at a place in the clause.
func (c *clause) accepts(place int, word []byte) bool {
	wanted := c.words[place].text
	switch {
	case c.isPrefix && place == len(c.words)-1:
		return len(word) >= len(wanted) && string(word[:len(wanted)]) == wanted
	case c.forms != nil:
		return slices.ContainsFunc(c.forms, func(form string) bool { return string(word) == form })
	default:
		return string(word) == wanted
	}
}

// passageAt is a match with the text around it, on one line.
func passageAt(text string, start, end int) domain.Match {
	before := text[:start]
	if len(before) > domain.MatchContext {
		before = strings.ToValidUTF8(before[len(before)-domain.MatchContext:], "")
		if _, wholeWords, hasSpace := strings.Cut(before, " "); hasSpace {
			before = wholeWords
		}
	}
	after := domain.Clip(text[end:], domain.MatchContext)
	return domain.Match{Before: onOneLine(before), Text: onOneLine(text[start:end]), After: onOneLine(after)}
}

// onOneLine makes one space of each run of spaces, line ends and control characters.
func onOneLine(text string) string {
	line := make([]byte, 0, len(text))
	for _, r := range text {
		switch {
		case !unicode.IsSpace(r) && !unicode.IsControl(r):
			line = utf8.AppendRune(line, r)
		case len(line) == 0 || line[len(line)-1] != ' ':
			line = append(line, ' ')
		}
	}
	return string(line)
}
