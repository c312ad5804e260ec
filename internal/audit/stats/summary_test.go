package stats

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMedianAndMean(t *testing.T) {
	const most = math.MaxFloat64
	for _, test := range []struct {
		values       []float64
		median, mean *float64
	}{
		{nil, nil, nil},
		{[]float64{9, 1, 2}, new(2.0), new(4.0)},
		{[]float64{4, 1, 3, 12}, new(3.5), new(5.0)},
		{[]float64{most, most}, new(most), new(most)},
		{[]float64{most, -most}, new(0.0), new(0.0)},
	} {
		wantFigure(t, "median", Median(test.values), test.median)
		wantFigure(t, "mean", Mean(test.values), test.mean)
	}
}

func TestMeanErrors(t *testing.T) {
	signed, absolute := MeanErrors([]float64{5, 1}, []float64{2, 2})
	wantFigure(t, "signed", signed, new(1.0))
	wantFigure(t, "absolute", absolute, new(2.0))

	signed, absolute = MeanErrors([]float64{1e308, -1e308}, []float64{-1e308, 1e308})
	wantFigure(t, "errors that cancel", signed, new(0.0))
	wantFigure(t, "too large to hold", absolute, nil)
}

// naiveSpearman is Pearson's correlation of mean ranks.
func naiveSpearman(a, b []float64) *float64 {
	fromMean := func(values []float64, i int) float64 {
		rank := 0.5
		for _, other := range values {
			if other < values[i] {
				rank++
			} else if other == values[i] {
				rank += 0.5
			}
		}
		return rank - float64(len(values)+1)/2
	}
	var ab, aa, bb float64
	for i := range a {
		x := fromMean(a, i)
		y := fromMean(b, i)
		ab, aa, bb = ab+x*y, aa+x*x, bb+y*y
	}
	if aa*bb == 0 {
		return nil
	}
	return new(ab / math.Sqrt(aa*bb))
}

func TestSpearman(t *testing.T) {
	wantFigure(t, "monotone", spearmanOf([]float64{1, 2, 3}, []float64{-1e308, 0, 1e-9}), new(1.0))
	wantFigure(t, "with ties", spearmanOf([]float64{1, 2, 3, 4, 5}, []float64{5, 6, 7, 8, 7}), new(8/math.Sqrt(95)))
	wantFigure(t, "constant", spearmanOf([]float64{1, 2}, []float64{3, 3}), nil)
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(0, 20).Draw(t, "size")
		list := rapid.SliceOfN(rapid.SampledFrom([]float64{-3, 0, 0.5, 2, 9, 1e300}), size, size)
		a := list.Draw(t, "a")
		b := list.Draw(t, "b")
		wantFigure(t, "rho", spearmanOf(a, b), naiveSpearman(a, b))
	})
}

func spearmanOf(a, b []float64) *float64 {
	codes, values := encode([][]float64{a, b})
	answers := make([]Answers, len(a))
	for i := range answers {
		answers[i] = Answers{codes[0][i], codes[1][i]}
	}
	return Spearman(answers, len(values))
}

// encode turns each number into its index among the distinct ones.
func encode(lists [][]float64) (codes [][]int32, values []float64) {
	values = slices.Compact(slices.Sorted(slices.Values(slices.Concat(lists...))))
	codes = make([][]int32, len(lists))
	for i, list := range lists {
		for _, value := range list {
			codes[i] = append(codes[i], int32(slices.Index(values, value)))
		}
	}
	return codes, values
}
