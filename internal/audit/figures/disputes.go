package figures

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/domain"
)

// widthSteps is what widths are rounded to, so that 0.3 − 0.1 ties with 0.4 − 0.2.
const widthSteps = 1e12

// Disputes lists every target that people gave different values, or that has a ruling: the widest
// first, then the newest, then by part.
func (s *Study) Disputes() []Disputed {
	positions := s.positions()
	disputes := []Disputed{}
	for _, item := range s.items {
		people := s.people(item)
		if slices.ContainsFunc(people, func(m mark) bool { return m.code != people[0].code }) {
			disputes = append(disputes, Disputed{Target: s.target(item), Width: width(people, positions), Ruled: item.ruled})
		} else if item.ruled { // people have come to agree, and the ruling still stands
			disputes = append(disputes, Disputed{Target: s.target(item), Ruled: true})
		}
	}
	slices.SortFunc(disputes, func(a, b Disputed) int {
		return cmp.Or(cmp.Compare(b.Width, a.Width), cmp.Compare(b.Trace, a.Trace), cmp.Compare(a.Part, b.Part))
	})
	return disputes
}

// width is the mean distance between two of the marks, which must not all be alike.
func width(marks []mark, positions []float64) float64 {
	var sum float64
	for i, a := range marks {
		for _, b := range marks[:i] {
			sum += min(math.Abs(positions[a.code]-positions[b.code]), 1)
		}
	}
	pairs := float64(len(marks) * (len(marks) - 1) / 2)
	return max(math.Round(sum/pairs*widthSteps), 1) / widthSteps
}

// positions places each code on a line, where a distance of 1 or more is the
// widest possible. Values with an order run from 0 to 1; the rest stand apart.
func (s *Study) positions() []float64 {
	positions := make([]float64, s.scale.size())
	low, high := s.extent()
	shrink := 1.0
	if math.IsInf(high-low, 0) {
		shrink = 0.5
	}
	for code, point := range s.scale.points {
		if s.subject.Level != domain.Nominal && s.scale.hasRank(int32(code)) && low < high {
			positions[code] = (point*shrink - low*shrink) / (high*shrink - low*shrink)
		} else {
			positions[code] = float64(2 + code)
		}
	}
	return positions
}

// extent is the lowest and highest points that the criterion allows or that people gave.
func (s *Study) extent() (low, high float64) {
	if !s.scale.numeric {
		return 0, float64(s.scale.ranked - 1)
	}
	low = math.Inf(1)
	high = math.Inf(-1)
	if s.criterion != nil && s.criterion.Min != nil {
		low = *s.criterion.Min
	}
	if s.criterion != nil && s.criterion.Max != nil {
		high = *s.criterion.Max
	}
	for code, point := range s.scale.points {
		if s.byPeople[code] > 0 {
			low = min(low, point)
			high = max(high, point)
		}
	}
	return low, high
}
