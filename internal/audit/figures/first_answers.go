package figures

import (
	"slices"

	"divergent/internal/domain"
)

// LacksFirstAnswers reports whether a queue's first answers would hide all that its items' scores tell: it has none,
// or only the scores have an item that two people share. The queue may not ask this name, or have come after the scores.
func (d *Data) LacksFirstAnswers() bool {
	if !d.FirstAnswers {
		return false
	}
	var answers, standing []entry
	for _, sheet := range d.sheets {
		standing = append(standing, sheet.standing.list()...)
		for _, rating := range sheet.ratings.list() {
			if d.authors.list[rating.author].Kind == domain.Person {
				answers = append(answers, rating)
			}
		}
	}
	return len(answers) == 0 || (!d.sharesTarget(answers) && d.sharesTarget(standing))
}

func (d *Data) sharesTarget(entries []entry) bool {
	slices.SortFunc(entries, d.compareTargets)
	for i := 1; i < len(entries); i++ {
		if d.compareTargets(entries[i-1], entries[i]) == 0 {
			return true
		}
	}
	return false
}
