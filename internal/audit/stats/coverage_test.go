package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"divergent/internal/audit/stats"
)

const simulations = 4000

// coverage is how often an interval holds the truth.
func coverage(truth float64, simulate func(*rand.Rand) stats.Estimate) float64 {
	random := rand.New(rand.NewPCG(1, 2))
	covered := 0
	for range simulations {
		if interval := simulate(random).Interval; interval != nil && interval.Contains(truth) {
			covered++
		}
	}
	return float64(covered) / simulations
}

// checkCoverage wants 93 to 97%. With under five failures to expect, there are too few outcomes for any
// interval to come that close, and it may only err by being wide.
func checkCoverage(t *testing.T, name string, expectedFailures, got float64) {
	t.Helper()
	t.Logf("%s: %.1f%%", name, 100*got)
	if got < 0.93 || (got > 0.97 && expectedFailures >= 5) {
		t.Errorf("%s covers the truth %.1f%% of the time", name, 100*got)
	}
}

func flip(random *rand.Rand, chance float64) float64 {
	if random.Float64() < chance {
		return 1
	}
	return 0
}

// design is a set of inputs that differ in how often they fail, each tried a few times.
type design struct {
	inputs, trials int
	rate           float64
}

var designs = []design{
	{30, 1, 0.4}, {30, 4, 0.4}, {50, 4, 0.2}, {100, 1, 0.2}, {200, 2, 0.1},
	{30, 1, 0.05}, {100, 1, 0.02}, {100, 4, 0.03}, {300, 1, 0.03},
}

func (d design) String() string {
	return fmt.Sprintf("%d inputs × %d at %g", d.inputs, d.trials, d.rate)
}

func (d design) failures() float64 { return float64(d.inputs) * d.rate }

// difficulties are the inputs' chances of failing, whose mean is the rate.
func (d design) difficulties(random *rand.Rand) []float64 {
	chances := make([]float64, d.inputs)
	for i := range chances {
		chances[i] = distuv.Beta{Alpha: 2 * d.rate, Beta: 2 * (1 - d.rate), Src: random}.Rand()
	}
	return chances
}

// run gives each input's share of failed trials, in a release that mends a share of the failures.
func (d design) run(random *rand.Rand, chances []float64, mended float64) []float64 {
	shares := make([]float64, len(chances))
	for i, chance := range chances {
		for range d.trials {
			shares[i] += flip(random, chance*(1-mended)) / float64(d.trials)
		}
	}
	return shares
}

func TestAMeansIntervalCoversTheTruth(t *testing.T) {
	for _, d := range designs {
		checkCoverage(t, d.String(), d.failures(), coverage(d.rate, func(random *rand.Rand) stats.Estimate {
			return stats.EstimateMean(d.run(random, d.difficulties(random), 0), stats.Shares)
		}))
	}
}

// With nothing mended, to cover the truth is not to call two equal releases different.
func TestADifferencesIntervalCoversTheTruth(t *testing.T) {
	for _, d := range designs {
		for _, mended := range []float64{0, 0.5} {
			paired := coverage(-mended*d.rate, func(random *rand.Rand) stats.Estimate {
				chances := d.difficulties(random)
				return stats.PairedDifference(d.run(random, chances, 0), d.run(random, chances, mended), stats.Shares)
			})
			unpaired := coverage(-mended*d.rate, func(random *rand.Rand) stats.Estimate {
				a := d.run(random, d.difficulties(random), 0)
				return stats.UnpairedDifference(a, d.run(random, d.difficulties(random), mended), stats.Shares)
			})
			checkCoverage(t, fmt.Sprintf("%v, %g mended, paired", d, mended), d.failures()*(1-mended), paired)
			checkCoverage(t, fmt.Sprintf("%v, %g mended, unpaired", d, mended), d.failures()*(1-mended), unpaired)
			if mended == 0 && min(paired, unpaired) < 0.94 {
				t.Errorf("%v: equal releases are called different %.1f%% of the time", d, 100-100*min(paired, unpaired))
			}
		}
	}
}

func TestTheCorrectedRateCoversTheTruth(t *testing.T) {
	const unlabelled = 500
	judges := []struct {
		name              string
		recall, falseRate float64
	}{{"lenient", 0.3, 0.02}, {"good", 0.9, 0.05}, {"harsh", 0.95, 0.3}, {"guessing", 0.5, 0.5}}
	for _, judge := range judges {
		for _, d := range []design{{30, 1, 0.4}, {60, 1, 0.4}, {100, 1, 0.2}, {200, 1, 0.4}, {200, 1, 0.04}, {40, 1, 0.05}} {
			got := coverage(d.rate, func(random *rand.Rand) stats.Estimate {
				labels := make([]float64, d.inputs+unlabelled)
				judged := make([]float64, len(labels))
				for i := range labels {
					labels[i] = flip(random, d.rate)
					judged[i] = flip(random, labels[i]*judge.recall+(1-labels[i])*judge.falseRate)
				}
				return stats.CorrectedMean(labels[:d.inputs], judged[:d.inputs], judged[d.inputs:], stats.Shares)
			})
			checkCoverage(t, fmt.Sprintf("a %s judge, %d labels at %g", judge.name, d.inputs, d.rate), d.failures(), got)
		}
	}
}

func TestIntervalsOfRatingsCoverTheTruth(t *testing.T) {
	stars := stats.Range{Least: 1, Most: 5}
	rate := func(random *rand.Rand, chance float64) []float64 {
		ratings := make([]float64, 30)
		for i := range ratings {
			ratings[i] = 1 + flip(random, chance) + flip(random, chance) + flip(random, chance) + flip(random, chance)
		}
		return ratings
	}
	checkCoverage(t, "a mean", math.Inf(1), coverage(3.8, func(random *rand.Rand) stats.Estimate {
		return stats.EstimateMean(rate(random, 0.7), stars)
	}))
	checkCoverage(t, "a difference", math.Inf(1), coverage(0.8, func(random *rand.Rand) stats.Estimate {
		return stats.PairedDifference(rate(random, 0.7), rate(random, 0.9), stars)
	}))
}
