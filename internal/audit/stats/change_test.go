package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// panel is people who each give an input's true value or, by a slip, one drawn afresh. Whatever the scale and
// the metric, alpha is then the square of how often they don't slip.
type panel struct {
	inputs, trials, people int
	shares                 []float64 // of each value
	metric                 Metric
}

func (p panel) value(random *rand.Rand) int32 {
	left := random.Float64()
	for value, share := range p.shares {
		left -= share
		if left < 0 {
			return int32(value)
		}
	}
	return 0
}

// simulate has a person say, on seven trials in ten, what they first said of the input.
func (p panel) simulate(random *rand.Rand, care float64) (items []Rated) {
	for input := range int64(p.inputs) {
		truth := p.value(random)
		say := func() int32 {
			if random.Float64() < care {
				return truth
			}
			return p.value(random)
		}
		usual := make([]int32, p.people)
		for person := range usual {
			usual[person] = say()
		}
		for range p.trials {
			ratings := append([]int32{}, usual...)
			for person := range ratings {
				if random.Float64() > 0.7 {
					ratings[person] = say()
				}
			}
			items = append(items, Rated{ratings, input + 1})
		}
	}
	return items
}

// disputes is about how many inputs people are expected to disagree on.
func (p panel) disputes(care float64) float64 {
	differing := 1.0
	for _, share := range p.shares {
		differing -= share * share
	}
	return float64(p.inputs) * (1 - math.Pow(care, float64(p.people))) * differing
}

// checkChanges takes each of some studies as one period, and each of the next few of some others as the period after.
// Where an interval is given at all often, it wants 93 to 97% to hold the truth, or more if outcomes are few.
func checkChanges[T any](
	t *testing.T,
	name string,
	before, after []T,
	truth float64,
	areFew bool,
	change func(T, T) *Bounds,
) {
	t.Helper()
	const partners = 10
	var given, covered float64
	for i := range before {
		for step := 1; step <= partners; step++ {
			interval := change(before[i], after[(i+step)%len(after)])
			if interval != nil {
				given++
			}
			if interval != nil && interval.Contains(truth) {
				covered++
			}
		}
	}
	tried := float64(partners * len(before))
	share := covered / given
	t.Logf("%s: %.1f%% of the %.0f%% that have an interval", name, 100*share, 100*given/tried)
	if truth == 0 && given-covered > 0.06*tried {
		t.Errorf("%s: equal periods are called different %.1f%% of the time", name, 100*(given-covered)/tried)
	}
	if (given < 0.9*tried || share > 0.97) && !areFew {
		t.Errorf("%s: %.0f%% have an interval, and %.1f%% of those hold the truth", name, 100*given/tried, 100*share)
	}
	if given > tried/10 && share < 0.93 {
		t.Errorf("%s: the interval holds the truth %.1f%% of the time", name, 100*share)
	}
}

func TestAChangeOfAlphaCoversTheTruth(t *testing.T) {
	const studies = 1500
	stars := []float64{0.1, 0.15, 0.25, 0.3, 0.2}
	failing := func(rate float64) []float64 { return []float64{1 - rate, rate} }
	for _, p := range []panel{
		{30, 1, 2, failing(0.4), Nominal}, {30, 4, 2, failing(0.4), Nominal}, {30, 1, 3, stars, Ordinal},
		{30, 1, 2, stars, Interval}, {50, 3, 2, stars, Interval}, {100, 1, 2, failing(0.2), Nominal},
		{200, 1, 2, failing(0.05), Nominal}, {60, 1, 2, failing(0.05), Nominal},
	} {
		random := rand.New(rand.NewPCG(1, 2))
		byCare := map[float64][]AlphaSpread{}
		for _, care := range []float64{0.6, 0.8, 0.95} {
			for range studies {
				byCare[care] = append(byCare[care], Jackknife(p.simulate(random, care), []float64{1, 2, 3, 4, 5}, p.metric))
			}
		}
		for _, care := range [][2]float64{{0.6, 0.6}, {0.8, 0.8}, {0.95, 0.95}, {0.8, 0.6}, {0.8, 0.95}} {
			truth := care[1]*care[1] - care[0]*care[0]
			areFew := p.disputes(max(care[0], care[1])) < 5
			change := func(before, after AlphaSpread) *Bounds { return AlphaChange(before, after).Interval }
			checkChanges(t, fmt.Sprint(p, care), byCare[care[0]], byCare[care[1]], truth, areFew, change)
		}
	}
}

func TestTheSeriesForStudentsQuantileIsRightToSevenPlaces(t *testing.T) {
	for _, freedom := range []float64{28, 28.5, 49, 1000} {
		want := distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(1 - tail)
		if got := studentQuantile(freedom); math.Abs(got-want) > 5e-8 {
			t.Errorf("with %g degrees of freedom it is %v, want %v", freedom, got, want)
		}
	}
}
