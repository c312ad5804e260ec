package records

import (
	"errors"
	"io"
	"strings"
)

var errOpenQuote = errors.New(`a cell starts with a quote that is never closed; inside quotes, write " as ""`)

// rowReader splits lines into cells. encoding/csv would skip empty rows, which a spreadsheet counts, and would let
// one stray quote take the rows after it.
type rowReader struct {
	lines     lineReader
	separator string // none in a table of one column
	isSpaced  bool   // whether a space after each separator belongs to it
	number    int    // of the last row read
}

// next fails with errOpenQuote or errTooLarge for one row, or else with why there are no more.
func (r *rowReader) next() (cells []string, _ error) {
	rest, err := r.lines.next()
	r.number++
	if err != nil {
		return nil, err
	}
	for more := true; more; {
		var cell string
		cell, rest, more, err = r.cell(rest)
		if err != nil {
			return nil, err
		}
		cells = append(cells, cell)
		if r.isSpaced {
			rest = strings.TrimPrefix(rest, " ")
		}
	}
	return cells, nil
}

// cell reads the cell that text starts with, and gives the rest of the line that it ends in.
func (r *rowReader) cell(text string) (cell, rest string, more bool, err error) {
	if inside, isQuoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`); isQuoted {
		cell, rest, err = r.quoted(inside)
		if err == nil {
			_, rest, more = r.cut(rest)
			return cell, rest, more, nil
		}
		// Text that only begins with a quotation, as a script that joins with tabs writes it, has its quotes in pairs.
		literal, _, _ := r.cut(text)
		if !errors.Is(err, errOpenQuote) || strings.Count(literal, `"`)%2 != 0 {
			return "", "", false, err
		}
	}
	cell, rest, more = r.cut(text)
	return cell, rest, more, nil
}

func (r *rowReader) cut(text string) (cell, rest string, more bool) {
	if r.separator == "" {
		return text, "", false
	}
	return strings.Cut(text, r.separator)
}

// quoted reads what follows an opening quote. If that doesn't end as a cell should, the later lines are given back.
func (r *rowReader) quoted(text string) (cell, rest string, _ error) {
	var whole strings.Builder
	var borrowed []string
	for {
		before, after, hasQuote := strings.Cut(text, `"`)
		whole.WriteString(before)
		switch {
		case hasQuote && strings.HasPrefix(after, `"`):
			whole.WriteByte('"')
			text = after[1:]
			continue
		case hasQuote && r.endsCell(after):
			return whole.String(), after, nil
		case hasQuote, whole.Len() > maxRecordBytes:
			r.lines.giveBack(borrowed)
			return "", "", errOpenQuote
		}
		line, err := r.lines.next()
		if errors.Is(err, io.EOF) {
			r.lines.giveBack(borrowed)
			return "", "", errOpenQuote
		}
		if err != nil {
			return "", "", err
		}
		borrowed = append(borrowed, line)
		whole.WriteByte('\n')
		text = line
	}
}

func (r *rowReader) endsCell(afterQuote string) bool {
	rest := strings.TrimLeft(afterQuote, " ")
	return rest == "" || r.separator != "" && strings.HasPrefix(rest, r.separator)
}

// isRowFault reports whether the rows after this failure can still be read.
func isRowFault(err error) bool { return errors.Is(err, errOpenQuote) || errors.Is(err, errTooLarge) }
