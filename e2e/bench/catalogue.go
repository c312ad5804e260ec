package main

import (
	"regexp"
	"slices"
	"time"

	"divergent/e2e/bench/workload"
)

const pageSize = 50

// trace is a trace of the workload, with its scores.
type trace struct {
	*workload.Facts
	id     string
	scores []workload.Score
}

func (t *trace) hasScore(passes func(workload.Score) bool) bool {
	return slices.ContainsFunc(t.scores, passes)
}

// catalogue is what a server was sent, which its replies are checked against.
type catalogue struct {
	traces []workload.Facts
	all    []*trace
	byID   map[string]*trace
}

func (b *bench) catalogue(spans int) *catalogue {
	return once(b, func() *catalogue {
		c := &catalogue{traces: b.seed.Traces(spans), byID: map[string]*trace{}}
		for i := range c.traces {
			facts := &c.traces[i]
			c.all = append(c.all, &trace{facts, facts.ID.String(), facts.Scores()})
			c.byID[facts.ID.String()] = c.all[i]
		}
		return c
	}, "catalogue", spans)
}

// spread picks the i'th of a sequence of traces that covers old and new alike.
func (c *catalogue) spread(i int) *trace {
	const prime = 7919
	return c.all[i*prime%len(c.all)]
}

// end is a moment just after every trace has ended.
func (c *catalogue) end() time.Time { return c.all[len(c.all)-1].End().Add(5 * time.Second) }

var traceID = regexp.MustCompile(`[0-9a-f]{32}`)

// named lists the traces whose ids are in a reply of any product and format, in order and each once.
func (c *catalogue) named(reply []byte) (traces []*trace) {
	for _, id := range traceID.FindAll(reply, -1) {
		if found := c.byID[string(id)]; found != nil && !slices.Contains(traces, found) {
			traces = append(traces, found)
		}
	}
	return traces
}

// checkPage fails unless a reply holds a page of the newest traces that keeps
// accepts. Requests that were in flight together may have been stored in any order.
func (b *bench) checkPage(c *catalogue, what string, reply []byte, keeps func(*trace) bool) {
	wanted, oldest := 0, 0
	for _, candidate := range slices.Backward(c.all) {
		if wanted < pageSize && keeps(candidate) {
			wanted, oldest = wanted+1, candidate.Number
		}
	}
	got := c.named(reply)
	slack := 8 * b.senders * workload.SpansPerRequest / workload.SpansPerTrace
	expect(len(got) == wanted, "%s gave %d traces, and %d were expected: %.300s", what, len(got), wanted, reply)
	for _, listed := range got {
		expect(keeps(listed) && listed.Number >= oldest-slack,
			"%s gave trace number %d, which doesn't belong on that page", what, listed.Number)
	}
}
