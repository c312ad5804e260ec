package audit

import (
	"cmp"
	"strings"

	"divergent/internal/domain"
)

// traffic is what a random sample stands for: all traces, or those of one app or environment.
// The audit's own draw narrows that to the traces that a judge gave any value of a score.
// Pairs stand for whatever their queue compares.
type traffic struct{ environment, service, name, judge, score, queueOfPairs string }

func trafficOf(filter domain.Filter) traffic {
	score := strings.Join(filter.Score, " ")
	return traffic{filter.Environment, filter.Service, filter.Name, filter.ScoreBy, score, filter.Queue}
}

// trafficOfDraw is nil for a draw that picked traces by how they went.
func trafficOfDraw(draw domain.Choice, queue string, authors map[string]*domain.Author) *traffic {
	switch {
	case draw.Filter != nil && isOfTraffic(*draw.Filter, authors):
		return new(trafficOf(*draw.Filter))
	case draw.Compare != nil && isWholeSide(draw.Compare.A, authors) && isWholeSide(draw.Compare.B, authors):
		return &traffic{queueOfPairs: queue}
	default:
		return nil
	}
}

func compareTraffic(a, b traffic) int {
	return cmp.Or(cmp.Compare(a.queueOfPairs, b.queueOfPairs), cmp.Compare(a.environment, b.environment),
		cmp.Compare(a.service, b.service), cmp.Compare(a.name, b.name), cmp.Compare(a.judge, b.judge),
		cmp.Compare(a.score, b.score))
}

// isApartFrom reports whether two kinds of traffic have no trace in common.
func (t traffic) isApartFrom(other traffic) bool {
	differ := func(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
	return differ(t.environment, other.environment) || differ(t.service, other.service) || differ(t.name, other.name)
}

func (t traffic) filter() domain.Filter {
	return domain.Filter{
		Environment: t.environment, Service: t.service, Name: t.name, ScoreBy: t.judge, Score: strings.Fields(t.score),
		Queue: t.queueOfPairs,
	}
}

// keepsAllThatAJudgeScored is false for a filter that goes by the values given.
func keepsAllThatAJudgeScored(filter domain.Filter, authors map[string]*domain.Author) bool {
	if len(filter.Score) != 1 || domain.OrZero(authors[filter.ScoreBy]).Kind != domain.Machine {
		return false
	}
	test, err := domain.ParseScoreTest(filter.Score[0])
	return err == nil && test.Op == domain.OpType
}

// isOfTraffic reports whether a filter only says where and when. One that goes by errors, scores or words picks
// traces by how they went, and so do most others. Their labels would pass for a rate that they aren't.
func isOfTraffic(filter domain.Filter, authors map[string]*domain.Author) bool {
	if keepsAllThatAJudgeScored(filter, authors) {
		filter.Score, filter.ScoreBy = nil, ""
	}
	filter.Environment, filter.Service, filter.Name = "", "", ""
	filter.Since = ""
	filter.Until = ""
	filter.StartedSince = ""
	filter.StartedUntil = ""
	return filter.IsEmpty()
}

// isWholeSide is isOfTraffic for one side of a comparison, which also says what tells it from the other.
func isWholeSide(side domain.Filter, authors map[string]*domain.Author) bool {
	side.Version, side.Model, side.Attr = "", "", nil
	return isOfTraffic(side, authors)
}
