package redact

import "strings"

// alphabet is a set of bytes.
type alphabet [256]bool

const (
	digitChars = "0123456789"
	lowerChars = "abcdefghijklmnopqrstuvwxyz"
	upperChars = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alnumChars = digitChars + lowerChars + upperChars
)

var (
	digits    = alphabetOf(digitChars)
	upper     = alphabetOf(upperChars)
	lower     = alphabetOf(lowerChars)
	letters   = alphabetOf(lowerChars + upperChars)
	hex       = alphabetOf(digitChars + "abcdefABCDEF")
	alnum     = alphabetOf(alnumChars)
	urlSafe   = alphabetOf(alnumChars + "-_")
	base64Std = alphabetOf(alnumChars + "+/=")
	spaces    = alphabetOf(" \t")
	backslash = alphabetOf(`\`)

	constantChars   = alphabetOf(upperChars + digitChars + "_")
	cookieNameChars = alphabetOf(alnumChars + "-_.")
)

func alphabetOf(chars string) *alphabet {
	var set alphabet
	for _, c := range []byte(chars) {
		set[c] = true
	}
	return &set
}

// skip returns the end of the run of the alphabet's bytes that starts at from.
func (a *alphabet) skip(text string, from int) int {
	for from < len(text) && a[text[from]] {
		from++
	}
	return from
}

// skipBack returns the start of the run that ends at end.
func (a *alphabet) skipBack(text string, end int) int {
	for end > 0 && a[text[end-1]] {
		end--
	}
	return end
}

func (a *alphabet) occursIn(text string) bool {
	for _, c := range []byte(text) {
		if a[c] {
			return true
		}
	}
	return false
}

// longestRun is the length of the alphabet's longest unbroken run in text.
func (a *alphabet) longestRun(text string) (longest int) {
	for at := 0; at < len(text); at++ {
		end := a.skip(text, at)
		longest = max(longest, end-at)
		at = end
	}
	return longest
}

const escapeLetters = "bfnrtu"

// startsWord reports whether text[at] begins a word, where a word is a run of the
// alphabet. The last letter of an escape such as \n, \u0020 or %20 is not part of one.
func startsWord(text string, at int, word *alphabet) bool {
	switch {
	case at == 0:
		return true
	case text[at-1] == '\\':
		return !strings.Contains(escapeLetters, text[at:at+1]) || (at-backslash.skipBack(text, at))%2 == 0
	case !word[text[at-1]]:
		return true
	case at >= 2 && text[at-2] == '\\':
		return text[at-1] != 'u' && strings.Contains(escapeLetters, text[at-1:at])
	case at >= 3 && text[at-3] == '%':
		return hex.skip(text[:at], at-2) == at
	default:
		return at >= 6 && text[at-6:at-4] == `\u` && hex.skip(text[:at], at-4) == at
	}
}
