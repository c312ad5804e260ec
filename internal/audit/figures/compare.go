package figures

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// InputID is equal for items with the same input. 0 is an input that isn't known, and so is like no other.
type InputID int64

// Trials gathers the items of two sides by their input.
type Trials struct {
	inputs []input
	places map[InputID]int32
}

// The sides, as indexes.
const (
	SideA = iota
	SideB
)

// input is the items of each side that had one input.
type input [2]Cluster

// Cluster is one side's items with the same input.
type Cluster struct {
	Items           int
	Lowest, Highest *Measured
	sum             float64
}

// Mean is what the cluster counts as.
func (c Cluster) Mean() float64 {
	if c.Lowest.Number == c.Highest.Number {
		return c.Lowest.Number // exactly, where dividing might round
	}
	return c.sum / float64(c.Items)
}

// NewTrials has room for about so many inputs.
func NewTrials(size int) *Trials {
	return &Trials{inputs: make([]input, 0, size), places: make(map[InputID]int32, size)}
}

// Add takes an item of one side.
func (t *Trials) Add(side int, id InputID, item *Measured) {
	place, known := t.places[id]
	if !known || id == 0 {
		place = int32(len(t.inputs))
		t.places[id] = place
		t.inputs = append(t.inputs, input{})
	}
	cluster := &t.inputs[place][side]
	if cluster.Items == 0 || item.Number <= cluster.Lowest.Number {
		cluster.Lowest = item
	}
	if cluster.Items == 0 || item.Number >= cluster.Highest.Number {
		cluster.Highest = item
	}
	cluster.Items++
	cluster.sum += item.Number
}

func (i *input) isShared() bool { return i[SideA].Items > 0 && i[SideB].Items > 0 }

// count gives how many inputs each side has, and how many they share.
func (t *Trials) count() (each [2]int, shared int) {
	for i := range t.inputs {
		for side, cluster := range &t.inputs[i] {
			if cluster.Items > 0 {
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
	result.Reading = comparisonReading(result, difference.IsSparse, margin, len(t.inputs)-result.Inputs)
}

// summarise fills in one side, and returns the means of its inputs.
func (t *Trials) summarise(side int, into *domain.Side, sharedOnly bool, within stats.Range) []float64 {
	means := make([]float64, 0, len(t.inputs))
	for i := range t.inputs {
		cluster := t.inputs[i][side]
		if cluster.Items > 0 && (!sharedOnly || t.inputs[i].isShared()) {
			means = append(means, cluster.Mean())
			into.Items += cluster.Items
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

// Change is an input on which the sides differ.
type Change struct {
	A, B       *Cluster
	Difference float64
	Verdict    domain.Verdict
}

// Examples are the item of each side that show the change best.
func (c Change) Examples() (a, b *Measured) {
	if c.Difference > 0 {
		return c.A.Lowest, c.B.Highest
	}
	return c.A.Highest, c.B.Lowest
}

// Changes counts the shared inputs in the result by how they changed. It lists those that went one way, or
// either way if none is given: the largest first, and of equal ones the worse and then the newer.
func (t *Trials) Changes(result *domain.Difference, within stats.Range, wanted domain.Verdict) (changes []Change) {
	for i := len(t.inputs) - 1; i >= 0; i-- {
		if !t.inputs[i].isShared() {
			continue
		}
		change := Change{A: &t.inputs[i][SideA], B: &t.inputs[i][SideB]}
		change.Difference = change.B.Mean() - change.A.Mean()
		switch {
		case stats.Finite(change.Difference) == nil || within.IsNothing(change.Difference):
			result.Unchanged++
			continue
		case gainOf(result, change.Difference) > 0:
			result.GotBetter++
			change.Verdict = domain.Better
		default:
			result.GotWorse++
			change.Verdict = domain.Worse
		}
		if wanted == "" || wanted == change.Verdict {
			changes = append(changes, change)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		if bySize := cmp.Compare(math.Abs(b.Difference), math.Abs(a.Difference)); bySize != 0 {
			return bySize
		}
		if a.Difference != b.Difference {
			return cmp.Compare(gainOf(result, a.Difference), gainOf(result, b.Difference))
		}
		return cmp.Compare(b.B.Highest.Trace, a.B.Highest.Trace)
	})
	return changes
}
