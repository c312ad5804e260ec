package markup

import (
	"regexp"
	"strings"
)

// paragraphsAndTables writes a run of lines. A table may start at any of them, and ends at one without a pipe.
func (w *markdownWriter) paragraphsAndTables(lines []stretch) {
	written := 0
	for at := 0; at+1 < len(lines); {
		if !w.startsTable(lines[at], lines[at+1]) {
			at++
			continue
		}
		end := at + 2
		for end < len(lines) && strings.Contains(w.text(lines[end]), "|") {
			end++
		}
		w.paragraph(lines[written:at])
		w.table(lines[at:end])
		written, at = end, end
	}
	w.paragraph(lines[written:])
}

var tableRule = regexp.MustCompile(`^\s*\|? *:?-+:? *(\| *:?-+:? *)*\|?\s*$`)

func (w *markdownWriter) startsTable(header, rule stretch) bool {
	return strings.Contains(w.text(header), "|") && strings.Contains(w.text(rule), "|") &&
		tableRule.MatchString(w.text(rule))
}

// table gives each row as many cells as it has, whatever the header has.
func (w *markdownWriter) table(lines []stretch) {
	header, rule, body := lines[0], lines[1], lines[2:]
	var alignments []string
	for _, cell := range w.cells(rule) {
		alignments = append(alignments, alignment(w.text(cell)))
	}
	w.tag(`<table tabindex="0"` + w.direction(lines) + `><thead>`) // it may scroll, which takes the keyboard too
	w.row(header, "th", alignments)
	w.tag(`</thead><tbody>`)
	for _, line := range body {
		w.row(line, "td", alignments)
	}
	w.tag(`</tbody></table>`)
	w.hide(w.trim(lines[len(lines)-1]).stop)
}

func alignment(rule string) string {
	switch {
	case strings.HasPrefix(rule, ":") && strings.HasSuffix(rule, ":"):
		return ` align="center"`
	case strings.HasSuffix(rule, ":"):
		return ` align="right"`
	}
	return ""
}

func (w *markdownWriter) row(line stretch, element string, alignments []string) {
	w.tag(`<tr>`)
	for column, cell := range w.cells(line) {
		attributes := ""
		if column < len(alignments) {
			attributes = alignments[column]
		}
		w.tag(`<` + element + attributes + `>`)
		w.hide(cell.start)
		w.inline(cell)
		w.tag(`</` + element + `>`)
	}
	w.tag(`</tr>`)
}

// cells splits a row at the pipes that aren't escaped, in code or in a formula.
func (w *markdownWriter) cells(line stretch) (cells []stretch) {
	line = w.trim(line)
	start := line.start
	for at := line.start; at < line.stop; {
		if w.source[at] != '|' {
			at = w.literalAt(at, line).stop
			continue
		}
		if at > line.start {
			cells = append(cells, w.trim(stretch{start, at}))
		}
		at++
		start = at
	}
	if start < line.stop {
		cells = append(cells, w.trim(stretch{start, line.stop}))
	}
	return cells
}
