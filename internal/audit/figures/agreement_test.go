package figures

import (
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// The worked example in Krippendorff, "Computing Krippendorff's Alpha-Reliability" (2011).
func workedExample() rows {
	return rows{
		person("A"): "1 2 3 3 2 1 4 1 2 . . .",
		person("B"): "1 2 3 3 2 2 4 1 2 5 . 3",
		person("C"): ". 3 3 3 2 3 4 2 2 5 1 .",
		person("D"): "1 2 3 3 2 4 4 1 2 5 1 .",
	}
}

func TestAgreementOfTheWorkedExample(t *testing.T) {
	for level, want := range map[domain.Level]float64{domain.Nominal: 0.743421, domain.Ordinal: 0.815388, domain.Interval: 0.849107} {
		got := study(t, level, workedExample().data()).agreement()
		wantFigure(t, string(level), got.Alpha, want)
		testkit.Equal(t, "items, ratings and pairs", []int{got.Items, got.Ratings, len(got.Pairs)}, []int{11, 40, 6})
		testkit.Equal(t, "kappa is null", got.Pairs[0].Kappa == nil, level == domain.Interval)
	}
}

func TestCategoriesAreRankedByTheirCriterion(t *testing.T) {
	words := workedExample()
	for author, row := range words {
		words[author] = strings.NewReplacer("1", "never", "2", "seldom", "3", "at-times", "4", "often", "5",
			"always").Replace(
			row,
		)
	}
	words[person("E")] = "unlisted"
	got := study(t, "", words.data().under(ranks("never", "seldom", "at-times", "often", "always"))).agreement()
	wantFigure(t, "alpha", got.Alpha, 0.815388)
	testkit.Contains(t, got.Reading, "leaves out 1 score ")
}

func TestPairsArePeopleWhoShareAnItem(t *testing.T) {
	data := rows{
		person("a"): strings.Repeat("true ", 25) + strings.Repeat("false ", 25),
		person("b"): strings.Repeat("true ", 20) + strings.Repeat(
			"false ",
			5,
		) + strings.Repeat("true ", 10) + strings.Repeat(
			"false ",
			15,
		),
		person("c"):  strings.Repeat(". ", 50) + "true",
		machine("m"): "true",
	}.data()
	testkit.Equal(
		t,
		"pairs",
		study(t, "", data).agreement().Pairs,
		[]domain.Pair{{A: *person("a"), B: *person("b"), Comparison: domain.Comparison{
			Items: 50, Agreement: new(0.7), Kappa: new(0.4),
			Confusion: &domain.Confusion{Labels: values("true false"), Counts: [][]int{{20, 5}, {10, 15}}},
		}}},
	)
}

func TestReadingsOfAlpha(t *testing.T) {
	for words, test := range map[string]struct{ same, different int }{
		"No item has scores from two people": {0, 0},
		"Too little data to go by: 6 items":  {2, 1},
		"well enough to rely":                {50, 0},
		"tentative conclusions only":         {870, 130},
		"too often to rely":                  {70, 30},
		"no more than chance":                {5, 20},
		"too wide to be sure":                {13, 2},
	} {
		got := study(t, "", rows{
			person("a"): strings.Repeat("x y ", test.same+test.different),
			person("b"): strings.Repeat("x y ", test.same) + strings.Repeat("y x ", test.different),
		}.data()).agreement()
		testkit.Contains(t, got.Reading, words)
		testkit.Equal(t, words+": doubted", strings.Contains(got.Reading, "too wide"), words == "too wide to be sure")
	}
	got := study(t, "", rows{person("a"): "x x", person("b"): "x x"}.data()).agreement()
	testkit.Contains(t, got.Reading, "only one value was used")
	testkit.Equal(t, "alpha and kappa", []*float64{got.Alpha, got.Pairs[0].Kappa}, []*float64{nil, nil})
}

func TestAJudgeThatAlwaysPassesLooksBad(t *testing.T) {
	judge := study(t, "", rows{
		person("a"):  strings.Repeat("pass ", 95) + strings.Repeat("fail ", 5),
		machine("m"): strings.Repeat("pass ", 100),
	}.data()).agreement().Judges[0]
	wantFigure(t, "agreement", judge.Agreement, 0.95)
	wantFigure(t, "kappa", judge.Kappa, 0)
	testkit.Equal(t, "confusion", judge.Confusion.Counts, [][]int{{0, 5}, {0, 95}})
	fail := judge.Classes[0]
	wantFigure(t, "the most that its recall could be", fail.RecallHigh, 0.434482)
	testkit.Equal(t, "fail", fail, domain.ClassResult{
		Label: domain.Category("fail"), Items: 5, Recall: new(0.0), RecallLow: new(0.0), RecallHigh: fail.RecallHigh,
	})
	testkit.Contains(t, judge.Reading, `gave "pass" to every item, so it tells you nothing`)
}

func TestALenientJudgeIsNamedForWhatItMisses(t *testing.T) {
	judge := study(t, "", rows{
		person("a"):  strings.Repeat("true ", 90) + strings.Repeat("false ", 10),
		machine("m"): strings.Repeat("true ", 98) + "false false",
	}.data()).agreement().Judges[0]
	testkit.Contains(t, judge.Reading,
		"92% of items: allowing for chance, too few to rely on it. It finds 2 of the 10 items whose final label is no.")
}

func TestJudgesMeetTheFinalLabel(t *testing.T) {
	// A majority, a tie, a ruling against people, a ruling alone, and a ruling of another type.
	judges := study(t, "", rows{
		person("a"): "x x x . y", person("b"): "x y x . y", machine("m"): "x x x y y", machine("n"): ". x",
	}.data().ruled(". . y y 1")).agreement().Judges
	testkit.Equal(t, "confusion", *judges[0].Confusion,
		domain.Confusion{Labels: values("x y"), Counts: [][]int{{1, 0}, {1, 2}}})
	testkit.Equal(t, "with nothing to compare", judges[1].Comparison, domain.Comparison{})
	testkit.Contains(t, judges[1].Reading, "nothing to compare")
}

func TestANumericJudge(t *testing.T) {
	judge := study(t, "", rows{
		person("a"): strings.Repeat("1 2 3 ", 7), person("b"): strings.Repeat("2 3 4 ", 7), machine("m"): strings.Repeat("1 4 5.5 ", 7),
	}.data()).agreement().Judges[0]
	wantFigure(t, "Spearman", judge.Spearman, 1)
	wantFigure(t, "mean error", judge.MeanError, 1)
	wantFigure(t, "mean absolute error", judge.MeanAbsoluteError, 4.0/3)
	testkit.Contains(t, judge.Reading, "much as the final labels do. On average it is off by 1.3, mostly too high.")
}
