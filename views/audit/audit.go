// Package audit holds the audit's screens.
package audit

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/review"
)

// Frame is what the audit's tabs share: which scores they are about.
type Frame struct {
	Tab     string // its path
	Query   domain.AuditQuery
	Names   []domain.NameUsage
	Queues  []domain.Queue
	Problem *domain.Error
}

func (f Frame) url(path string, changes ...string) string {
	return layout.URL(path, domain.EncodeQuery(f.Query), changes...)
}

// traces links to the traces behind a number: those in scope that have a score by someone that passes a test.
func (f Frame) traces(test, by string, changes ...string) string {
	filter := f.Query.Filter()
	filter.Score = append(slices.Clone(filter.Score), test)
	filter.ScoreBy = by
	return layout.TracesURLWith(filter, changes...)
}

// anyScore is a test that every score of a name and type passes.
func anyScore(subject domain.Subject) string { return subject.Name + ":" + string(subject.DataType) }

func (f Frame) names() (names []string) {
	for _, usage := range f.Names {
		names = append(names, usage.Name)
	}
	names = slices.Compact(names)
	if f.Query.Name != "" && !slices.Contains(names, f.Query.Name) {
		names = append(names, f.Query.Name)
	}
	return names
}

func binLabel(subject domain.Subject, bin domain.Bin) string {
	if subject.DataType == domain.Boolean {
		return layout.ValueLabel(domain.Bool(bin.Label == "true"))
	}
	return bin.Label
}

// meanOf writes a summary's mean, which for anything but numbers is a share.
func meanOf(subject domain.Subject, mean *float64) string {
	if subject.DataType == domain.Numeric {
		return layout.Figure(mean)
	}
	return layout.Percent(mean)
}

func meanName(overview domain.Overview) string {
	switch {
	case overview.DataType == domain.Boolean:
		return "share of yes"
	case overview.DataType == domain.Categorical && len(overview.Bins) > 0:
		return "share of " + overview.Bins[0].Label
	default:
		return "mean"
	}
}

// side is people or machines, whose scores are never pooled.
type side struct {
	name, title string
	summary     domain.Summary
	inBin       func(domain.Bin) int
	inPeriod    func(domain.TrendPeriod) domain.Summary
}

func sides(overview domain.Overview) []side {
	return slices.DeleteFunc([]side{
		{
			domain.People,
			"People",
			overview.People,
			func(b domain.Bin) int { return b.People },
			func(p domain.TrendPeriod) domain.Summary { return p.People },
		},
		{
			domain.Machines,
			"Machines",
			overview.Machines,
			func(b domain.Bin) int { return b.Machines },
			func(p domain.TrendPeriod) domain.Summary { return p.Machines },
		},
	}, func(s side) bool { return s.summary.N == 0 })
}

// trendRange is the trend chart's vertical range.
func trendRange(overview domain.Overview) (low, high float64) {
	if overview.DataType != domain.Numeric {
		return 0, 1
	}
	low = math.Inf(1)
	high = math.Inf(-1)
	for _, period := range overview.Trend {
		for _, mean := range []*float64{period.People.Mean, period.Machines.Mean} {
			if mean != nil {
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
	for i, period := range overview.Trend {
		if summary := s.inPeriod(period); summary.Mean != nil {
			y := 100 - 100*(*summary.Mean/2-low/2)/max(high/2-low/2, math.SmallestNonzeroFloat64)
			points = append(
				points,
				trendPoint{layout.ShareOf(2*i+1, 2*len(overview.Trend)), layout.Trimmed(y, 2) + "%", period, summary},
			)
		}
	}
	return points
}

// alphaAt places a value of alpha on a scale from 0 to 1. Below 0 is at 0.
func alphaAt(alpha float64) string { return layout.Trimmed(100*min(max(alpha, 0), 1), 2) + "%" }

// The most reviewers in the grid, and pairs with a matrix. The API has them all.
const gridReviewers, pairsInDetail = 12, 20

// kappaGrid is the reviewers who share the most items, and each pair of them.
type kappaGrid struct {
	people []domain.Author
	pairs  map[[2]string]domain.Pair
	more   int
}

func newKappaGrid(pairs []domain.Pair) kappaGrid {
	grid := kappaGrid{pairs: map[[2]string]domain.Pair{}}
	shared := map[domain.Author]int{}
	for _, pair := range pairs {
		grid.pairs[[2]string{pair.A.ID, pair.B.ID}], grid.pairs[[2]string{pair.B.ID, pair.A.ID}] = pair, pair
		shared[pair.A] += pair.Items
		shared[pair.B] += pair.Items
	}
	grid.people = slices.SortedFunc(
		maps.Keys(shared),
		func(a, b domain.Author) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a.ID, b.ID)) },
	)
	grid.more = max(len(grid.people)-gridReviewers, 0)
	grid.people = grid.people[:len(grid.people)-grid.more]
	slices.SortFunc(grid.people, func(a, b domain.Author) int { return cmp.Compare(a.Name, b.Name) })
	return grid
}

// heat is a class that shades a cell by a share from 0 to 1.
func heat(share float64) string { return "heat-" + layout.Trimmed(4*min(max(share, 0), 1), 0) }

func largest(counts [][]int) (most int) {
	for _, row := range counts {
		most = max(most, slices.Max(row))
	}
	return most
}

// rulingQuestion is the control that a lead rules with: the criterion's values, or else those that were given.
func rulingQuestion(subject domain.Subject, dispute domain.Dispute, names []domain.ScoreName) review.Question {
	q := review.Question{ScoreName: layout.ScoreNamed(names, subject.Name)}
	q.DataType, q.Values = subject.DataType, nil
	for _, score := range dispute.Scores {
		q.Values = append(q.Values, score.Value)
	}
	slices.SortFunc(q.Values, domain.Value.Compare)
	q.Values = slices.Compact(q.Values)
	if ruling := dispute.Ruling; ruling != nil {
		q.Value = ruling.Value
		q.Comment = domain.OrZero(ruling.Comment)
		q.Answered = true
	}
	return q
}
