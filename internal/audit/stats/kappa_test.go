package stats

import (
	"reflect"
	"slices"
	"testing"
)

func TestKappaOfKnownTables(t *testing.T) {
	tally := NewTally(3) // shared, to show that nothing carries over
	for name, test := range map[string]struct {
		table            [][]int
		agreement, kappa *float64
	}{
		"two labels":            {[][]int{{20, 5}, {10, 15}}, new(0.7), new(0.4)},
		"three labels":          {[][]int{{0, 4, 1}, {0, 8, 0}, {0, 1, 5}}, new(13.0 / 19), new(0.484163)},
		"one rater never fails": {[][]int{{95, 0}, {5, 0}}, new(0.95), new(0.0)},
		"always opposed":        {[][]int{{0, 5}, {5, 0}}, new(0.0), new(-1.0)},
		"one label only":        {[][]int{{10}}, new(1.0), nil},
		"no items":              {[][]int{}, nil, nil},
	} {
		var answers []Answers
		for a, row := range test.table {
			for b, count := range row {
				answers = append(answers, slices.Repeat([]Answers{{int32(a), int32(b)}}, count)...)
			}
		}
		slices.Reverse(answers)
		tally.Count(answers)
		wantFigure(t, name+": agreement", tally.Agreement(), test.agreement)
		wantFigure(t, name+": kappa", tally.Kappa(), test.kappa)
		if got := tally.Matrix(answers); !reflect.DeepEqual(got, test.table) {
			t.Errorf("%s: the matrix is %v", name, got)
		}
	}
}
