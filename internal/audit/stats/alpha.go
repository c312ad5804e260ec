// Package stats is the mathematics of agreement between raters. It knows only
// numbers, and gives nil for a figure that is undefined.
package stats

import (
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

// Alpha measures the agreement among the finite values that each item was given.
// The order of the items, and of an item's values, makes no difference to any digit.
func Alpha(items [][]float64, metric Metric) Reliability {
	table := tabulate(items, metric)
	result := Reliability{Items: len(table.items), Ratings: table.ratings}
	alpha, defined := table.alpha(slices.Repeat([]int32{1}, len(table.items)))
	if defined {
		result.Alpha = &alpha
		result.Low, result.High = table.interval(alpha)
	}
	return result
}

// ratingTable holds what alpha needs of each item, so that a resample costs one
// pass over the ratings and never one over pairs of values.
type ratingTable struct {
	metric  Metric
	ratings int
	items   []tableItem
	cells   []cell

	// By distinct value, in rising order.
	totals    []int32
	positions []float64
}

type tableItem struct {
	from, to     int32 // its cells
	ratings      float64
	disagreement float64 // not for Ordinal, where it changes with each resample
}

// cell counts the ratings of one item that have one value.
type cell struct{ item, value, count int32 }

func tabulate(items [][]float64, metric Metric) *ratingTable {
	items, all := pairable(items)
	distinct := slices.Compact(slices.Sorted(slices.Values(all)))
	table := &ratingTable{
		metric: metric, ratings: len(all), items: make([]tableItem, len(items)), cells: make([]cell, 0, len(all)),
		totals: make([]int32, len(distinct)), positions: centred(distinct),
	}
	for i, values := range items {
		item := &table.items[i]
		item.from = int32(len(table.cells))
		item.ratings = float64(len(values))
		for j, value := range values {
			if j == 0 || value != values[j-1] {
				index, _ := slices.BinarySearch(distinct, value)
				table.cells = append(table.cells, cell{item: int32(i), value: int32(index)})
			}
			table.cells[len(table.cells)-1].count++
		}
		item.to = int32(len(table.cells))
		item.disagreement = table.disagreementWithin(item)
	}
	return table
}

// pairable copies the items that have two or more ratings, and orders them by
// content alone. The copies are slices of all.
func pairable(items [][]float64) (sorted [][]float64, all []float64) {
	size := 0
	for _, values := range items {
		size += len(values)
	}
	sorted = make([][]float64, 0, len(items))
	all = make([]float64, 0, size)
	for _, values := range items {
		if len(values) >= 2 {
			all = append(all, values...)
			copied := all[len(all)-len(values):]
			slices.Sort(copied)
			sorted = append(sorted, copied)
		}
	}
	slices.SortFunc(sorted, slices.Compare)
	return sorted, all
}

// centred scales and shifts sorted values to lie near 0. Alpha stays the same,
// while squares can't overflow and a large offset can't drown small differences.
func centred(sorted []float64) []float64 {
	if len(sorted) == 0 {
		return nil
	}
	exponent := magnitude(sorted)
	middle := math.Ldexp(sorted[len(sorted)/2], -exponent)
	positions := make([]float64, len(sorted))
	for i, value := range sorted {
		positions[i] = math.Ldexp(value, -exponent) - middle
	}
	return positions
}

// alpha is the figure for a sample that holds item i copies[i] times.
func (t *ratingTable) alpha(copies []int32) (alpha float64, defined bool) {
	clear(t.totals)
	for _, c := range t.cells {
		t.totals[c.value] += c.count * copies[c.item]
	}
	if t.metric == Ordinal {
		// The ordinal distance is the interval distance between mid-ranks.
		below := 0
		for value, total := range t.totals {
			t.positions[value] = float64(below) + float64(total)/2
			below += int(total)
		}
	}
	var ratings, observed float64
	for i := range t.items {
		item := &t.items[i]
		weight := float64(copies[i])
		ratings += weight * item.ratings
		if t.metric == Ordinal {
			observed += weight * t.disagreementWithin(item)
		} else {
			observed += weight * item.disagreement
		}
	}
	expected := t.disagreementOverall(ratings)
	if expected <= 0 {
		return 0, false
	}
	return 1 - (ratings-1)*observed/expected, true
}

// disagreementWithin sums the distances over an item's ordered pairs of ratings,
// weighted so that each rating counts once however many others the item has.
func (t *ratingTable) disagreementWithin(item *tableItem) float64 {
	cells := t.cells[item.from:item.to]
	if t.metric == Nominal {
		differing := item.ratings * item.ratings
		for _, c := range cells {
			differing -= float64(c.count) * float64(c.count)
		}
		return differing / (item.ratings - 1)
	}
	var sum, squares float64
	origin := t.positions[cells[0].value]
	for _, c := range cells[1:] {
		offset := t.positions[c.value] - origin
		sum += float64(c.count) * offset
		squares += float64(c.count) * offset * offset
	}
	return 2 * (item.ratings*squares - sum*sum) / (item.ratings - 1)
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
