package traces

import (
	"slices"

	"divergent/internal/domain"
	"divergent/internal/traces/search"
)

// Wording is what someone typed, ready to look for in notes and comments.
type Wording struct {
	search.Query
}

// termRange is the terms from low to high, both included.
type termRange struct{ low, high int64 }

// need is some ranges of terms, of which a text that matches has at least one.
type need []termRange

// ReadWording reads a search that was given in a field.
func ReadWording(field, typed string) (Wording, error) {
	query, err := search.Parse(typed)
	if err != nil {
		return Wording{}, domain.Invalid(field, "%v", err)
	}
	return Wording{query}, nil
}

func (w Wording) needs() (needs []need) {
	inIndex, _ := w.Needs(false)
	for _, ranges := range slices.DeleteFunc(inIndex, search.Need.IsOfPair) {
		var needed need
		for _, terms := range ranges {
			needed = append(needed, termRange{int64(terms.Low), int64(terms.High &^ search.OwnBit)})
		}
		needs = append(needs, needed)
	}
	return needs
}

// IsIn reports whether a text has all the words.
func (w Wording) IsIn(text string) bool {
	_, found := w.Find(text)
	return found
}
