package screen

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Escape writes out every character that a terminal would act on, or that
// reorders a line, as \uXXXX. Newlines and tabs stay. Valid JSON keeps its meaning.
func Escape(text string) string {
	if !strings.ContainsFunc(text, isUnsafe) && utf8.ValidString(text) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if isUnsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

func isUnsafe(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Style is a look, as its ANSI code.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Blue   Style = "34"
	Purple Style = "35"
	Cyan   Style = "36"
)

// Text is part of one line. It can be made only by a Style, which escapes it.
type Text []run

type run struct {
	style Style
	text  string
}

// Of makes text in this style, on one line.
func (s Style) Of(text string) Text {
	if text == "" {
		return nil
	}
	if strings.ContainsAny(text, "\r\n\t") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return Text{{s, Escape(text)}}
}

// F is Of with a format.
func (s Style) F(format string, args ...any) Text { return s.Of(fmt.Sprintf(format, args...)) }

// Join puts texts side by side.
func Join(texts ...Text) Text { return slices.Concat(texts...) }

// List joins the texts that aren't empty, with a dot between.
func List(texts ...Text) (list Text) {
	for _, text := range texts {
		if len(list) > 0 && len(text) > 0 {
			list = append(list, run{Dim, " · "})
		}
		list = append(list, text...)
	}
	return list
}

func (t Text) width() (width int) {
	for _, run := range t {
		width += runewidth.StringWidth(run.text)
	}
	return width
}

// cut shortens the text to a width, and marks that it did.
func (t Text) cut(width int) Text {
	if t.width() <= width {
		return t
	}
	var kept Text
	for _, part := range t {
		size := runewidth.StringWidth(part.text)
		if size >= width {
			return append(kept, run{part.style, runewidth.Truncate(part.text, width-1, "") + "…"})
		}
		kept = append(kept, part)
		width -= size
	}
	return kept
}
