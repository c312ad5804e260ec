package audit

import (
	"math"
	"slices"
	"strconv"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/layout"
)

// judgesInCharts is how many have a colour and a column. The table of judges has them all.
const judgesInCharts = 4

// side is people, or one judge. Their scores are never pooled.
type side struct {
	by, title, class string
	summary          domain.Summary
	bins             []int
	trend            []domain.Summary
}

func sides(overview domain.Overview) (all []side) {
	people := side{by: domain.People, title: "People", class: "people", summary: overview.People}
	for _, bin := range overview.Bins {
		people.bins = append(people.bins, bin.People)
	}
	for _, period := range overview.Trend {
		people.trend = append(people.trend, period.People)
	}
	if people.summary.N > 0 {
		all = append(all, people)
	}
	busiest := slices.SortedStableFunc(slices.Values(overview.Judges), func(a, b domain.JudgeOverview) int {
		return b.N - a.N
	})
	for i, judge := range busiest[:min(len(busiest), judgesInCharts)] {
		all = append(all, side{
			by: judge.Author.ID, title: judge.Author.Name, class: "machines judge-" + strconv.Itoa(i),
			summary: judge.Summary, bins: judge.Bins, trend: judge.Trend,
		})
	}
	return all
}

func (s side) inPeriod(period domain.TrendPeriod) domain.Counted {
	return domain.Counted{By: s.by, From: layout.ISO(period.Since), To: layout.ISO(period.Until)}
}

// basisOf says what a mean is of.
func basisOf(summary domain.Summary) string {
	basis := words.Count(summary.Items, "item")
	if summary.Inputs != summary.Items {
		basis += " with " + words.Count(summary.Inputs, "distinct input")
	}
	return basis
}

// trendRange is the trend chart's vertical range.
func trendRange(overview domain.Overview) (low, high float64) {
	if overview.DataType != domain.Numeric {
		return 0, 1
	}
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, s := range sides(overview) {
		for _, summary := range s.trend {
			if mean := summary.ByInput.Value; mean != nil {
				low = min(low, math.Floor(*mean))
				high = max(high, math.Ceil(*mean))
			}
		}
	}
	return low, max(high, low+1)
}

// trendPoint is a period's place in the chart, in percent.
type trendPoint struct {
	x, y    string
	period  domain.TrendPeriod
	summary domain.Summary
}

func trendPoints(overview domain.Overview, s side) (points []trendPoint) {
	low, high := trendRange(overview)
	for i, summary := range s.trend {
		if mean := summary.ByInput.Value; mean != nil {
			// In halves, since the whole range may overflow.
			height := (*mean/2 - low/2) / max(high/2-low/2, math.SmallestNonzeroFloat64)
			points = append(points, trendPoint{
				x: layout.ShareOf(2*i+1, 2*len(s.trend)), y: layout.Trimmed(100-100*height, 2) + "%",
				period: overview.Trend[i], summary: summary,
			})
		}
	}
	return points
}

func (p trendPoint) title(subject domain.Subject, s side) string {
	return s.title + ": " + meanWriter(subject)(p.summary.ByInput.Value) + ", " + basisOf(p.summary)
}
