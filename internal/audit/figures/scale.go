package figures

import (
	"slices"

	"divergent/internal/domain"
)

// noCode stands for a null value.
const noCode = -1

// scale lets values of any type be handled as numbers. A value's point is the
// number itself, or else its place among the labels. Its code is its point's
// place among the points in use, so codes can index a slice.
type scale struct {
	numeric bool
	labels  []domain.Value // true then false; or the criterion's categories, then any others by alphabet
	places  map[domain.Value]int
	ranked  int // how many of the labels have an order that means something
	points  []float64
}

func newScale(dataType domain.DataType, criterion *domain.Criterion, categories []string) scale {
	if dataType == domain.Numeric {
		return scale{numeric: true}
	}
	s := scale{places: map[domain.Value]int{}}
	if criterion != nil {
		s.addLabels(criterion.Choices())
	} else if dataType == domain.Boolean {
		s.addLabels(domain.CriterionRule{DataType: dataType}.Choices())
	}
	s.ranked = len(s.labels)
	if dataType == domain.Categorical {
		for _, text := range slices.Sorted(slices.Values(categories)) {
			s.addLabels([]domain.Value{domain.Category(text)})
		}
	}
	return s
}

func (s *scale) addLabels(labels []domain.Value) {
	for _, label := range labels {
		if _, listed := s.places[label]; !listed {
			s.places[label] = len(s.labels)
			s.labels = append(s.labels, label)
		}
	}
}

// use notes that a point is in use. Most scales have a few, which are not listed again for every score.
func (s *scale) use(point float64) {
	const few = 32
	if len(s.points) > few || !slices.Contains(s.points, point) {
		s.points = append(s.points, point)
	}
}

// number gives codes to the points in use.
func (s *scale) number() {
	slices.Sort(s.points)
	s.points = slices.Clone(slices.Compact(s.points)) // to let go of the rest
}

func (s *scale) size() int { return len(s.points) }

func (s *scale) point(value domain.Value) float64 {
	if s.numeric {
		return value.Number
	}
	return float64(s.places[value])
}

func (s *scale) code(point float64) int32 {
	code, _ := slices.BinarySearch(s.points, point)
	return int32(code)
}

func (s *scale) valueAt(point float64) domain.Value {
	if s.numeric {
		return domain.Number(point)
	}
	return s.labels[int(point)]
}

func (s *scale) value(code int32) domain.Value { return s.valueAt(s.points[code]) }

// hasRank is false for a category that no criterion lists, such as one given before the criterion was made.
func (s *scale) hasRank(code int32) bool { return s.numeric || int(s.points[code]) < s.ranked }
