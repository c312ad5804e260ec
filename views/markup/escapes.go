package markup

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/ingest/genai"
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

// unescape reads the escaped letters that text starts with, up to the one that reaches limit.
func unescape(text string, limit int) (letters string, length int) {
	var out strings.Builder
	for length < limit {
		letter, size := genai.EscapedLetter(text[length:])
		if size == 0 {
			break
		}
		out.WriteRune(letter)
		length += size
	}
	return out.String(), length
}
