package redact

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// afterString is what follows a quote that closes a string, as the one in "Enter your password:" does.
var afterString = alphabetOf(",:]}) \t\r\n")

// opensString reports whether a quote, which may be escaped, is at from.
func opensString(text string, from int) bool {
	quote := backslash.skip(text, from)
	return quote < len(text) && quotes[text[quote]]
}

// quotedSecret is the inside of the string at from, if there is one and it is a secret.
func quotedSecret(text string, from int, secrecy Secrecy) stretch {
	opening := backslash.skip(text, from)
	if opening+1 >= len(text) || !quotes[text[opening]] || afterString[text[opening+1]] {
		return stretch{}
	}
	quote := text[opening]
	escapes := opening - from
	start, secrecy := secrecy.afterScheme(text, opening+1)
	sample := text[:min(len(text), start+sampleBytes)]
	if !secrecy.coversLiteral(text[start:quotedEnd(sample, start, quote, escapes)]) {
		return stretch{}
	}
	return stretch{start, quotedEnd(text, start, quote, escapes)}
}

// quotedEnd finds the end of a string that was opened by a quote after this many backslashes.
func quotedEnd(text string, start int, quote byte, escapes int) int {
	for at := start; at < len(text); at++ {
		if text[at] != '"' && text[at] != quote && text[at] != '\n' {
			continue
		}
		// Each round of escaping turns n backslashes before a quote into 2n+1.
		run := at - backslash.skipBack(text, at)
		switch {
		case text[at] != quote: // the end of the line, or of the JSON string that this is in
			return at - run
		case run%(2*escapes+2) == escapes:
			return at - escapes
		case run%(escapes+1) != escapes || run%2 == 0: // cut short, and an outer string ends here
			return at - run
		}
	}
	return len(text)
}

var backticks = alphabetOf("`")

// bareEnd finds the end of a value without quotes. A password may hold any symbol, so only
// white space, a quote or the start of the next setting ends it.
func (f field) bareEnd(text string, from int) int {
	end := from
	for end < len(text) && !f.endsValue(text[end:]) {
		end = backslash.skip(text, end)
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	return from + len(trimPunctuation(text[from:end]))
}

// endsValue reports whether rest, which isn't empty, is past a bare value.
func (f field) endsValue(rest string) bool {
	if alnum[rest[0]] {
		return false
	}
	escapes := backslash.skip(rest, 0)
	for _, separator := range []string{"&amp;", "&", `\u0026`, ";", ","} {
		next, isThere := strings.CutPrefix(rest[max(escapes-1, 0):], separator)
		// An environment variable is seldom one of a list, so there an ampersand is part of the value.
		mayBeList := !f.isVariable || separator == ";"
		if isThere && (f.inQuery || mayBeList && startsSetting(next)) {
			return true
		}
	}
	r, size := utf8.DecodeRuneInString(rest[escapes:])
	after := rest[escapes+size:]
	switch {
	case size == 0 || escapes > 0 && strings.ContainsRune("nrt", r):
		return true
	case r == '\'':
		return after == "" || !alnum[after[0]]
	case r == '<':
		return strings.HasPrefix(after, "/") || strings.HasPrefix(after, "br")
	default:
		// Scripts that put no space between words, and their punctuation, start at U+2000.
		return r == '"' || r == '`' || unicode.IsSpace(r) || r >= 0x2000 && r != '€'
	}
}

var settingNameChars = alphabetOf(lowerChars + upperChars + "_-.")

// startsSetting reports whether text starts like page=2 or User Id=sa.
func startsSetting(text string) bool {
	end := settingNameChars.skip(text, 0)
	if end > 0 && strings.HasPrefix(text[end:], " ") {
		end = letters.skip(text, end+1)
	}
	return end > 0 && strings.HasPrefix(text[end:], "=")
}

// trimPunctuation leaves out what belongs to the sentence or the brackets around a value.
func trimPunctuation(value string) string {
	const mostMarks = 8
	for range mostMarks {
		value = strings.TrimSuffix(strings.TrimRight(value, ".,;:"), "**")
		if value == "" {
			break
		}
		last := value[len(value)-1:]
		pair := strings.Index(")]}>", last)
		if pair < 0 || strings.Count(value, last) <= strings.Count(value, "([{<"[pair:pair+1]) {
			break
		}
		value = value[:len(value)-1]
	}
	return value
}
