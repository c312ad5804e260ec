package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold makes text comparable whatever its letter case, width or Unicode form.
func Fold(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			// Turkish İ folds to i with a dot above, and its I pairs with ı.
			return turkishI.Replace(cases.Fold().String(norm.NFKC.String(text)))
		}
	}
	return strings.ToLower(text)
}

var turkishI = strings.NewReplacer("i\u0307", "i", "ı", "i")

type runeClass int

const (
	separator runeClass = iota
	letter
	unspaced // of a script that puts no spaces between words
	symbol   // a word by itself, such as an emoji
)

func classify(r rune) runeClass {
	switch {
	case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
		return letter
	case r < utf8.RuneSelf, r == utf8.RuneError, unicode.Is(unicode.Variation_Selector, r):
		return separator
	case r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)):
		return unspaced
	case unicode.In(r, unicode.L, unicode.N, unicode.M):
		return letter
	case unicode.Is(unicode.So, r):
		return symbol
	}
	return separator
}

// eachToken splits text into words. Unspaced scripts give overlapping pairs of
// characters; an indexed text also gives each one alone, so that one can be found.
func eachToken(text string, indexing bool, visit func(string)) {
	text = Fold(text)
	start, current := 0, separator
	finish := func(end int) {
		switch current {
		case letter, symbol:
			visit(text[start:end])
		case unspaced:
			eachPair(text[start:end], indexing, visit)
		}
	}
	for offset, r := range text {
		if class := classify(r); class != current || class == symbol {
			finish(offset)
			start, current = offset, class
		}
	}
	finish(len(text))
}

func eachPair(run string, indexing bool, visit func(string)) {
	previous := -1
	for offset, r := range run {
		end := offset + utf8.RuneLen(r)
		if indexing || (offset == 0 && end == len(run)) {
			visit(run[offset:end])
		}
		if previous >= 0 {
			visit(run[previous:end])
		}
		previous = offset
	}
}
