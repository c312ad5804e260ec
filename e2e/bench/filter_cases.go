package main

import (
	"fmt"
	"slices"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
)

// condition is one filter with one value, and the traces that it should keep.
type condition struct {
	name, parameter, value string
	keeps                  func(*trace) bool
}

func none(*trace) bool { return false }

// conditions gives every filter, with a common, a rare and an absent value where it takes values.
func (d *dataset) conditions(summaries map[string]domain.Trace) []condition {
	return slices.Concat(
		fieldConditions(),
		d.timeConditions(),
		scoreConditions(),
		d.reviewConditions(),
		d.measureConditions(summaries),
	)
}

// summaries lists every trace as the API sums it up, by id.
func (d *dataset) summaries() map[string]domain.Trace {
	all := map[string]domain.Trace{}
	for query := (domain.TraceQuery{Limit: 200}); ; {
		page := must(d.api.Traces(d.ctx, query))
		for _, listed := range page.Traces {
			all[listed.ID] = listed.Trace
		}
		if page.Older == nil {
			return all
		}
		query.Before = *page.Older
	}
}

// measureConditions keep half the traces, one in fifty, five and none, by each value that lists are sorted by.
func (d *dataset) measureConditions(summaries map[string]domain.Trace) (all []condition) {
	for _, measure := range []struct {
		parameter string
		of        func(domain.Trace) int64
		spell     func(int64) string
	}{
		{
			"min_duration",
			func(t domain.Trace) int64 { return t.DurationUS },
			func(least int64) string { return fmt.Sprint(least, "us") },
		},
		{
			"min_tokens",
			func(t domain.Trace) int64 { return t.InputTokens + t.OutputTokens },
			func(least int64) string { return fmt.Sprint(least) },
		},
		{
			"started_since",
			func(t domain.Trace) int64 { return t.StartedAt.UnixNano() },
			func(least int64) string { return time.Unix(0, least).UTC().Format(time.RFC3339Nano) },
		},
	} {
		var values []int64
		for _, summary := range summaries {
			values = append(values, measure.of(summary))
		}
		slices.Sort(values)
		atLeast := func(name string, least int64) {
			keeps := func(t *trace) bool { return measure.of(summaries[t.id]) >= least }
			all = append(
				all,
				condition{measure.parameter + "=(" + name + ")", measure.parameter, measure.spell(least), keeps},
			)
		}
		count := len(values)
		atLeast("half", values[count/2])
		atLeast("1 in 50", values[count-1-count/50])
		atLeast("top 5", values[count-5])
		atLeast("none", values[count-1]+1)
	}
	return all
}

func named(parameter, value string, keeps func(*trace) bool) condition {
	return condition{parameter + "=" + value, parameter, value, keeps}
}

func fieldConditions() []condition {
	all := []condition{named("errors", "true", everydayFilters[withErrors].keeps)}
	for _, field := range []struct {
		parameter string
		values    workload.Values
		of        func(*trace) string
	}{
		{"name", workload.Names, func(t *trace) string { return t.Name }},
		{"session", workload.Sessions, func(t *trace) string { return t.Session }},
		{"user", workload.Users, func(t *trace) string { return t.User }},
		{"environment", workload.Environments, func(t *trace) string { return t.Environment }},
		{"service", workload.Services, func(t *trace) string { return t.Service }},
		{"model", workload.Models, func(t *trace) string { return t.Model }},
		{"q", workload.Topics, func(t *trace) string { return t.Topic }},
	} {
		for _, value := range []string{field.values.Common, field.values.Rare, "nonexistent"} {
			all = append(all, named(field.parameter, value, func(t *trace) bool { return field.of(t) == value }))
		}
	}
	// The commonest word of all is in nearly every trace, which is a search index's worst case.
	all = append(all, named("q", "what", everydayFilters[newest].keeps))

	hasRareTopic := func(t *trace) bool { return t.Topic == workload.Topics.Rare }
	return append(all,
		named("q", workload.Topics.Rare[:5]+"*", hasRareTopic),
		named("q", "what "+workload.Topics.Rare, hasRareTopic),
		named("q", `"what nonexistent"`, none),
		named("version", "nonexistent", none),
		named("tag", "nonexistent", none),
		named("attr", "tenant=nonexistent", none),
	)
}

