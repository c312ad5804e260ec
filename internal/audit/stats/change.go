package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Change gives one figure less an earlier, independent one, with an interval made from their
// own as Newcombe does for shares.
func Change(before, after Estimate) Estimate {
	change := after.Value - before.Value
	if before.Interval == nil || after.Interval == nil {
		return Estimate{Value: change}
	}
	return Estimate{Value: change, Interval: defined(Bounds{
		Low:  change - math.Hypot(after.Value-after.Interval.Low, before.Interval.High-before.Value),
		High: change + math.Hypot(after.Interval.High-after.Value, before.Value-before.Interval.Low),
	})}
}

// KappaChange is Change, a little wider. Where a judge seldom gives some label, kappa's interval
// is lopsided, and two equal periods would be called different up to 7% of the time.
func KappaChange(before, after Estimate) Estimate {
	const widening = 1.05
	change := Change(before, after)
	if interval := change.Interval; interval != nil {
		interval.Low = change.Value - widening*(change.Value-interval.Low)
		interval.High = change.Value + widening*(interval.High-change.Value)
	}
	return change
}

// Rated is the ratings that people gave one item, as Alpha takes them.
type Rated struct {
	Ratings []int32
	Input   int64 // equal for items with the same input; 0 if it isn't known
}

// AlphaSpread is alpha on some items, with its variance by input.
//
// The bootstrap's intervals are too narrow to make that of a change from: they take repeats
// of an input for new items, and fall short on a few dozen. So the variance is a jackknife's.
type AlphaSpread struct {
	sample           // its mean is alpha, its size the number of inputs, and the rarer those with an unusual rating
	disputed float64 // how many inputs people disagreed on
}

// IsRare reports whether alpha rests on a few inputs.
func (a AlphaSpread) IsRare() bool { return min(a.rarer, a.disputed) < FewToGoOn }

// AlphaChange gives one alpha less an earlier one, with Welch's interval. It has none if few ratings are unusual.
func AlphaChange(before, after AlphaSpread) Estimate {
	change := Estimate{Value: after.mean - before.mean, IsRare: before.IsRare() || after.IsRare()}
	if min(before.rarer, after.rarer) >= FewToGoOn {
		change.Interval = welch(before.sample, after.sample)
	}
	return change
}

// Jackknife works out alpha with each input left out in turn. It takes over items.
func Jackknife(items []Rated, values []float64, metric Metric) (spread AlphaSpread) {
	items = slices.DeleteFunc(items, func(item Rated) bool { return len(item.Ratings) < 2 })
	for _, item := range items {
		slices.Sort(item.Ratings)
	}
	slices.SortFunc(items, func(a, b Rated) int { return slices.Compare(a.Ratings, b.Ratings) })
	ratings := make([][]int32, len(items))
	for i, item := range items {
		ratings[i] = item.Ratings
	}
	table := tabulate(ratings, values, metric)
	copies := slices.Repeat([]uint8{1}, len(items))
	alpha, isDefined := table.alpha(copies)
	if !isDefined {
		return spread
	}
	inputs := placesByInput(items)
	without := make([]float64, len(inputs))
	isAlike := func(a, b int) bool { return slices.Equal(ratings[a], ratings[b]) }
	for i, places := range inputs {
		if i > 0 && slices.EqualFunc(places, inputs[i-1], isAlike) { // as most are, on a short scale
			without[i] = without[i-1]
			continue
		}
		setCopies(copies, places, 0)
		without[i], _ = table.alpha(copies)
		setCopies(copies, places, 1)
	}
	commonest := commonestIn(ratings, len(values))
	spread.mean = alpha
	spread.size = float64(len(inputs))
	spread.variance = (spread.size - 1) * stat.PopVariance(without, nil)
	spread.rarer = countInputs(inputs, func(place int) bool { return !areAll(ratings[place], commonest) })
	spread.disputed = countInputs(inputs, func(place int) bool { return !areAll(ratings[place], ratings[place][0]) })
	return spread
}

func setCopies(copies []uint8, places []int, count uint8) {
	for _, place := range places {
		copies[place] = count
	}
}

// placesByInput groups the places of the items that have the same input.
func placesByInput(items []Rated) (inputs [][]int) {
	known := map[int64]int{}
	for place, item := range items {
		at, found := known[item.Input]
		if !found || item.Input == 0 {
			at = len(inputs)
			known[item.Input] = at
			inputs = append(inputs, nil)
		}
		inputs[at] = append(inputs[at], place)
	}
	return inputs
}

func commonestIn(items [][]int32, values int) int32 {
	uses := make([]int, values)
	for _, ratings := range items {
		for _, rating := range ratings {
			uses[rating]++
		}
	}
	return int32(slices.Index(uses, slices.Max(uses)))
}

func areAll(sorted []int32, value int32) bool {
	return sorted[0] == value && sorted[len(sorted)-1] == value
}

// countInputs counts those that have an item which passes a test.
func countInputs(inputs [][]int, passes func(place int) bool) (count float64) {
	for _, places := range inputs {
		if slices.ContainsFunc(places, passes) {
			count++
		}
	}
	return count
}
