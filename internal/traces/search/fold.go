package search

import (
	"strings"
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

// normal is text in the one Unicode form that words are read from.
func normal(text string) string { return norm.NFKC.String(text) }

// offsetInSource is where an offset in normal(source) lies in source.
func offsetInSource(source string, offset int) int {
	var segments norm.Iter
	segments.InitString(norm.NFKC, source)
	for passed := 0; passed < offset && !segments.Done(); {
		passed += len(segments.Next())
	}
	return segments.Pos()
}

// FoldName is Fold for a name, in which the spaces around and between words don't count either.
func FoldName(name string) string { return Fold(strings.Join(strings.Fields(name), " ")) }
