package figures

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"divergent/internal/domain"
)

const (
	maxBins = 20
	// maxFractionBins is how many distinct numbers, not all whole, still look like a scale and not a measurement.
	maxFractionBins = 12
)

// binning is a distribution, with the bin of each code that a score has.
type binning struct {
	bins   []domain.Bin
	ofCode []uint8
}

func (s *Study) bin() binning {
	people, machines := s.byPeople, s.byMachines
	used := make([]float64, 0, s.scale.size())
	counts := map[float64]int32{} // for labels only
	for code, point := range s.scale.points {
		if count := people[code] + machines[code]; count > 0 {
			used = append(used, point)
			if !s.scale.numeric {
				counts[point] = count
			}
		}
	}
	if len(used) == 0 {
		return binning{bins: []domain.Bin{}}
	}
	result := binning{ofCode: make([]uint8, s.scale.size())}
	var binOf func(point float64) int
	offered := used
	if len(used) <= maxBins {
		offered = s.withChoices(used)
	}
	switch {
	case len(offered) <= maxBins && (!s.scale.numeric || len(offered) <= maxFractionBins || allWhole(offered)):
		result.bins, binOf = s.valueBins(offered, 0)
	case s.scale.numeric:
		result.bins, binOf = s.rangeBins(used[0], used[len(used)-1])
	case len(used) <= maxBins:
		result.bins, binOf = s.valueBins(used, 0)
	default:
		slices.SortStableFunc(used, func(a, b float64) int { return cmp.Compare(counts[b], counts[a]) })
		common := used[:maxBins-1]
		slices.Sort(common)
		result.bins, binOf = s.valueBins(common, len(used)-len(common))
	}
	for code, point := range s.scale.points {
		if people[code]+machines[code] > 0 {
			result.ofCode[code] = uint8(binOf(point))
			bin := &result.bins[result.ofCode[code]]
			bin.People += int(people[code])
			bin.Machines += int(machines[code])
		}
	}
	return result
}

// withChoices adds the values that could have been given, since it tells something that nobody did.
func (s *Study) withChoices(used []float64) []float64 {
	rule := domain.CriterionRule{DataType: s.subject.DataType}
	if s.criterion != nil {
		rule = s.criterion.CriterionRule
	}
	points := slices.Clone(used)
	for _, choice := range rule.Choices() {
		if choice.Check() == nil { // a scale near the limits of a float64 may overflow
			points = append(points, s.scale.point(choice))
		}
	}
	slices.Sort(points)
	return slices.Compact(points)
}

func allWhole(numbers []float64) bool {
	return !slices.ContainsFunc(numbers, func(number float64) bool { return number != math.Trunc(number) })
}

// valueBins makes a bin for each of the sorted points, and a last one if there are other values.
func (s *Study) valueBins(points []float64, others int) (bins []domain.Bin, binOf func(float64) int) {
	for _, point := range points {
		value := s.scale.valueAt(point)
		test := domain.ScoreTest{Name: s.subject.Name, Op: "==", Value: value}
		bins = append(bins, domain.Bin{Label: value.String(), Score: test.String()})
	}
	if others > 0 {
		bins = append(bins, domain.Bin{Label: fmt.Sprintf("%d others", others)})
	}
	return bins, func(point float64) int {
		if index, found := slices.BinarySearch(points, point); found {
			return index
		}
		return len(points)
	}
}

// rangeBins makes bins that each hold their lower edge and not their upper. The
// last also holds its upper edge if that is the highest value: 1 belongs in "0.9 to 1".
func (s *Study) rangeBins(lowest, highest float64) (bins []domain.Bin, binOf func(float64) int) {
	edges := roundEdges(lowest, highest)
	starts := edges[:len(edges)-1]
	for i, start := range starts {
		test := domain.ScoreTest{Name: s.subject.Name, Op: domain.OpRange, Value: domain.Number(start), Below: edges[i+1]}
		if test.Below == highest {
			test.Op, test.Below = ">=", 0
		}
		label := test.Value.String() + " to " + domain.Number(edges[i+1]).String()
		bins = append(bins, domain.Bin{Label: label, Score: test.String()})
	}
	return bins, func(point float64) int {
		index, found := slices.BinarySearch(starts, point)
		if !found {
			index--
		}
		return index
	}
}
