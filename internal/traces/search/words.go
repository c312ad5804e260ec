package search

import (
	"sync"
	"unicode"
	"unicode/utf8"
)

// class says what a character is to a word. A word's classes are those of its characters together.
type class uint8

const (
	separator class = 0
	lower     class = 1 << iota
	upper
	digit
	foreign  // a letter, digit or mark outside ASCII
	unspaced // of a script that puts no spaces between words, so each character counts as one
	symbol   // a word by itself, such as an emoji
)

// asciiClasses has a separator for each byte of a longer character, which wideCharacter then looks at.
var asciiClasses = func() (classes [256]class) {
	for c := range byte(utf8.RuneSelf) {
		switch {
		case 'a' <= c && c <= 'z':
			classes[c] = lower
		case 'A' <= c && c <= 'Z':
			classes[c] = upper
		case '0' <= c && c <= '9':
			classes[c] = digit
		}
	}
	return classes
}()

type character struct {
	class  class
	folded string // empty if folding leaves it alone
}

// alphabets describes the characters up to Arabic's, which saves searching Unicode's tables for each.
var alphabets = sync.OnceValue(func() []character {
	characters := make([]character, 0x700)
	for r := range rune(len(characters)) {
		characters[r] = describe(r)
	}
	return characters
})

func wideCharacter(r rune) character {
	const firstHan, lastHan = 0x4e00, 0x9fff
	switch known := alphabets(); {
	case int(r) < len(known):
		return known[r]
	case firstHan <= r && r <= lastHan:
		return character{class: unspaced}
	default:
		return describe(r)
	}
}

var unspacedScripts = []*unicode.RangeTable{
	unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Han,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func describe(r rune) character {
	switch {
	case r == utf8.RuneError, unicode.Is(unicode.Variation_Selector, r):
		return character{class: separator}
	case r == 'ー' || unicode.In(r, unspacedScripts...):
		return character{class: unspaced}
	case unicode.In(r, unicode.Upper, unicode.Lower, unicode.Title):
		return character{class: foreign, folded: Fold(string(r))}
	case unicode.In(r, unicode.L, unicode.N, unicode.M):
		return character{class: foreign}
	case unicode.Is(unicode.So, r):
		return character{class: symbol}
	}
	return character{class: separator}
}

// scanner steps through the words of a text that is in normal form.
type scanner struct {
	text       string
	start, end int    // of the word, in the text
	word       []byte // in lower case; overwritten by the next
	classes    class
}

func (s *scanner) reset(text string) { *s = scanner{text: text, word: s.word[:0]} }

func (s *scanner) next() bool {
	s.word = s.word[:0]
	s.classes = separator
	s.start = s.end
	for s.end < len(s.text) {
		s.takePlain()
		if s.end == len(s.text) {
			break
		}
		found, size := character{}, 1
		if s.text[s.end] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(s.text[s.end:])
			found = wideCharacter(r)
		}
		switch {
		case found.class == foreign:
			s.take(found, size)
		case s.classes != separator:
			return true
		case found.class == separator:
			s.end += size
			s.start = s.end
		default:
			s.take(found, size)
			return true
		}
	}
	return s.classes != separator
}

// takePlain takes ASCII letters and digits. Ingest spends much of its time here, so it works on local copies.
func (s *scanner) takePlain() {
	const lowerCaseBit = 0x20 // which digits have too
	text, at, word, classes := s.text, s.end, s.word, s.classes
	for ; at < len(text); at++ {
		found := asciiClasses[text[at]]
		if found == separator {
			break
		}
		classes |= found
		word = append(word, text[at]|lowerCaseBit)
	}
	s.end, s.word, s.classes = at, word, classes
}

func (s *scanner) take(found character, size int) {
	if found.folded != "" {
		s.word = append(s.word, found.folded...)
	} else {
		s.word = append(s.word, s.text[s.end:s.end+size]...)
	}
	s.classes |= found.class
	s.end += size
}
