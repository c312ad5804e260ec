package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// piece is a stretch of a line that is more than text.
type piece struct {
	stretch
	write func() // nil if it is only text after all
}

// inline writes one line, or one cell. No markup reaches from one to the next.
func (w *markdownWriter) inline(line stretch) { w.inlineWith(line, w.linkOrLiteralAt) }

func (w *markdownWriter) inlineWith(line stretch, pieceAt func(at int, line stretch) piece) {
	var pieces []piece
	marks := emphasis{w: w, line: line}
	for at := line.start; at < line.stop; {
		if strings.ContainsRune(emphasisCharacters, rune(w.source[at])) {
			at = marks.read(at)
			continue
		}
		found := pieceAt(at, line)
		if found.write != nil {
			pieces = append(pieces, found)
		}
		at = found.stop
	}
	pieces = append(pieces, marks.paired...)
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.start, b.start) })
	for _, each := range pieces {
		w.show(each.start)
		each.write()
	}
	w.show(line.stop)
}

// literalAt reads a formula, code or text, none of which holds other markup.
func (w *markdownWriter) literalAt(at int, line stretch) piece {
	if formula, found := w.formulaAt(at, line); found {
		return formula
	}
	return w.codeOrTextAt(at, line)
}

// codeOrTextAt reads code, or a backslash and what it escapes, or else one byte of text.
func (w *markdownWriter) codeOrTextAt(at int, line stretch) piece {
	rest := w.source[at:line.stop]
	switch {
	case rest[0] == '`':
		return w.codeAt(at, line)
	case rest[0] == '\\' && len(rest) > 1 && strings.ContainsRune("\\`*_~[!|$", rune(rest[1])):
		return piece{stretch: stretch{at, at + 2}} // both are shown, since the backslash may be a path's
	}
	return piece{stretch: stretch{at, at + 1}}
}

// codeAt reads from a run of backticks to the next run of the same length.
func (w *markdownWriter) codeAt(start int, line stretch) piece {
	ticks := runLength(w.source[start:line.stop])
	for at := start + ticks; at < line.stop; {
		if w.source[at] != '`' {
			at++
			continue
		}
		length := runLength(w.source[at:line.stop])
		if length == ticks {
			return piece{stretch{start, at + ticks}, func() {
				w.hide(start + ticks)
				w.tag(`<code>`)
				w.show(at)
				w.tag(`</code>`)
				w.hide(at + ticks)
			}}
		}
		at += length
	}
	return piece{stretch: stretch{start, start + ticks}}
}

// runLength counts how often text repeats its first byte.
func runLength(text string) int { return len(text) - len(strings.TrimLeft(text, text[:1])) }

// around gives the characters on either side of a stretch. The ends of the line count as spaces.
func (w *writer) around(s, line stretch) (before, after rune) {
	before, after = ' ', ' '
	if s.start > line.start {
		before, _ = utf8.DecodeLastRuneInString(w.source[line.start:s.start])
	}
	if s.stop < line.stop {
		after, _ = utf8.DecodeRuneInString(w.source[s.stop:line.stop])
	}
	return before, after
}
