package stats

import (
	"fmt"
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
		"kappa": (same - chance) / (1 - chance), "agreement": same,
		"recall": d.recall, "precision": d.failing * d.recall / flagged,
	}
}

// judgeStudy is a judge's figures on one set of trials.
type judgeStudy struct {
	figures map[string]Estimate
	isRare  bool
}

func studyJudge(all []Trial, counts [2][2]int) judgeStudy {
	trials := GroupTrials(all)
	table := newShareTable(2)
	table.fill(func(row, column int) float64 { return float64(counts[row][column]) })
	return judgeStudy{isRare: trials.IsRare(), figures: map[string]Estimate{
		"kappa": {
			Value:    table.kappa(),
			Interval: trials.KappaInterval([]int32{0, 1}, [][]int{counts[0][:], counts[1][:]}),
		},
		"agreement": {Value: table.same, Interval: trials.MatchInterval(func(Answers) bool { return true })},
		"recall":    {Interval: trials.MatchInterval(func(answers Answers) bool { return answers.A == 1 })},
		"precision": {Interval: trials.MatchInterval(func(answers Answers) bool { return answers.B == 1 })},
	}}
}

// studies works out a confusion matrix's figures only once, if there is no more to its trials than that.
func (d judgeDesign) studies() []judgeStudy {
	random := rand.New(rand.NewPCG(1, 2))
	known := map[[2][2]int]judgeStudy{}
	studies := make([]judgeStudy, 1500)
	for i := range studies {
		all := d.simulate(random)
		var counts [2][2]int
		for _, trial := range all {
			counts[trial.A][trial.B]++
		}
		if _, isKnown := known[counts]; !isKnown || d.trials > 1 {
			known[counts] = studyJudge(all, counts)
		}
		studies[i] = known[counts]
	}
	return studies
}

// hasFewOutcomes is true with under ten failures to expect. No interval then stays below 97%.
func (d judgeDesign) hasFewOutcomes() bool {
	return float64(d.inputs)*d.failing < 10
}

func checkJudge(t *testing.T, design judgeDesign, studies []judgeStudy) {
	for figure, truth := range design.truths() {
		var given, covered, rare float64
		for _, study := range studies {
			interval := study.figures[figure].Interval
			if interval != nil {
				given++
			}
			if interval != nil && interval.Contains(truth) {
				covered++
			}
			if study.isRare {
				rare++
			}
		}
		share := covered / given
		t.Logf("%v %s: %.1f%%, rare in %.0f%%", design, figure, 100*share, 100*rare/float64(len(studies)))
		// Agreement has Wilson's plain interval, whose coverage moves in steps: of 100 items, at 93%, it is 97.2%.
		mayBeWide := rare >= 0.8*float64(len(studies)) || figure == "agreement"
		if share < 0.93 || (share > 0.97 && !mayBeWide) {
			t.Errorf("%+v: the interval of %s covers the truth %.1f%% of the time", design, figure, 100*share)
		}
	}
}

func TestAJudgesIntervalsAndTheirChangesCoverTheTruth(t *testing.T) {
	var earlier []judgeStudy
	designs := []judgeDesign{
		{30, 1, 0.4, 0.8, 0.1}, {30, 1, 0.4, 0.3, 0.05}, {30, 4, 0.4, 0.8, 0.1}, {100, 1, 0.4, 0.9, 0.05},
		{100, 4, 0.3, 0.3, 0.05}, {300, 1, 0.05, 0.7, 0.03}, {60, 1, 0.05, 0.7, 0.03}, {60, 3, 0.08, 0.9, 0.2},
	}
	for i, design := range designs {
		studies := design.studies()
		checkJudge(t, design, studies)
		for figure, changeOf := range map[string]func(_, _ Estimate) Estimate{"kappa": KappaChange, "agreement": Change} {
			change := func(before, after judgeStudy) *Bounds {
				return changeOf(before.figures[figure], after.figures[figure]).Interval
			}
			checkChanges(t, fmt.Sprint(design, " ", figure), studies, studies, 0, design.hasFewOutcomes(), change)
			if i > 0 {
				previous := designs[i-1]
				truth := design.truths()[figure] - previous.truths()[figure]
				areFew := design.hasFewOutcomes() || previous.hasFewOutcomes()
				checkChanges(t, fmt.Sprint(previous, " to ", design, " ", figure), earlier, studies, truth, areFew, change)
			}
		}
		earlier = studies
	}
}
