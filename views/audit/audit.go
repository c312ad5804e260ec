// Package audit holds the audit's screens.
package audit

import (
	"cmp"
	"maps"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/review"
)

const (
	modesTab     = "/audit/modes"
	snapshotsTab = "/audit/snapshots"
	historyTab   = "/audit/history"
)

// Frame is what the audit's tabs share: which scores they are about.
type Frame struct {
	Tab     string // its path
	Query   domain.AuditQuery
	Names   []domain.NameUsage
	Queues  []domain.Queue
	Problem *domain.Error
	History domain.HistoryQuery // for that tab's own fields

	subject domain.Subject // of the figures in hand
}

func (f Frame) url(path string, changes ...string) string {
	return layout.URL(path, domain.EncodeQuery(f.Query), changes...)
}

// tabURL is another tab with the same slice.
func (f Frame) tabURL(path string) string {
	if path == modesTab { // which is about no score, so that its name is the trace's
		return layout.URL(path, domain.EncodeQuery(f.Query.Filter()))
	}
	return f.url(path)
}

func (f Frame) needsName() bool { return f.Tab != historyTab && f.Tab != snapshotsTab }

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

// meanWriter writes a mean, which for anything but numbers is a share.
func meanWriter(subject domain.Subject) func(*float64) string {
	return layout.Pick(subject.DataType == domain.Numeric, layout.Figure, layout.Percent)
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

func alphaOf(agreement domain.Agreement) domain.Measured {
	return domain.Measured{Value: agreement.Alpha, Low: agreement.AlphaLow, High: agreement.AlphaHigh}
}

// sharedBy is the items that two people both scored.
func sharedBy(pair domain.Pair, agreement domain.Agreement) domain.Counted {
	return domain.Counted{By: pair.B.ID, Against: pair.A.ID, FirstAnswers: agreement.FirstAnswers}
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
	grid.people = slices.SortedFunc(maps.Keys(shared), func(a, b domain.Author) int {
		return cmp.Or(shared[b]-shared[a], cmp.Compare(a.ID, b.ID))
	})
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
	if subject.OfPairs {
		return q.AboutPair()
	}
	return q
}

// howToRule names only the ways of ruling that a page's disputes have.
func howToRule(page domain.DisputePage, names []domain.ScoreName) string {
	var hasKeys, hasInput bool
	for _, dispute := range page.Disputes {
		q := rulingQuestion(page.Subject, dispute, names)
		hasKeys = hasKeys || q.HasKeys()
		hasInput = hasInput || q.HasInput()
	}
	switch {
	case !hasKeys:
		return "Type a value, and Ctrl+Enter rules and moves on"
	case hasInput:
		return "A value’s key, or Ctrl+Enter in its field, rules and moves on"
	default:
		return "A value’s key rules and moves on"
	}
}

// byAuthor puts scores in order of name, so that each reviewer is in the same place on every card.
func byAuthor(scores []domain.Score) []domain.Score {
	return slices.SortedStableFunc(slices.Values(scores), func(a, b domain.Score) int {
		return cmp.Compare(a.Author.Name, b.Author.Name)
	})
}
