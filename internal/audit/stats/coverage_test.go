package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"divergent/internal/audit/stats"
)

const simulations = 4000

// tried is how an interval did over all the simulations, as shares of them.
type tried struct{ covered, rare float64 }

func coverage(truth float64, simulate func(*rand.Rand) stats.Estimate) (result tried) {
	random := rand.New(rand.NewPCG(1, 2))
	for range simulations {
		estimate := simulate(random)
		if estimate.Interval != nil && estimate.Interval.Contains(truth) {
			result.covered += 1.0 / simulations
		}
		if estimate.IsRare {
			result.rare += 1.0 / simulations
		}
	}
	return result
}

// checkCoverage wants 93 to 97%. With under five failures to expect, there are too few outcomes for any
// interval to come that close. It may then only err by being wide, and must nearly always say so.
func checkCoverage(t *testing.T, name string, expectedFailures float64, got tried) {
	t.Helper()
	t.Logf("%s: %.1f%%, and rare in %.0f%%", name, 100*got.covered, 100*got.rare)
	isExcused := expectedFailures < 5 && got.rare >= 0.9
	if got.covered < 0.93 || (got.covered > 0.97 && !isExcused) {
		t.Errorf("%s covers the truth %.1f%% of the time, and is rare in %.0f%%", name, 100*got.covered, 100*got.rare)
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

// difficulties are some inputs' chances of failing, whose mean is the rate.
func (d design) difficulties(random *rand.Rand, inputs int) []float64 {
	chances := make([]float64, inputs)
	for i := range chances {
		chances[i] = distuv.Beta{Alpha: 2 * d.rate, Beta: 2 * (1 - d.rate), Src: random}.Rand()
	}
	return chances
}

// stockOfDifficulties returns a quicker way to draw them, from a large stock that has just that mean.
func (d design) stockOfDifficulties() func(*rand.Rand) []float64 {
	stock := d.difficulties(rand.New(rand.NewPCG(3, 4)), 1<<16)
	floats.Scale(d.rate/stat.Mean(stock, nil), stock)
	return func(random *rand.Rand) []float64 {
		chances := make([]float64, d.inputs)
		for i := range chances {
			chances[i] = stock[random.IntN(len(stock))]
		}
		return chances
	}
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
			return stats.EstimateMean(d.run(random, d.difficulties(random, d.inputs), 0), stats.Shares)
		}))
	}
}

// With nothing mended, to cover the truth is not to call two equal releases different.
func TestADifferencesIntervalCoversTheTruth(t *testing.T) {
	for _, d := range designs {
		difficulties := d.stockOfDifficulties()
		for _, mended := range []float64{0, 0.5} {
			paired := coverage(-mended*d.rate, func(random *rand.Rand) stats.Estimate {
				chances := difficulties(random)
				return stats.PairedDifference(d.run(random, chances, 0), d.run(random, chances, mended), stats.Shares)
			})
			unpaired := coverage(-mended*d.rate, func(random *rand.Rand) stats.Estimate {
				a := d.run(random, difficulties(random), 0)
				return stats.UnpairedDifference(a, d.run(random, difficulties(random), mended), stats.Shares)
			})
			checkCoverage(t, fmt.Sprintf("%v, %g mended, paired", d, mended), d.failures()*(1-mended), paired)
			checkCoverage(t, fmt.Sprintf("%v, %g mended, unpaired", d, mended), d.failures()*(1-mended), unpaired)
			if least := min(paired.covered, unpaired.covered); mended == 0 && least < 0.94 {
				t.Errorf("%v: equal releases are called different %.1f%% of the time", d, 100-100*least)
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
				labels := make([]float64, d.inputs)
				judged := make([]float64, d.inputs+unlabelled)
				for i := range judged {
					failing := d.rate // all that is known of an unlabelled item
					if i < d.inputs {
						labels[i] = flip(random, d.rate)
						failing = labels[i]
					}
					judged[i] = flip(random, failing*judge.recall+(1-failing)*judge.falseRate)
				}
				return stats.CorrectedMean(labels, judged[:d.inputs], judged[d.inputs:], stats.Shares)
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