func (d *dataset) timeConditions() (all []condition) {
	received := make([]time.Time, len(d.sent.all))
	last := len(d.newestFirst) - 1
	for _, listed := range d.newestFirst {
		received[d.sent.byID[listed.id].Number] = listed.receivedAt
	}
	since := func(name string, moment time.Time) {
		all = append(
			all,
			condition{
				"since=(" + name + ")",
				"since",
				moment.Format(time.RFC3339Nano),
				func(t *trace) bool { return !received[t.Number].Before(moment) },
			},
		)
	}
	until := func(name string, moment time.Time) {
		all = append(
			all,
			condition{
				"until=(" + name + ")",
				"until",
				moment.Format(time.RFC3339Nano),
				func(t *trace) bool { return received[t.Number].Before(moment) },
			},
		)
	}
	since("newer half", d.newestFirst[last/2].receivedAt)
	since("newest 5", d.newestFirst[4].receivedAt)
	since("none", d.newestFirst[0].receivedAt.Add(time.Hour))
	until("older half", d.newestFirst[last/2].receivedAt)
	until("oldest 5", d.newestFirst[last-5].receivedAt)
	until("none", d.newestFirst[last].receivedAt)
	return all
}

func scoreConditions() (all []condition) {
	for _, text := range []string{
		"helpfulness>=0.5", "helpfulness>0.98", "helpfulness<0", "correct==true", "correct==false",
		"verdict==" + workload.Verdicts.Common, "verdict==" + workload.Verdicts.Rare, "verdict==nonexistent", "verdict!=good", "nonexistent>0",
	} {
		test := must(domain.ParseScoreTest(text))
		passing := map[string][]int{">=": {0, 1}, ">": {1}, "<": {-1}, "==": {0}, "!=": {-1, 1}}[test.Op]
		all = append(all, named("score", text, func(t *trace) bool {
			return t.hasScore(func(score workload.Score) bool {
				return score.Name == test.Name && slices.Contains(passing, score.Value.Compare(test.Value))
			})
		}))
	}
	return all
}

// reviewConditions first has one author score a few of the oldest traces, and queues the failed ones.
func (d *dataset) reviewConditions() []condition {
	isOld := func(t *trace) bool { return t.Number < 5 }
	guest := d.Client(d.addKey("guest", "Reviewer"))
	for _, t := range d.sent.all[:5] {
		must(guest.SetScore(d.ctx, t.id, domain.Judgement{Name: "seen", Value: domain.Bool(true)}))
	}
	d.addKey("newcomer", "Reviewer")
	by := func(author int) func(*trace) bool {
		return func(t *trace) bool {
			return t.hasScore(func(score workload.Score) bool { return score.Author == author })
		}
	}
	var all []condition
	for _, author := range []struct {
		name   string
		scored func(*trace) bool
	}{{authorName(workload.Machine), by(workload.Machine)}, {"guest", isOld}, {"newcomer", none}} {
		all = append(
			all,
			named("scored_by", author.name, author.scored),
			named("unscored_by", author.name, func(t *trace) bool { return !author.scored(t) }),
		)
	}
	queue := must(
		d.api.CreateQueue(d.ctx, domain.QueueChange{Name: new("Failures"), Criteria: &[]string{workload.Verdict}}),
	)
	must(d.api.AddItems(d.ctx, queue.ID, domain.NewItems{Filter: &domain.Filter{Errors: true}}))
	return append(all,
		condition{"queue=(failures)", "queue", queue.ID, everydayFilters[withErrors].keeps},
		// No two people give the same continuous value.
		named("disputed", "true", func(t *trace) bool {
			return t.hasScore(func(score workload.Score) bool { return score.Name == workload.Helpfulness })
		}))
}
