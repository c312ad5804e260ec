package audit

import (
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// traffic is what a random sample stands for: all traces, or those of one app or environment.
// The audit's own draw narrows that to the traces that a judge gave any value of a score.
type traffic struct{ environment, service, name, judge, score string }

func trafficOf(filter domain.Filter) traffic {
	return traffic{filter.Environment, filter.Service, filter.Name, filter.ScoreBy, strings.Join(filter.Score, " ")}
}

func (t traffic) filter() domain.Filter {
	return domain.Filter{
		Environment: t.environment, Service: t.service, Name: t.name, ScoreBy: t.judge, Score: strings.Fields(t.score),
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

// mostlyDone is how far a queue that took a whole filter must have come. Until then it has only its oldest traces.
const mostlyDone = 0.8

// loadDraws sorts the whole traces among some queue items by the traffic that they were drawn from at random.
func loadDraws(tx *store.Tx, items sample) map[traffic]map[int64]bool {
	type draw struct{ queue, record string }
	byDraw := map[draw][]int64{}
	tx.Each(`SELECT s.trace, s.queue, s.drawn`+items.from+` AND s.part = ''`, items.args, func(row db.Row) error {
		var trace int64
		var from draw
		err := row.Scan(&trace, &from.queue, &from.record)
		byDraw[from] = append(byDraw[from], trace)
		return err
	})
	draws := map[traffic]map[int64]bool{}
	authors := tx.AuthorsByID()
	isMostlyDone := map[string]bool{}
	for _, queue := range queues.All(tx) {
		isMostlyDone[queue.ID] = float64(queue.Counts.Done) >= mostlyDone*float64(queue.Counts.Items)
	}
	for each, keys := range byDraw {
		var choice domain.Choice
		tx.Fail(store.FromJSON(each.record, &choice))
		if choice.Filter == nil || !isOfTraffic(*choice.Filter, authors) {
			continue
		}
		if choice.Sample == nil && !isMostlyDone[each.queue] {
			continue
		}
		from := trafficOf(*choice.Filter)
		if draws[from] == nil {
			draws[from] = map[int64]bool{}
		}
		for _, key := range keys {
			draws[from][key] = true
		}
	}
	return draws
}
