package figures

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
)

// valued is an item's number, with its input.
type valued struct {
	input int64
	value float64
}

// meansByInput averages the items that have the same input.
func meansByInput(items []valued) []float64 {
	slices.SortFunc(items, func(a, b valued) int {
		if a.input != b.input {
			return cmp.Compare(a.input, b.input)
		}
		return cmp.Compare(a.value, b.value) // so that no digit depends on their order
	})
	means := make([]float64, 0, len(items))
	for len(items) > 0 {
		size := 1
		for size < len(items) && items[0].input != 0 && items[size].input == items[0].input {
			size++
		}
		var sum runningMean
		for _, each := range items[:size] {
			sum.add(each.value)
		}
		means = append(means, sum.mean)
		items = items[size:]
	}
	return means
}

// runningMean doesn't overflow where a sum would.
type runningMean struct {
	mean  float64
	count int
}

func (r *runningMean) add(value float64) {
	r.count++
	r.mean += value/float64(r.count) - r.mean/float64(r.count)
}

// measured leaves out whatever has overflowed.
func measured(estimate stats.Estimate) domain.Measured {
	if math.IsNaN(estimate.Value) || math.IsInf(estimate.Value, 0) {
		return domain.Measured{}
	}
	figure := domain.Measured{Value: &estimate.Value}
	figure.Low, figure.High = estimate.Interval.Ends()
	return figure
}

// meanOf is the mean of inputs' values, with its interval.
func (s *Study) meanOf(inputs []float64) stats.Estimate {
	if len(inputs) == 0 {
		return stats.Estimate{Value: math.NaN()}
	}
	slices.Sort(inputs) // so that no digit depends on their order
	return stats.EstimateMean(inputs, s.valueRange())
}

// valueRange is the criterion's, stretched to hold every value given.
func (s *Study) valueRange() stats.Range {
	if !s.scale.numeric {
		return stats.Shares
	}
	within := stats.Range{Least: s.scale.points[0], Most: s.scale.points[s.scale.size()-1], Scale: s.scaleEnds()}
	if s.criterion != nil && s.criterion.Min != nil {
		within.Least = min(within.Least, *s.criterion.Min)
	}
	if s.criterion != nil && s.criterion.Max != nil {
		within.Most = max(within.Most, *s.criterion.Max)
	}
	return within
}

// scaleEnds is the criterion's limits, stretched to hold every number given. An end with no limit is infinite.
func (s *Study) scaleEnds() *stats.Bounds {
	ends := stats.Bounds{Low: math.Inf(-1), High: math.Inf(1)}
	if s.criterion != nil && s.criterion.Min != nil {
		ends.Low = min(s.scale.points[0], *s.criterion.Min)
	}
	if s.criterion != nil && s.criterion.Max != nil {
		ends.High = max(s.scale.points[s.scale.size()-1], *s.criterion.Max)
	}
	return &ends
}

// numbers gives each code the number that a mean takes it as: for a label, 1 if it is the first bin's and 0 if not.
func (s *Study) numbers(bins binning) []float64 {
	if s.scale.numeric || len(bins.bins) == 0 {
		return s.scale.points
	}
	numbers := make([]float64, s.scale.size())
	for code := range numbers {
		if s.scale.value(int32(code)).String() == bins.bins[0].Label {
			numbers[code] = 1
		}
	}
	return numbers
}
