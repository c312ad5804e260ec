package cli

import (
	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

// matchColumn is left out of a table by itself when no row has a match.
var matchColumn = screen.Column{Title: "MATCH", CutTo: 36}

// matchCell is the passage that a search found, with so little before it that a narrow terminal shows the words.
func matchCell(match *domain.Match) screen.Text {
	if match == nil {
		return nil
	}
	const lead = 16
	return screen.Join(
		screen.Dim.F("%s: ", match.Where),
		screen.Plain.Of(match.Lead(lead)),
		screen.Yellow.Of(match.Text),
		screen.Plain.Of(match.After),
	)
}

// spareInSearch lets a column make room for the passage, on a narrow terminal.
func spareInSearch(q string) int { return min(len(q), 1) }

// keptIfSorted keeps the column that a list is sorted by, however narrow the terminal.
func keptIfSorted(column screen.Column, isSorted bool) screen.Column {
	if isSorted {
		column.Spare = 0
	}
	return column
}

// printNextPage says how to get the rest of a list.
func printNextPage(r *run, things string, older string) {
	r.note(screen.Dim.F("There are more %s. For the next page, add --before %s", things, older))
}
