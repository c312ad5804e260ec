package stats

import "slices"

// Answers is the labels that two raters gave one item. Labels are numbered from 0.
type Answers struct{ A, B int32 }

// Margin counts the items that the first rater, the second, and both gave one label.
type Margin struct{ A, B, Both int32 }

// Tally compares two raters. It keeps only margins, so labels may be many, and it
// can be used again at a cost that doesn't depend on how many.
type Tally struct {
	items, same int
	margins     []Margin
	used        []int32
}

// NewTally makes a tally for labels below the given number.
func NewTally(labels int) *Tally {
	return &Tally{margins: make([]Margin, labels)}
}

// Count replaces what the tally holds.
func (t *Tally) Count(answers []Answers) {
	for _, label := range t.used {
		t.margins[label] = Margin{}
	}
	t.items = len(answers)
	t.same = 0
	t.used = t.used[:0]
	for _, pair := range answers {
		t.margin(pair.A).A++
		t.margin(pair.B).B++
		if pair.A == pair.B {
			t.margins[pair.A].Both++
			t.same++
		}
	}
}

func (t *Tally) margin(label int32) *Margin {
	margin := &t.margins[label]
	if margin.A|margin.B == 0 {
		t.used = append(t.used, label)
	}
	return margin
}

// Distinct is how many labels either rater used.
func (t *Tally) Distinct() int { return len(t.used) }

// Labels lists the labels that either rater used, in order. The next Count overwrites the list.
func (t *Tally) Labels() []int32 {
	slices.Sort(t.used)
	return t.used
}

// Margin gives one label's counts.
func (t *Tally) Margin(label int32) Margin { return t.margins[label] }

// Agreement is the share of items that got the same label from both.
func (t *Tally) Agreement() *float64 { return Share(t.same, t.items) }

// Kappa is Cohen's, unweighted. It is undefined when both raters used only one and the same label.
func (t *Tally) Kappa() *float64 {
	byChance := 0
	for _, label := range t.used {
		byChance += int(t.margins[label].A) * int(t.margins[label].B)
	}
	return Share(t.items*t.same-byChance, t.items*t.items-byChance)
}

// Matrix counts the answers last given to Count: a row for each of Labels as the
// first rater's, and a column for each as the second's.
func (t *Tally) Matrix(answers []Answers) [][]int {
	size := len(t.used)
	rows := make([][]int, size)
	counts := make([]int, size*size)
	for place := range rows {
		rows[place] = counts[place*size : (place+1)*size : (place+1)*size]
	}
	labels := t.Labels()
	for _, pair := range answers {
		rows[slices.Index(labels, pair.A)][slices.Index(labels, pair.B)]++
	}
	return rows
}
