package genai

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// jsonEscape matches a surrogate pair, one \u escape, or any other escape, so that \\u0041 is passed over.
var jsonEscape = regexp.MustCompile(
	`\\u[dD][89abAB][[:xdigit:]]{2}\\u[dD][c-fC-F][[:xdigit:]]{2}|\\u[[:xdigit:]]{4}|\\.`,
)

// Unescaped writes the letters in JSON text as themselves, where Python and others write \u5927.
// The JSON may be cut short. Any other text is left alone, since it may be about escapes.
func Unescaped(text string) string {
	if !startsAsJSON(text) || !strings.Contains(text, `\u`) {
		return text
	}
	return jsonEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if letter, size := EscapedLetter(escape); size > 0 {
			return string(letter)
		}
		return escape
	})
}

// EscapedLetter reads the \u escape that text starts with, and says how long it is. The size is 0
// for ASCII and for what can't be seen, which are clearer left escaped, and for anything else.
func EscapedLetter(text string) (letter rune, size int) {
	escape := jsonEscape.FindString(text[:min(len(text), len(`\ud83e\udded`))])
	letter, _ = utf8.DecodeRuneInString(gjson.Parse(`"` + escape + `"`).Str)
	isReadable := letter >= utf8.RuneSelf && letter != utf8.RuneError && unicode.IsGraphic(letter)
	if !isReadable || !strings.HasPrefix(text, escape) {
		return 0, 0
	}
	return letter, len(escape)
}
