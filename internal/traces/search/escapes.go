package search

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// unescaped is a text with escapes such as \n and \u00e9 undone, if it has any. Printing a Python dict, or pasting JSON
// into a prompt, leaves them joined to words. But C:\new has none, so a search reads such a text both ways.
func unescaped(text string) (plain string, hasEscapes bool) {
	var out []byte
	copied := 0
	for at := 0; ; {
		skipped := strings.IndexByte(text[at:], '\\')
		if skipped < 0 {
			break
		}
		at += skipped
		character, size := escapeAt(text[at:])
		if size > 0 {
			out = utf8.AppendRune(append(out, text[copied:at]...), character)
			copied = at + size
		}
		at += max(size, 1)
	}
	if copied == 0 {
		return text, false
	}
	return string(append(out, text[copied:]...)), true
}

// escapeAt reads the escape that starts a text. Its size is 0 if there is none.
func escapeAt(text string) (character rune, size int) {
	const unitSize = len(`\ud83d`)
	if len(text) < 2 || !strings.ContainsAny(text[1:2], "nrtxuU") {
		return 0, 0
	}
	if character, _, rest, err := strconv.UnquoteChar(text, 0); err == nil {
		return character, len(text) - len(rest)
	}
	if len(text) < 2*unitSize {
		return 0, 0
	}
	// JSON spells an emoji as two halves.
	character = utf16.DecodeRune(codeUnit(text[:unitSize]), codeUnit(text[unitSize:2*unitSize]))
	if character == utf8.RuneError {
		return 0, 0
	}
	return character, 2 * unitSize
}

// codeUnit is the number in an escape such as \ud83d, or else 0.
func codeUnit(escape string) rune {
	number, err := strconv.ParseUint(strings.TrimPrefix(escape, `\u`), 16, 16)
	if err != nil {
		return 0
	}
	return rune(number)
}
