package records

import (
	"bufio"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"divergent/internal/importer/format"
)

// table is CSV or TSV, with its header found.
type table struct {
	rows   rowReader
	header []string
}

func openTable(in *bufio.Reader, head []byte, mapping Mapping) (source, error) {
	// Excel takes a first line like sep=; as the separator, and doesn't count it as a row.
	separators := []string{",", ";", "\t", "|"}
	t := &table{rows: rowReader{lines: lineReader{in: in}}}
	if hint, isHint := bytes.CutPrefix(head, []byte("sep=")); isHint && len(hint) > 0 {
		separators = []string{string(hint[:1])}
		head = bytes.TrimLeft(hint[1:], "\r\n")
		_, _ = t.rows.lines.next()
	}
	best := findHeader(head, separators, wantedNames(mapping))
	t.rows.separator = best.separator
	if mapping.HasNoHeader {
		t.header = make([]string, best.width)
	}
	for t.rows.number < best.row && !mapping.HasNoHeader {
		var err error
		t.header, err = t.rows.next()
		if err != nil && !isRowFault(err) {
			return nil, err
		}
	}
	if len(t.header) == 1 {
		t.rows.separator = ""
	}
	lacksSpace := func(name string) bool { return !strings.HasPrefix(name, " ") }
	t.rows.isSpaced = len(t.header) > 1 && !slices.ContainsFunc(t.header[1:], lacksSpace)
	if slices.ContainsFunc(t.header, isNotUTF8) {
		return nil, errNotUTF8
	}
	return t, nil
}

func (t *table) next() (record, error) {
	for {
		cells, err := t.rows.next()
		if err != nil && !isRowFault(err) {
			return record{}, err
		}
		for len(cells) > 0 && isBlank(cells[len(cells)-1]) {
			cells = cells[:len(cells)-1]
		}
		row := record{place: format.Row(t.rows.number)}
		switch {
		case err != nil:
			row.fault = err
		case len(cells) == 0 || t.repeatsHeader(cells):
			continue
		case len(cells) > len(t.header):
			row.fault = fmt.Errorf("it has %d cells, and the table has %d columns; put quotes around text that has %q in it",
				len(cells), len(t.header), t.rows.separator)
		case slices.ContainsFunc(cells, isNotUTF8):
			row.fault = errNotUTF8
		default:
			row.cells = cells
		}
		return row, nil
	}
}

// repeatsHeader knows the header of a second file that was joined to the first.
func (t *table) repeatsHeader(cells []string) bool {
	if len(cells) < 2 || len(cells) > len(t.header) {
		return false
	}
	return strings.TrimPrefix(cells[0], "\ufeff") == t.header[0] && slices.Equal(cells[1:], t.header[1:len(cells)])
}

func (t *table) fields(sample []record) fieldSet {
	set := fieldSet{isCommaDecimal: t.rows.separator == ";"}
	uses := map[string]int{}
	for i, name := range t.header {
		column := field{name: strings.Join(strings.Fields(name), " "), column: i}
		if column.name == "" {
			column.name = fmt.Sprintf("column %d", i+1)
			if len(column.values(sample)) == 0 {
				continue
			}
		}
		uses[column.name]++
		if uses[column.name] > 1 {
			column.name = fmt.Sprintf("%s (%d)", column.name, uses[column.name])
		}
		set.all = append(set.all, column)
	}
	return set
}

func isBlank(text string) bool   { return strings.TrimSpace(text) == "" }
func isNotUTF8(text string) bool { return !utf8.ValidString(text) }
