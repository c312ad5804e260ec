package figures

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestBinsOfValues(t *testing.T) {
	got := study(t, "", rows{person("a"): "4 4 2", machine("m"): "5"}.data().under(oneToFive).ruled("3")).Overview()
	testkit.Equal(t, "bins", got.Bins, []domain.Bin{
		{Label: "1", Score: "q==1"}, {Label: "2", Score: "q==2", People: 1}, {Label: "3", Score: "q==3"},
		{Label: "4", Score: "q==4", People: 2}, {Label: "5", Score: "q==5", Machines: 1},
	})
	wantFigure(t, "people's mean", got.People.Mean, 10.0/3)
	wantFigure(t, "machines' mean", got.Machines.Mean, 5)

	got = study(t, "", rows{person("a"): "false false false true"}.data()).Overview()
	testkit.Equal(t, "the share of true", []any{got.People.N, *got.People.Mean}, []any{4, 0.25})
	testkit.Equal(t, "no machines", got.Machines, domain.Summary{})
}

func TestContinuousNumbersFallInRoundRanges(t *testing.T) {
	var row strings.Builder
	for i := 3; i <= 100; i++ {
		fmt.Fprint(&row, float64(i)/100, " ")
	}
	bins := study(t, "", rows{person("a"): row.String()}.data()).Overview().Bins
	testkit.Equal(t, "bins", len(bins), 10)
	testkit.Equal(t, "first", bins[0], domain.Bin{Label: "0 to 0.1", Score: "q~0..0.1", People: 7})
	testkit.Equal(t, "third", bins[2], domain.Bin{Label: "0.2 to 0.3", Score: "q~0.2..0.3", People: 10})
	testkit.Equal(t, "last", bins[9], domain.Bin{Label: "0.9 to 1", Score: "q>=0.9", People: 11})
}

func TestRareCategoriesAreGathered(t *testing.T) {
	var row strings.Builder
	for i := range 30 {
		row.WriteString(strings.Repeat(fmt.Sprintf("c%02d ", i), 1+i/11))
	}
	bins := study(t, "", rows{person("a"): row.String()}.data()).Overview().Bins
	testkit.Equal(t, "bins", len(bins), maxBins)
	testkit.Equal(t, "first", bins[0], domain.Bin{Label: "c11", Score: "q==c11", People: 2})
	testkit.Equal(t, "last", bins[maxBins-1], domain.Bin{Label: "11 others", People: 11})
}

func TestTrendHasRoundPeriodsAndKeepsEmptyOnes(t *testing.T) {
	const day = 24 * time.Hour
	first := time.Date(2026, time.February, 11, 9, 41, 7, 0, time.UTC) // a Wednesday
	for _, test := range []struct {
		span         time.Duration
		since, until string
		periods      int
	}{
		{time.Second, "2026-02-11 09:41", "2026-02-11 09:42", 1},
		{20 * time.Hour, "2026-02-11 09:00", "2026-02-11 10:00", 21},
		{14 * day, "2026-02-11 00:00", "2026-02-12 00:00", 15},
		{70 * day, "2026-02-09 00:00", "2026-02-16 00:00", 11},
		{365 * day, "2026-02-01 00:00", "2026-03-01 00:00", 13},
		{50 * 365 * day, "2020-01-01 00:00", "2030-01-01 00:00", 6},
	} {
		author := person("a")
		trend := study(t, "", given{Ratings: []Rating{
			{Target{Trace: first.Add(test.span).UnixMicro()}, author, domain.Number(3)},
			{Target{Trace: first.UnixMicro()}, author, domain.Number(1)},
		}}).Overview().Trend
		const layout = "2006-01-02 15:04"
		testkit.Equal(t, "the first period", []string{trend[0].Since.Format(layout), trend[0].Until.Format(layout)},
			[]string{test.since, test.until})
		testkit.Equal(t, "periods", len(trend), test.periods)
		if len(trend) > 2 {
			wantFigure(t, "the first mean", trend[0].People.Mean, 1)
			testkit.Equal(t, "an empty period", trend[1].People, domain.Summary{})
			wantFigure(t, "the last mean", trend[len(trend)-1].People.Mean, 3)
		}
	}
}
