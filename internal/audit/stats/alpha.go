// Package stats is the mathematics of agreement between raters. It knows only
// numbers, and gives nil for a figure that is undefined.
package stats

import (
	"context"
	"math"
	"slices"
)

// Metric says how far apart two values are.
type Metric int

// The metrics of Krippendorff's alpha.
const (
	Nominal  Metric = iota // any two values are equally far apart
	Ordinal                // by how many ratings lie between them
	Interval               // by their difference
)

// Reliability is Krippendorff's alpha, with its 95% bootstrap interval.
type Reliability struct {
	Items, Ratings   int // of the items with two or more ratings
	Alpha, Low, High *float64
}

// Alpha measures the agreement among the ratings that each item was given. A rating
// is an index into values, which are finite and rise. It takes over items.
// The order of the items, and of an item's ratings, makes no difference to any digit.
func Alpha(ctx context.Context, items [][]int32, values []float64, metric Metric) (Reliability, error) {
	items = pairable(items)
	table := tabulate(items, values, metric)
	result := Reliability{Items: table.items, Ratings: table.ratings}
	alpha, defined := table.alpha(slices.Repeat([]uint8{1}, table.items))
	if defined {
		result.Alpha = &alpha
		if len(table.patterns) > mostPatterns {
			result.Low, result.High = intervalFromPart(ctx, items, values, metric, alpha)
		} else {
			result.Low, result.High = table.interval(ctx, alpha)
		}
	}
	return result, ctx.Err()
}

// ratingTable holds what alpha needs of each item, so that a resample costs one
// pass over the items and never one over pairs of values.
type ratingTable struct {
	metric         Metric
	items, ratings int
	patterns       []pattern
	cells          []cell

	// By distinct value, in rising order.
	totals    []int32
	positions []float64
}

// pattern is a run of items that have the same ratings. On a short scale, a million items have a few dozen.
type pattern struct {
	items        int32
	ratings      int32 // of each item
	from, to     int32 // its cells
	disagreement float64
}

// cell counts the ratings of one item that have one value.
type cell struct{ value, count int32 }

// pairable keeps the items that have two or more ratings, and orders them by content alone.
func pairable(items [][]int32) [][]int32 {
	items = slices.DeleteFunc(items, func(ratings []int32) bool { return len(ratings) < 2 })
	for _, ratings := range items {
		slices.Sort(ratings)
	}
	slices.SortFunc(items, slices.Compare)
	return items
}

func tabulate(items [][]int32, values []float64, metric Metric) *ratingTable {
	used, placeOf := valuesInUse(items, values)
	table := &ratingTable{metric: metric, items: len(items), totals: make([]int32, len(used)), positions: centred(used)}
	startsPattern := func(i int) bool { return i == 0 || !slices.Equal(items[i], items[i-1]) }
	var patterns, mostCells int
	for i, ratings := range items {
		table.ratings += len(ratings)
		if startsPattern(i) {
			patterns++
			mostCells += len(ratings)
		}
	}
	table.patterns = make([]pattern, 0, patterns)
	table.cells = make([]cell, 0, mostCells)
	for i, ratings := range items {
		if startsPattern(i) {
			table.addPattern(ratings, placeOf)
		}
		table.patterns[len(table.patterns)-1].items++
	}
	return table
}

// valuesInUse lists the values that some item has, and gives each value's place in that list.
func valuesInUse(items [][]int32, values []float64) (used []float64, placeOf []int32) {
	isUsed := make([]bool, len(values))
	count := 0
	for _, ratings := range items {
		for _, rating := range ratings {
			if !isUsed[rating] {
				isUsed[rating] = true
				count++
			}
		}
	}
	used = make([]float64, 0, count)
	placeOf = make([]int32, len(values))
	for i, value := range values {
		if isUsed[i] {
			placeOf[i] = int32(len(used))
			used = append(used, value)
		}
	}
	return used, placeOf
}

