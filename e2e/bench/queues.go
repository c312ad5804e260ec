package main

import (
	"fmt"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// queueRun is a queue on a server of its own, and what working it took.
type queueRun struct {
	*server
	id            string
	items         int
	reviewers     []*client.Client
	fill          time.Duration
	claim, submit timings
}

var oneReview = domain.Review{Scores: []domain.Answer{
	{Name: workload.Helpfulness, Value: domain.Number(0.8)},
	{Name: workload.Correct, Value: domain.Bool(true)},
	{Name: workload.Verdict, Value: domain.Category("good"), Comment: "Answers the question."},
}}

func (b *bench) newQueueRun(engine testkit.Engine, items int) *queueRun {
	spool := once(b, func() *spool {
		traces := b.seed.Traces(items * workload.SpansPerTrace)
		for i := range traces {
			traces[i].Spans = 1
		}
		return b.spool(workload.Uniform(traces, (*workload.Facts).Step), asProtobuf)
	}, "items", items)
	q := &queueRun{server: b.serve(engine), items: items}
	q.ingest(spool)
	criteria := []string{workload.Helpfulness, workload.Correct, workload.Verdict}
	q.id = must(
		q.api.CreateQueue(b.ctx, domain.QueueChange{Name: new("Everything"), Criteria: &criteria, ReviewsPerItem: new(2)}),
	).ID
	q.fill = timed(func() {
		added := must(q.api.AddItems(b.ctx, q.id, domain.NewItems{Filter: &domain.Filter{}})).Added
		expect(added == items, "%d of %d traces were queued", added, items)
	})
	for person := range 3 {
		q.reviewers = append(q.reviewers, q.Client(q.addKey(authorName(person), "Reviewer")))
	}
	return q
}

func (q *queueRun) review(turn int) {
	reviewer := q.reviewers[turn%len(q.reviewers)]
	item := record(&q.claim, func() *domain.Item { return must(reviewer.Claim(q.ctx, q.id)).Item })
	expect(item != nil, "a queue of %d items had none to give on claim %d", q.items, turn+1)
	record(&q.submit, func() domain.ItemResult { return must(reviewer.Submit(q.ctx, q.id, item.ID, oneReview)) })
}

func measureQueues(b *bench) {
	const noise = 1.25 // the ratio within which two medians count as the same
	var rows [][]any
	for _, engine := range b.engines {
		var runs []*queueRun
		for _, items := range b.queueSizes {
			runs = append(runs, b.newQueueRun(engine, items))
		}
		for turn := range min(3*b.samples(), b.queueSizes[0]) {
			for _, run := range runs {
				run.review(turn)
			}
		}
		for _, run := range runs {
			rows = append(rows, []any{engine, run.items, run.fill, run.claim, run.submit})
			run.stop()
		}
		if small, large := runs[0], runs[len(runs)-1]; engine == testkit.SQLite && small != large {
			growth := max(ratio(large.claim.median(), small.claim.median()),
				ratio(large.submit.median(), small.submit.median()))
			b.target(fmt.Sprintf("Claim or submit at %s items against %s", show(large.items), show(small.items)),
				"no longer, within 1.25x", growth, growth <= noise)
		}
	}
	b.heading("Queues")
	b.table([]string{"Engine", "Items", "Fill from a filter", "Claim", "Submit three answers"}, rows)
}
