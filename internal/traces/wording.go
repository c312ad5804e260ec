package traces

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"divergent/internal/domain"
	"divergent/internal/traces/search"
)

// Wording is what someone typed, ready to look for in notes and comments.
type Wording struct {
	project int64
	typed   string
}

// termRange is the terms from low to high, both included.
type termRange struct{ low, high int64 }

// need is some ranges of terms, of which a text that matches has at least one.
type need []termRange

// ReadWording reads a search that was given in a field.
func ReadWording(project int64, _, typed string) (Wording, error) {
	return Wording{project, typed}, nil
}

func (w Wording) needs() (needs []need) {
	terms := search.For(w.project)
	terms.AddQuery(w.typed)
	for _, term := range terms.List() {
		needs = append(needs, need{{term, term}})
	}
	return needs
}

// Find gives the passage of a text that has all the words.
func (w Wording) Find(text string) (passage domain.Match, found bool) {
	terms := termsOf(w.project, text)
	for _, needed := range w.needs() {
		if !slices.Contains(terms, needed[0].low) {
			return passage, false
		}
	}
	text = strings.Join(strings.Fields(text), " ")
	first, _, _ := strings.Cut(strings.TrimFunc(w.typed, unicode.IsPunct), " ")
	at := regexp.MustCompile(`(?i)` + regexp.QuoteMeta(domain.Label(first))).FindStringIndex(text)
	if at == nil {
		at = []int{0, 0}
	}
	before := []rune(text[:at[0]])
	return domain.Match{
		Before: string(before[max(len(before)-domain.MatchContext, 0):]),
		Text:   text[at[0]:at[1]],
		After:  domain.Clip(text[at[1]:], domain.MatchContext),
	}, true
}

// IsIn reports whether a text has all the words.
func (w Wording) IsIn(text string) bool {
	_, found := w.Find(text)
	return found
}

// termsOf lists the distinct terms of a text. None is negative.
func termsOf(project int64, text string) []int64 {
	terms := search.For(project)
	terms.AddText(text)
	return terms.List()
}