func (t *ratingTable) addPattern(ratings, placeOf []int32) {
	added := pattern{ratings: int32(len(ratings)), from: int32(len(t.cells))}
	for i, rating := range ratings {
		if i == 0 || rating != ratings[i-1] {
			t.cells = append(t.cells, cell{value: placeOf[rating]})
		}
		t.cells[len(t.cells)-1].count++
	}
	added.to = int32(len(t.cells))
	added.disagreement = t.disagreementWithin(&added)
	t.patterns = append(t.patterns, added)
}

// centred scales and shifts sorted values, in place, to lie near 0. Alpha stays the
// same, while squares can't overflow and a large offset can't drown small differences.
func centred(sorted []float64) []float64 {
	if len(sorted) == 0 {
		return nil
	}
	exponent := magnitude(sorted[0], sorted[len(sorted)-1])
	middle := math.Ldexp(sorted[len(sorted)/2], -exponent)
	for i, value := range sorted {
		sorted[i] = math.Ldexp(value, -exponent) - middle
	}
	return sorted
}

// alpha is the figure for a sample that holds item i copies[i] times.
func (t *ratingTable) alpha(copies []uint8) (alpha float64, defined bool) {
	ratings := float64(t.countValues(copies))
	if t.metric == Ordinal {
		t.measureByRank()
	}
	var observed float64
	for i := range t.patterns {
		p := &t.patterns[i]
		for _, times := range copies[:p.items] {
			observed += float64(times) * p.disagreement
		}
		copies = copies[p.items:]
	}
	expected := t.disagreementOverall(ratings)
	if expected <= 0 {
		return 0, false
	}
	return 1 - (ratings-1)*observed/expected, true
}

// countValues sets totals for a sample, and returns how many ratings it has.
func (t *ratingTable) countValues(copies []uint8) (ratings int) {
	clear(t.totals)
	for i := range t.patterns {
		p := &t.patterns[i]
		var items int32
		for _, times := range copies[:p.items] {
			items += int32(times)
		}
		copies = copies[p.items:]
		for _, c := range t.cells[p.from:p.to] {
			t.totals[c.value] += c.count * items
		}
		ratings += int(items) * int(p.ratings)
	}
	return ratings
}

// measureByRank applies the ordinal distance, which is the interval distance between the sample's mid-ranks.
func (t *ratingTable) measureByRank() {
	below := 0
	for value, total := range t.totals {
		t.positions[value] = float64(below) + float64(total)/2
		below += int(total)
	}
	for i := range t.patterns {
		t.patterns[i].disagreement = t.disagreementWithin(&t.patterns[i])
	}
}

// disagreementWithin sums the distances over an item's ordered pairs of ratings,
// weighted so that each rating counts once however many others the item has.
func (t *ratingTable) disagreementWithin(p *pattern) float64 {
	cells := t.cells[p.from:p.to]
	ratings := float64(p.ratings)
	if t.metric == Nominal {
		differing := ratings * ratings
		for _, c := range cells {
			differing -= float64(c.count) * float64(c.count)
		}
		return differing / (ratings - 1)
	}
	var sum, squares float64
	origin := t.positions[cells[0].value]
	for _, c := range cells[1:] {
		offset := t.positions[c.value] - origin
		sum += float64(c.count) * offset
		squares += float64(c.count) * offset * offset
	}
	return 2 * (ratings*squares - sum*sum) / (ratings - 1)
}

// disagreementOverall sums the distances over all ordered pairs of ratings. It is
// exactly 0 when they all have one value.
func (t *ratingTable) disagreementOverall(ratings float64) float64 {
	if t.metric == Nominal {
		same := 0
		for _, total := range t.totals {
			same += int(total) * int(total)
		}
		return ratings*ratings - float64(same)
	}
	lowest := slices.IndexFunc(t.totals, func(total int32) bool { return total > 0 })
	if lowest < 0 {
		return 0
	}
	var sum, squares float64
	origin := t.positions[lowest]
	for value, total := range t.totals {
		offset := t.positions[value] - origin
		sum += float64(total) * offset
		squares += float64(total) * offset * offset
	}
	return 2 * (ratings*squares - sum*sum)
}
