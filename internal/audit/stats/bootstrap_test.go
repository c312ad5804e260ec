package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTheIntervalFromAPartIsCloseToTheWholeOne(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	values := make([]float64, 10_000)
	for i := range values {
		values[i] = float64(i)
	}
	items := make([][]int32, mostPatterns+10_000)
	for i := range items {
		quality := random.Int32N(7000)
		items[i] = []int32{quality + random.Int32N(3000), quality + random.Int32N(3000)}
	}
	got, err := Alpha(t.Context(), items, values, Interval)
	if err != nil {
		t.Fatal(err)
	}
	table := tabulate(pairable(items), values, Interval)
	if len(table.patterns) <= mostPatterns {
		t.Fatalf("%d patterns are too few to take a part of", len(table.patterns))
	}
	low, high := table.interval(t.Context(), *got.Alpha)
	tolerance := (*high - *low) / 5
	if math.Abs(*got.Low-*low) > tolerance || math.Abs(*got.High-*high) > tolerance {
		t.Errorf("from a part %f to %f, and from the whole %f to %f", *got.Low, *got.High, *low, *high)
	}
}
