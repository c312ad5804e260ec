package markup

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// JSON and Python's dicts and lists open with a quoted key or item.
var dataStart = regexp.MustCompile(`^\s*[\[{][\s\[{]*["']`)

// looksLikeData reports whether text is written for a program, even if it is cut short or isn't quite JSON.
func looksLikeData(text string) bool {
	isEscapedString := strings.HasPrefix(text, `"`) && strings.Contains(text, `\u`) && gjson.Valid(text)
	return isEscapedString || dataStart.MatchString(Head(text, 200))
}

// showUnescaped is show for data, in which \u0413 stands for Г.
func (w *writer) showUnescaped(stop int) {
	for at := w.copied; at < stop; {
		if w.source[at] != '\\' {
			at++
			continue
		}
		letters, length := unescape(w.source[at:], stop-at)
		if length == 0 {
			at += len(`\\`) // what a backslash escapes can't start another escape
			continue
		}
		w.show(at)
		at += length
		w.hide(at)
		w.tag(`<span class="added unescaped" title="Sent as \u escapes">` + escape(letters) + `</span>`)
	}
	w.show(stop)
}

const escapeBytes = len(`\u0000`)

// unescape reads the escapes that start within the first limit bytes of text.
// It stops at ASCII and at what can't be seen, which are clearer left escaped.
func unescape(text string, limit int) (letters string, length int) {
	var out strings.Builder
	for length < limit {
		letter, size := codeUnit(text[length:]), escapeBytes
		if utf16.IsSurrogate(letter) {
			letter = utf16.DecodeRune(letter, codeUnit(text[length+escapeBytes:]))
			size += escapeBytes
		}
		if letter < utf8.RuneSelf || letter == utf8.RuneError || !unicode.IsGraphic(letter) {
			break
		}
		out.WriteRune(letter)
		length += size
	}
	return out.String(), length
}

// codeUnit is the value of the \uXXXX that text starts with, or else 0.
func codeUnit(text string) rune {
	if len(text) < escapeBytes || !strings.HasPrefix(text, `\u`) {
		return 0
	}
	unit, err := strconv.ParseUint(text[len(`\u`):escapeBytes], 16, 16)
	if err != nil {
		return 0
	}
	return rune(unit)
}
