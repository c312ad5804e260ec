package records

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"divergent/internal/importer/format"
)

// mostHeldBytes bounds the rows of a chat log that are in memory for one purpose.
const mostHeldBytes = 8 << 20

// heldBytes is about what a record takes in memory.
func heldBytes(r record) int { return r.size() + 16*len(r.cells) + 200 }

// logRow is a record of a chat log. Its fields are exported so that gob can write them.
type logRow struct {
	Position logPosition
	Speaker  speaker
	Place    format.Place
	Cells    []string
	JSON     string
}

func (r logRow) record() record { return record{place: r.Place, cells: r.Cells, json: r.JSON} }

func compareRows(a, b logRow) int {
	return cmp.Or(
		cmp.Compare(a.Position.Conversation, b.Position.Conversation),
		cmp.Compare(a.Position.Time, b.Position.Time),
		cmp.Compare(a.Position.Row, b.Position.Row),
	)
}

// logSorter sorts any number of rows. What doesn't fit in memory goes to disk in sorted runs. Its first failure sticks.
type logSorter struct {
	held  []logRow
	size  int
	spill spillFile
	err   error
}

func (s *logSorter) isFull() bool { return s.size >= mostHeldBytes }

func (s *logSorter) add(row logRow) {
	if s.isFull() {
		slices.SortFunc(s.held, compareRows)
		s.fail(s.spill.write(s.held))
		s.held = s.held[:0]
		s.size = 0
	}
	s.held = append(s.held, row)
	s.size += heldBytes(row.record())
}

func (s *logSorter) fail(err error) {
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("a chat log this long is sorted in a temporary file, which failed: %w", err)
	}
}

// run gives sorted rows, one for each call, and then false.
type run func() (logRow, bool)

func (s *logSorter) runs() []run {
	slices.SortFunc(s.held, compareRows)
	rest := s.held
	inMemory := func() (row logRow, exists bool) {
		if len(rest) == 0 {
			return row, false
		}
		row = rest[0]
		rest = rest[1:]
		return row, true
	}
	return append(s.spill.runs(s.fail), inMemory)
}

// sorted merges the runs.
func (s *logSorter) sorted() iter.Seq[logRow] {
	type head struct {
		row  logRow
		rest run
	}
	return func(yield func(logRow) bool) {
		var heads []head // in order
		advance := func(rest run) {
			if row, exists := rest(); exists {
				at, _ := slices.BinarySearchFunc(heads, row, func(h head, row logRow) int { return compareRows(h.row, row) })
				heads = slices.Insert(heads, at, head{row, rest})
			}
		}
		for _, each := range s.runs() {
			advance(each)
		}
		for len(heads) > 0 && s.err == nil {
			first := heads[0]
			heads = slices.Delete(heads, 0, 1)
			if !yield(first.row) {
				return
			}
			advance(first.rest)
		}
	}
}

// ties gives the sorted rows in groups that share a conversation and a time. A group too large to hold comes in parts.
func (s *logSorter) ties() iter.Seq[[]logRow] {
	return func(yield func([]logRow) bool) {
		var tied []logRow
		size := 0
		for row := range s.sorted() {
			if len(tied) > 0 && (!row.Position.isTiedWith(tied[0].Position) || size > mostHeldBytes) {
				if !yield(tied) {
					return
				}
				tied = nil
				size = 0
			}
			tied = append(tied, row)
			size += heldBytes(row.record())
		}
		if len(tied) > 0 && s.err == nil {
			yield(tied)
		}
	}
}
