package screen

import (
	"cmp"
	"slices"
	"strings"
)

// Column is one column of a table, and how it gives way on a narrow terminal.
type Column struct {
	Title string
	Right bool // aligned to the right, as numbers are
	CutTo int  // if set, cells may be cut as short as this
	Spare int  // if set, the column may be left out; the highest goes first
}

// Table lines up rows. Off a terminal, no column is left out and only very long cells are cut.
type Table struct {
	Indent  int
	screen  *Screen
	columns []Column
	rows    [][]Text
	widths  []int // 0 for a column that is left out; nil until the first rows are written
}

const (
	gap = 2
	// widestCell keeps one long cell from padding every other row.
	widestCell = 120
)

// Table starts a table.
func (s *Screen) Table(columns ...Column) *Table { return &Table{screen: s, columns: columns} }

// Row adds a row, with a cell for each column.
func (t *Table) Row(cells ...Text) { t.rows = append(t.rows, cells) }

// Print writes a whole table, without the columns that no row fills.
func (t *Table) Print() { t.write(false) }

// Stream writes the rows added so far, of a table that may go on. The first of them set its layout.
func (t *Table) Stream() { t.write(true) }

func (t *Table) write(mayGoOn bool) {
	if t.widths == nil && len(t.rows) > 0 {
		t.measure(mayGoOn)
		t.fit()
		titles := make([]Text, len(t.columns))
		for i, column := range t.columns {
			titles[i] = Dim.Of(column.Title)
		}
		if len(Join(titles...)) > 0 {
			t.writeRow(titles)
		}
	}
	for _, row := range t.rows {
		t.writeRow(row)
	}
	t.rows = t.rows[:0]
}

func (t *Table) measure(mayGoOn bool) {
	t.widths = make([]int, len(t.columns))
	for i, column := range t.columns {
		width := 0
		for _, row := range t.rows {
			width = max(width, row[i].width())
		}
		if mayGoOn {
			width = max(width, column.CutTo, 1)
		}
		if width > 0 {
			t.widths[i] = min(max(width, Plain.Of(column.Title).width()), widestCell)
		}
	}
}

// fit leaves out spare columns until the rest can be cut to the terminal's width, then cuts the widest.
func (t *Table) fit() {
	if t.screen.Width == 0 {
		return
	}
	least := func(i int) int { return min(t.widths[i], cmp.Or(t.columns[i].CutTo, t.widths[i])) }
	for t.total(least) > t.screen.Width {
		spare := t.highest(func(i int) int { return t.columns[i].Spare })
		if spare < 0 {
			break
		}
		t.widths[spare] = 0
	}
	for t.total(func(i int) int { return t.widths[i] }) > t.screen.Width {
		widest := t.highest(func(i int) int { return t.widths[i] - least(i) })
		if widest < 0 {
			break
		}
		t.widths[widest]--
	}
}

func (t *Table) total(widthOf func(column int) int) int {
	total := t.Indent - gap
	for i, width := range t.widths {
		if width > 0 {
			total += widthOf(i) + gap
		}
	}
	return total
}

// highest finds the shown column with the highest rank above 0, or -1.
func (t *Table) highest(rank func(column int) int) int {
	best := -1
	for i, width := range t.widths {
		if width > 0 && rank(i) > 0 && (best < 0 || rank(i) > rank(best)) {
			best = i
		}
	}
	return best
}

func (t *Table) writeRow(cells []Text) {
	padding, used := t.Indent, t.Indent
	for i, cell := range cells {
		width := t.widths[i]
		if width == 0 {
			continue
		}
		if t.columns[i].CutTo > 0 {
			isLast := !slices.ContainsFunc(t.widths[i+1:], func(width int) bool { return width > 0 })
			cell = cell.cut(t.room(width, used, isLast))
		}
		slack := max(width-cell.width(), 0)
		if t.columns[i].Right {
			padding, slack = padding+slack, 0
		}
		if len(cell) > 0 { // so that no line ends in spaces
			t.screen.Print(Plain.Of(strings.Repeat(" ", padding)), cell)
			padding = 0
		}
		padding, used = padding+slack+gap, used+width+gap
	}
	t.screen.Line()
}

// room is how wide a cell may be, in a column of this width that starts after used cells.
func (t *Table) room(width, used int, isLast bool) int {
	switch {
	case t.screen.Width == 0:
		return widestCell
	case isLast:
		return max(width, t.screen.Width-used)
	default:
		return width
	}
}
