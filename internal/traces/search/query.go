package search

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"divergent/internal/traces/search/postings"
)

// Query is what someone typed to search: words and phrases, all of which must be found.
type Query struct {
	clauses []clause
}

// clause is one word, or a phrase of several.
type clause struct {
	words    []typedWord
	isPrefix bool     // the last word ended with *
	forms    []string // of a single word that isn't quoted or a prefix: each spelling that counts as it
}

type typedWord struct {
	text    string
	classes class
}

// ErrShortPrefix refuses a prefix that nearly everything would match.
var ErrShortPrefix = errors.New("needs at least three letters or digits just before *, with no punctuation among them")

// quotes are those that keyboards and phones type for ".
var quotes = strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "«", `"`, "»", `"`, "「", `"`, "」", `"`)

// Parse reads a query. One without words, such as punctuation alone, is empty and finds nothing.
func Parse(typed string) (query Query, err error) {
	isQuoted := false
	for stretch := range strings.SplitSeq(quotes.Replace(normal(typed)), `"`) {
		if isQuoted {
			err = errors.Join(err, query.add(stretch, true))
		} else {
			for field := range strings.FieldsSeq(stretch) {
				err = errors.Join(err, query.add(field, false))
			}
		}
		isQuoted = !isQuoted
	}
	if err != nil {
		return Query{}, ErrShortPrefix
	}
	return query, nil
}

func (q *Query) add(text string, isQuoted bool) error {
	var added clause
	var words scanner
	end := 0
	for words.reset(text); words.next(); end = words.end {
		added.words = append(added.words, typedWord{string(words.word), words.classes})
	}
	if len(added.words) == 0 {
		return nil
	}
	last := added.words[len(added.words)-1]
	isEmphasis := strings.HasPrefix(text, "*") // as in a pasted **word**
	added.isPrefix = strings.TrimSpace(text[end:]) == "*" && text[end] == '*' && !isEmphasis
	if added.isPrefix && len(last.text) < minPrefixBytes {
		return ErrShortPrefix
	}
	if len(added.words) == 1 && !added.isPrefix {
		added.forms = []string{last.text}
		if !isQuoted {
			added.forms = formsOf(last.text)
		}
	}
	q.clauses = append(q.clauses, added)
	return nil
}

// IsEmpty reports whether the query has no words.
func (q Query) IsEmpty() bool { return len(q.clauses) == 0 }

// Need is some ranges of terms, of which a text that matches has at least one.
type Need []postings.Range

// IsOfPair reports whether the need is for two words together, which only a trace's index has terms for.
func (n Need) IsOfPair() bool { return n[0].IsShort() }

// maxNeeds bounds the look-ups for a long query. Reading the text settles the rest.
const maxNeeds = 24

// Needs says what an index must have for a trace to match: in all of it, or in its own input and output.
// If isSure, every trace that has them does match. Otherwise its text has to be read.
func (q Query) Needs(onlyOwn bool) (needs []Need, isSure bool) {
	isSure = !onlyOwn // which spans are a trace's own can change as others arrive
	for _, clause := range q.clauses {
		needs = append(needs, clause.needs()...)
		isSure = isSure && clause.isSure()
	}
	for _, need := range needs {
		for i := range need {
			need[i].OnlyOdd = onlyOwn && !need.IsOfPair()
		}
	}
	return needs[:min(len(needs), maxNeeds)], isSure && len(needs) <= maxNeeds
}

func (c clause) needs() (needs []Need) {
	if c.forms != nil {
		var anyForm Need
		for _, form := range c.forms {
			anyForm = append(anyForm, rangeOfWord(form))
		}
		return []Need{anyForm}
	}
	var previous neighbour
	for i, word := range c.words {
		if c.isPrefix && i == len(c.words)-1 {
			return append(needs, Need{rangeOfPrefix(word.text)})
		}
		current := neighbourOf([]byte(word.text), word.classes)
		if previous.makesWordWith(current) {
			pair := wordPair(previous, current)
			needs = append(needs, Need{{Low: pair, High: pair | OwnBit}})
		} else if previous.term != 0 {
			one, another := sharedPair(previous, current)
			for _, number := range slices.Compact([]uint16{one, another}) {
				pair := postings.ShortTerm(number)
				needs = append(needs, Need{{Low: pair, High: pair}})
			}
		}
		needs = append(needs, Need{rangeOfWord(word.text)})
		previous = current
	}
	return needs
}

// isSure is false of a long id too: so many start alike that two could share a term.
func (c clause) isSure() bool {
	isUnspaced := func(word typedWord) bool { return word.classes == unspaced }
	switch first := c.words[0]; {
	case c.isPrefix:
		return false
	case len(c.words) == 1:
		return len(first.text) <= maxPrefixBytes || first.classes&digit == 0
	default:
		return len(c.words) == 2 && isUnspaced(first) && isUnspaced(c.words[1])
	}
}

// formsOf gives a word with its English plurals, or with the particles that Arabic and Hebrew join to a word's front.
func formsOf(word string) []string {
	forms := []string{word}
	first := []rune(word)[0]
	switch {
	case unicode.Is(unicode.Arabic, first):
		if stem, isDefinite := strings.CutPrefix(word, "ال"); isDefinite {
			forms = append(withParticles(forms, "ب", "ك"), "لل"+stem)
		} else {
			forms = withParticles(forms, "ب", "ك", "ل", "ال", "بال", "كال", "لل")
		}
		forms = withParticles(forms, "و", "ف")
	case unicode.Is(unicode.Hebrew, first):
		forms = withParticles(forms, "ה", "ב", "ל", "מ", "כ", "מה")
		forms = withParticles(forms, "ש", "כש")
		forms = withParticles(forms, "ו")
	case len(word) >= minPrefixBytes && unicode.IsLetter(first):
		forms = append(forms, pluralOf(word))
	}
	return forms
}

// withParticles adds to some forms each of them with each particle in front.
func withParticles(forms []string, particles ...string) []string {
	all := slices.Clone(forms)
	for _, form := range forms {
		for _, particle := range particles {
			all = append(all, particle+form)
		}
	}
	return all
}

func pluralOf(word string) string {
	endsWith := func(endings ...string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(word, ending) })
	}
	switch {
	case endsWith("s", "x", "z", "ch", "sh"):
		return word + "es"
	case endsWith("y") && !endsWith("ay", "ey", "oy", "uy"):
		return strings.TrimSuffix(word, "y") + "ies"
	default:
		return word + "s"
	}
}
