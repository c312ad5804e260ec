package stats

import (
	"math/rand/v2"
	"testing"
)

// judgeDesign is a judge at work on inputs that each come up a few times.
type judgeDesign struct {
	inputs, trials             int
	failing, recall, falseRate float64
}

// simulate gives label 1 to a failure. On seven trials in ten the judge says what it first said of the input.
func (d judgeDesign) simulate(random *rand.Rand) (trials []Trial) {
	label := func(chance float64) int32 {
		if random.Float64() < chance {
			return 1
		}
		return 0
	}
	for input := range int64(d.inputs) {
		final := label(d.failing)
		flagging := []float64{d.falseRate, d.recall}[final]
		usual := label(flagging)
		for range d.trials {
			said := usual
			if random.Float64() > 0.7 {
				said = label(flagging)
			}
			trials = append(trials, Trial{Answers{final, said}, input + 1})
		}
	}
	return trials
}

func (d judgeDesign) truths() map[string]float64 {
	flagged := d.failing*d.recall + (1-d.failing)*d.falseRate
	same := d.failing*d.recall + (1-d.failing)*(1-d.falseRate)
	chance := d.failing*flagged + (1-d.failing)*(1-flagged)
	return map[string]float64{
		"kappa": (same - chance) / (1 - chance), "recall": d.recall, "precision": d.failing * d.recall / flagged,
	}
}

func judgeIntervals(all []Trial) map[string]*Bounds {
	counts := [][]int{{0, 0}, {0, 0}}
	for _, trial := range all {
		counts[trial.A][trial.B]++
	}
	trials := GroupTrials(all)
	return map[string]*Bounds{
		"kappa":     trials.KappaInterval([]int32{0, 1}, counts),
		"recall":    trials.MatchInterval(func(answers Answers) bool { return answers.A == 1 }),
		"precision": trials.MatchInterval(func(answers Answers) bool { return answers.B == 1 }),
	}
}

// With under ten failures to expect there are too few outcomes for any interval to stay below 97%,
// and it may only err by being wide.
func TestAJudgesIntervalsCoverTheTruth(t *testing.T) {
	const studies = 1500
	for _, design := range []judgeDesign{
		{30, 1, 0.4, 0.8, 0.1}, {30, 1, 0.4, 0.3, 0.05}, {30, 4, 0.4, 0.8, 0.1}, {100, 1, 0.4, 0.9, 0.05},
		{100, 4, 0.3, 0.3, 0.05}, {300, 1, 0.05, 0.7, 0.03}, {60, 1, 0.05, 0.7, 0.03}, {60, 3, 0.08, 0.9, 0.2},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(1, 2))
			truths := design.truths()
			given := map[string]float64{}
			covered := map[string]float64{}
			for range studies {
				for figure, interval := range judgeIntervals(design.simulate(random)) {
					if interval != nil {
						given[figure]++
					}
					if interval != nil && interval.Contains(truths[figure]) {
						covered[figure]++
					}
				}
			}
			for figure := range truths {
				share := covered[figure] / given[figure]
				t.Logf("%v %s: %.1f%%", design, figure, 100*share)
				if share < 0.93 || (share > 0.97 && float64(design.inputs)*design.failing >= 10) {
					t.Errorf("%+v: the interval of %s covers the truth %.1f%% of the time", design, figure, 100*share)
				}
			}
		})
	}
}
