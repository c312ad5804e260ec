package figures

import (
	"math"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// InputID is equal for items with the same input. 0 is an input that isn't known, and so is like no other.
type InputID int64

// Trials gathers the items of two sides by their input.
type Trials struct {
	items  []Measured
	inputs []input
	places map[InputID]int32
}

// The sides, as indexes.
const (
	SideA = iota
	SideB
)

// input is the items of each side that had one input.
type input [2]cluster

// cluster is one side's items with the same input. It has no pointers, since there may be millions.
type cluster struct {
	sum             float64
	items           int32
	lowest, highest int32 // places in Trials.items
}

// NewTrials is ready for any of some items.
func NewTrials(items []Measured) *Trials {
	const sides = 2 // where inputs are paired, and tried once
	size := len(items) / sides
	return &Trials{items: items, inputs: make([]input, 0, size), places: make(map[InputID]int32, size)}
}

// Add puts the item at a place on one side.
func (t *Trials) Add(side int, id InputID, item int) {
	place, known := t.places[id]
	if !known || id == 0 {
		place = int32(len(t.inputs))
		t.places[id] = place
		t.inputs = append(t.inputs, input{})
	}
	number := t.items[item].Number
	into := &t.inputs[place][side]
	if into.items == 0 || number <= t.items[into.lowest].Number {
		into.lowest = int32(item)
	}
	if into.items == 0 || number >= t.items[into.highest].Number {
		into.highest = int32(item)
	}
	into.items++
	into.sum += number
}

// IsEmpty reports whether neither side has an item.
func (t *Trials) IsEmpty() bool { return len(t.inputs) == 0 }

// mean is what a cluster counts as.
func (t *Trials) mean(of cluster) float64 {
	if of.items == 1 {
		return of.sum
	}
	if lowest := t.items[of.lowest].Number; lowest == t.items[of.highest].Number {
		return lowest // exactly, where dividing might round
	}
	return of.sum / float64(of.items)
}

func (i *input) isShared() bool { return i[SideA].items > 0 && i[SideB].items > 0 }

// count gives how many inputs each side has, and how many they share.
func (t *Trials) count() (each [2]int, shared int) {
	for i := range t.inputs {
		for side, cluster := range &t.inputs[i] {
			if cluster.items > 0 {
				each[side]++
			}
		}
		if t.inputs[i].isShared() {
			shared++
		}
	}
	return each, shared
}

// Compare fills in a result's figures and verdict. The result already says what is measured, and which way is better.
func (t *Trials) Compare(result *domain.Difference, within stats.Range, margin float64) {
	each, shared := t.count()
	result.Paired = shared > 0 && 2*shared >= max(each[SideA], each[SideB])
	result.Inputs = len(t.inputs)
	if result.Paired {
		result.Inputs = shared
	}
	a := t.summarise(SideA, &result.A, result.Paired, within)
	b := t.summarise(SideB, &result.B, result.Paired, within)

	var difference stats.Estimate
	if len(a) > 0 && len(b) > 0 {
		estimateDifference := stats.UnpairedDifference
		if result.Paired {
			estimateDifference = stats.PairedDifference
		}
		difference = estimateDifference(a, b, within)
		result.Difference = stats.Finite(difference.Value)
		result.Low, result.High = difference.Interval.Ends()
	}
	decide(result, difference, margin)
	result.Reading = comparisonReading(result, difference, margin, len(t.inputs)-result.Inputs)
}

// summarise fills in one side, and returns the means of its inputs.
func (t *Trials) summarise(side int, into *domain.Side, sharedOnly bool, within stats.Range) []float64 {
	means := make([]float64, 0, len(t.inputs))
	for i := range t.inputs {
		cluster := t.inputs[i][side]
		if cluster.items > 0 && (!sharedOnly || t.inputs[i].isShared()) {
			means = append(means, t.mean(cluster))
			into.Items += int(cluster.items)
		}
	}
	into.Inputs = len(means)
	into.Mean = MeanOf(means, within)
	return means
}

// gainOf turns a difference round if lower is better, so that more is always good news.
func gainOf(result *domain.Difference, difference float64) float64 {
	if result.HigherIsBetter {
		return difference
	}
	return -difference
}

// gains are the least and the most that side b can be better by.
func gains(result *domain.Difference) (least, most float64) {
	low := gainOf(result, *result.Low)
	high := gainOf(result, *result.High)
	return min(low, high), max(low, high)
}

// hopeless is a number of further inputs that isn't worth stating.
const hopeless = 1e6

func decide(result *domain.Difference, difference stats.Estimate, margin float64) {
	result.Verdict = domain.Unknown
	if difference.Interval == nil {
		return
	}
	switch least, most := gains(result); {
	case least > 0:
		result.Verdict = domain.Better
	case most < 0:
		result.Verdict = domain.Worse
	case least > -margin:
		result.Verdict = domain.Same
	default:
		// More inputs narrow the interval until it clears 0 or the margin, whichever is further from its middle.
		gain := gainOf(result, difference.Value)
		size := min(result.A.Inputs, result.B.Inputs)
		more := stats.SizeToShow(max(math.Abs(gain), gain+margin), *difference.Interval, size) - float64(size)
		if more < hopeless {
			result.MoreInputs = new(roundUp(max(more, 1)))
		}
	}
}

// roundUp keeps two digits of a rough count.
func roundUp(count float64) int {
	step := math.Pow10(max(int(math.Log10(count))-1, 0))
	return int(math.Ceil(count/step) * step)
}
