package markup

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
)

const spaces = " \t\r\n"

func (w *markdownWriter) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			w.heading(node)
		case *ast.ThematicBreak:
			w.hide(w.next(rule).stop)
			w.tag(`<hr>`)
		case *ast.Blockquote:
			w.tag(`<blockquote` + w.direction(linesOf(node)) + `>`)
			w.blocks(node)
			w.tag(`</blockquote>`)
		case *ast.List:
			w.list(node)
		case *ast.FencedCodeBlock:
			w.fencedCode(node)
		case *ast.CodeBlock:
			w.code(linesOf(node), "")
		case *formulaBlock:
			w.formulaBlock(linesOf(node))
		default:
			w.paragraphsAndTables(linesOf(node))
		}
	}
}

// linesOf lists the lines of text in a block, without the markers of the lists and quotes that they are in.
func linesOf(block ast.Node) (lines []stretch) {
	for i := range block.Lines().Len() {
		line := block.Lines().At(i)
		lines = append(lines, stretch{line.Start, line.Stop})
	}
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() == ast.TypeBlock {
			lines = append(lines, linesOf(child)...)
		}
	}
	return lines
}

var (
	rule       = regexp.MustCompile(`[-*][-* ]*`)
	listMarker = regexp.MustCompile(`[-+*]|\d+[.)]`)
	restOfLine = regexp.MustCompile(`.*`)
)

// next finds a marker that the parser has seen but kept no position for.
func (w *writer) next(marker *regexp.Regexp) stretch {
	found := marker.FindStringIndex(w.source[w.copied:])
	if found == nil {
		return stretch{w.copied, w.copied}
	}
	return stretch{w.copied + found[0], w.copied + found[1]}
}

// trim leaves out the space around a stretch.
func (w *writer) trim(s stretch) stretch {
	s.stop = s.start + len(strings.TrimRight(w.text(s), spaces))
	s.start = s.stop - len(strings.TrimLeft(w.text(s), spaces))
	return s
}

// direction is the dir attribute that suits most of some lines' words.
// A browser goes by the first letter, which in Arabic is often that of an English name.
func (w *writer) direction(lines []stretch) string {
	lead := 0
	for _, line := range lines {
		for word := range strings.FieldsSeq(w.text(line)) {
			if strings.ContainsFunc(word, isRightToLeft) {
				lead++
			} else if strings.ContainsFunc(word, unicode.IsLetter) {
				lead--
			}
		}
	}
	if lead > 0 {
		return ` dir="rtl"`
	}
	return ` dir="auto"`
}

func isRightToLeft(letter rune) bool {
	return letter > unicode.MaxLatin1 &&
		unicode.In(letter, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// A model's headings aren't the page's, so they stay out of its outline.
func (w *markdownWriter) heading(heading *ast.Heading) {
	lines := linesOf(heading)
	w.tag(fmt.Sprintf(`<p class="heading h%d"%s>`, heading.Level, w.direction(lines)))
	for _, line := range lines {
		w.hide(line.start)
		w.inline(w.trim(w.next(restOfLine))) // the parser leaves out the last # of "# Press #"
	}
	w.tag(`</p>`)
}

// Each item shows its own marker, since a browser would number 2, 5, 9 as 2, 3, 4.
func (w *markdownWriter) list(list *ast.List) {
	element := "ul"
	if list.IsOrdered() {
		element = "ol"
	}
	w.tag(`<` + element + w.direction(linesOf(list)) + `>`)
	for item := list.FirstChild(); item != nil; item = item.NextSibling() {
		marker := w.next(listMarker)
		w.tag(`<li><span class="marker">`)
		w.hide(marker.start)
		if list.IsOrdered() || list.Marker == '+' || w.keepsSigns || !item.HasChildren() {
			w.show(marker.stop)
		} else {
			w.hide(marker.stop)
			w.tag(`<span class="added" aria-hidden="true">•</span>`)
		}
		w.tag(`</span><div>`)
		w.blocks(item)
		w.tag(`</div></li>`)
	}
	w.tag(`</` + element + `>`)
}

func (w *markdownWriter) fencedCode(block *ast.FencedCodeBlock) {
	var info stretch
	if block.Info != nil {
		info = stretch{block.Info.Segment.Start, block.Info.Segment.Stop}
	}
	w.hide(info.stop)
	w.code(linesOf(block), w.text(info))
}

// paragraph keeps line breaks, and any indentation beyond that of the list or quote that it is in.
func (w *markdownWriter) paragraph(lines []stretch) {
	if len(lines) == 0 {
		return
	}
	w.tag(`<p` + w.direction(lines) + `>`)
	margin := w.column(lines[0].start)
	for i, line := range lines {
		if i > 0 {
			w.show(lines[i-1].stop)
		}
		indentation := len(w.source[:line.start]) - len(strings.TrimRight(w.source[:line.start], " \t"))
		w.hide(line.start - min(indentation, max(w.column(line.start)-margin, 0)))
		w.show(line.start)
		w.inline(w.trim(line))
	}
	w.tag(`</p>`)
}

func (w *writer) column(position int) int {
	return position - strings.LastIndexByte(w.source[:position], '\n') - 1
}
