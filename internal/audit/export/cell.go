package export

import (
	"regexp"
	"strings"
	"unicode/utf16"
)

// Excel holds 32,767 UTF-16 units in a cell, and spills the rest into the rows below.
const (
	maxCellUnits = 32_700
	cutMark      = "… [cut: the JSON Lines export has it all]"
)

// A spreadsheet that expects semicolons, as most do in Europe, doesn't see the quotes around our cells.
// To it, a new cell starts after any of these.
const otherSeparators = ";\t\r\n"

var (
	formulaStart = regexp.MustCompile(`^[\s\p{Z}"]*[=+\-@＝＋－＠]`)
	listItem     = regexp.MustCompile(`^ *[-+]+( |$)`)
	callOrLink   = regexp.MustCompile(`\w\(|\|`)
)

// textCell keeps text from being run as a formula, by the leading quote that spreadsheets use for that.
func textCell(text string) string {
	text = cutToCell(strings.ReplaceAll(text, "\x00", "\ufffd"))
	var cell strings.Builder
	if formulaStart.MatchString(text) || strings.IndexAny(text, "\t\r\n") == 0 {
		cell.WriteByte('\'')
	}
	for isFirst := true; text != ""; isFirst = false {
		part := text
		if end := strings.IndexAny(text, otherSeparators); end >= 0 {
			part = text[:end+1]
		}
		if !isFirst && couldRun(strings.TrimRight(part, otherSeparators)) {
			cell.WriteByte('\'')
		}
		cell.WriteString(part)
		text = text[len(part):]
	}
	return cutToCell(cell.String()) // the quotes may have made it too long again
}

// couldRun spares the items of a Markdown list, which most answers have, unless they could call something.
func couldRun(part string) bool {
	isHarmless := listItem.MatchString(part) && !callOrLink.MatchString(part)
	return formulaStart.MatchString(part) && !isHarmless
}

func cutToCell(text string) string {
	if len(text) <= maxCellUnits {
		return text
	}
	units := 0
	for offset, r := range text {
		units += utf16.RuneLen(r)
		if units > maxCellUnits {
			return text[:offset] + cutMark
		}
	}
	return text
}
