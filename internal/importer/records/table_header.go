package records

import (
	"bufio"
	"bytes"
	"slices"
)

// mostTitleRows is how far down a header is looked for.
const mostTitleRows = 30

// headerGuess is a row that could be the header, were its cells split by one separator.
type headerGuess struct {
	separator    string
	row, width   int
	known, named int // cells that are a name we look for, and cells that aren't empty
}

// findHeader takes the row with the most names that we look for. With none, it takes the first that is
// about as wide as the table, since a title above the header fills only a cell or two.
func findHeader(head []byte, separators []string, wanted map[string]bool) headerGuess {
	best := headerGuess{separator: separators[0]}
	for _, separator := range separators {
		rows := rowReader{lines: lineReader{in: bufio.NewReader(bytes.NewReader(head))}, separator: separator}
		var guesses []headerGuess
		for rows.number < mostTitleRows {
			cells, err := rows.next()
			if err != nil && !isRowFault(err) {
				break
			}
			if found := weigh(cells, wanted); found.named > 0 {
				found.separator = separator
				found.row = rows.number
				guesses = append(guesses, found)
			}
		}
		found := likeliest(guesses)
		if found.known > best.known || found.known == best.known && found.named > best.named {
			best = found
		}
	}
	return best
}

func weigh(cells []string, wanted map[string]bool) (found headerGuess) {
	found.width = len(cells)
	for _, cell := range cells {
		if !isBlank(cell) {
			found.named++
		}
		if wanted[fold(cell)] {
			found.known++
		}
	}
	return found
}

func likeliest(guesses []headerGuess) headerGuess {
	if len(guesses) == 0 {
		return headerGuess{}
	}
	byWidth := slices.SortedFunc(slices.Values(guesses), func(a, b headerGuess) int { return a.named - b.named })
	usual := byWidth[len(byWidth)/2].named
	firstWide := slices.IndexFunc(guesses, func(each headerGuess) bool { return 2*each.named > usual })
	firstFull := slices.IndexFunc(guesses, func(each headerGuess) bool { return each.named >= usual })
	best := guesses[firstWide]
	for i, guess := range guesses {
		// A record may have a cell that only says "question". Taking it for the header would lose the rows above.
		mayBeRecord := i > firstFull && guess.known == 1 && guess.named > 1
		if guess.known > best.known && !mayBeRecord {
			best = guess
		}
	}
	return best
}
