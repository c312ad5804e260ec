package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// thinking is a reviewer's pause after each action: far shorter than a real one's.
const thinking = 200 * time.Millisecond

// busyRun is full-rate ingest into a server that keeps traces only briefly, with reviewers at work.
type busyRun struct {
	*server
	retention   time.Duration
	sent, spans atomic.Int64
	disk        []byteSize

	mu                  sync.Mutex
	list, pages, scores timings
}

func measureBusy(b *bench) {
	const level = 1.1
	source := newEndless(b.traffic(whole, b.smallest()).spool)
	retention := max(b.busyFor/4, 2*time.Second)
	var rows [][]any
	for _, engine := range b.engines {
		r := &busyRun{server: b.serveExpiring(engine, retention), retention: retention}
		rate := r.run(source)
		_, peak := r.memory()
		growth := ratio(slices.Max(r.disk), slices.Max(r.disk[:len(r.disk)/2+1]))
		rows = append(rows,
			[]any{engine, rate, r.list, r.pages, r.scores, peak, slices.Max(r.disk), growth, r.overdue().String()})
		b.waitUntil("the first trace expires", func() bool {
			_, err := r.api.Trace(b.ctx, b.seed.Facts(0).ID.String(), domain.SpanQuery{})
			return domain.HasCode(err, domain.NotFound)
		})
		r.stop()
		if engine == testkit.SQLite {
			worst := max(r.list.p95(), r.pages.p95(), r.scores.p95())
			b.target("Eight reviewers during ingest and expiry: the slowest of list, trace and score", "p95 under 50 ms",
				worst, worst < 50*time.Millisecond)
			b.target("Peak memory during that", "under 190 MB", peak, peak < 190*megabyte)
		}
		b.target("Disk's growth over the second half of steady expiry, on "+string(engine), "level, within 1.1x",
			growth, growth <= level)
	}
	b.heading("Eight reviewers during full-rate ingest and expiry")
	b.table(
		[]string{
			"Engine",
			"Spans/s",
			"List page",
			"Trace or span page",
			"Score",
			"Peak memory",
			"Disk",
			"Disk's growth in the second half",
			"Expiry behind by under",
		},
		rows,
	)
	b.text("Traces are kept for %s. Once expiry has begun, reviewers work for %s, pausing %s after each action. "+
		"PostgreSQL's autovacuum_naptime is 1 s, in keeping with that retention.",
		retention, b.busyFor, thinking)
}

// serveExpiring makes PostgreSQL look for dead rows each second. With a real retention, its usual minute is as soon.
func (b *bench) serveExpiring(engine testkit.Engine, retention time.Duration) *server {
	flags := []string{"--retention", retention.String()}
	if engine == testkit.SQLite {
		return b.serve(engine, flags...)
	}
	postgres := must(testkit.StartPostgres("autovacuum_naptime=1"))
	b.atEnd(postgres.Close)
	database := must(postgres.NewDatabase(b.ctx))
	return b.serveOn(engine, database, b.newDir(), b.newLead(database), flags...)
}

// run returns the rate of ingest while the reviewers worked.
func (r *busyRun) run(source endless) (rate int) {
	ctx, stop := context.WithCancel(r.ctx)
	var reviewers []visitor
	for person := range workload.People {
		reviewers = append(reviewers, r.signIn(r.addKey(authorName(person), "Reviewer")))
	}
	together(r.senders+1, func(job int) {
		defer stop()
		if job < r.senders {
			r.send(ctx, source)
			return
		}
		pause(ctx, r.retention)
		before := r.spans.Load()
		until := time.Now().Add(r.busyFor)
		took := timed(func() {
			together(len(reviewers)+1, func(seat int) {
				if seat == len(reviewers) {
					r.watchDisk(ctx, until)
					return
				}
				pause(ctx, thinking*time.Duration(seat)/workload.People)
				scored := false
				r.waitUntil("a reviewer scores a trace before it expires", func() bool {
					scored = r.review(ctx, reviewers[seat], seat) || scored
					return ctx.Err() != nil || (scored && time.Now().After(until))
				})
			})
		})
		rate = perSecond(int(r.spans.Load()-before), took)
	})
	check(r.ctx.Err())
	return rate
}

func (r *busyRun) watchDisk(ctx context.Context, until time.Time) {
	for {
		r.disk = append(r.disk, r.stored())
		if ctx.Err() != nil || time.Now().After(until) {
			return
		}
		pause(ctx, time.Second)
	}
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (r *busyRun) send(ctx context.Context, source endless) {
	for buffer := []byte(nil); ctx.Err() == nil; {
		body, spans := source.request(int(r.sent.Add(1)-1), buffer)
		source.send(r.Site, r.key, body)
		r.spans.Add(int64(spans))
		buffer = body
	}
}

// review lists traces, opens one and a span of it, and scores it. The trace may expire meanwhile.
func (r *busyRun) review(ctx context.Context, reviewer visitor, seat int) (scored bool) {
	act := func(into *timings, action func() testkit.Reply) bool {
		var took timings
		reply := record(&took, action)
		if reply.Status == http.StatusNotFound {
			return false
		}
		// A form that isn't posted by htmx is answered with a redirect back to the page.
		expect(reply.Status == http.StatusOK || (into == &r.scores && reply.Status < http.StatusBadRequest),
			"a reviewer got %d %.200q", reply.Status, reply.Body)
		r.mu.Lock()
		*into = append(*into, took...)
		r.mu.Unlock()
		pause(ctx, thinking)
		return true
	}
	open := func(path string) func() testkit.Reply { return func() testkit.Reply { return reviewer.open(path) } }
	act(&r.list, open([]string{"/traces", "/traces?errors=true"}[seat%2]))
	listed := must(r.api.Traces(r.ctx, domain.TraceQuery{Limit: seat + 1})).Traces
	if len(listed) == 0 {
		return false
	}
	id := listed[len(listed)-1].ID
	detail, err := r.api.Trace(r.ctx, id, domain.SpanQuery{})
	if domain.HasCode(err, domain.NotFound) {
		return false
	}
	check(err)
	scored = act(&r.pages, open("/traces/"+id)) &&
		act(&r.pages, open("/traces/"+id+"?span="+detail.Spans[len(detail.Spans)-1].ID)) &&
		act(&r.scores, func() testkit.Reply { return reviewer.score(id, fmt.Sprint(seat)) })
	saved, err := r.api.Annotations(r.ctx, id)
	expect(!scored || len(saved.Scores) > 0 || domain.HasCode(err, domain.NotFound),
		"a reviewer's score is not on trace %s", id)
	return scored
}

// overdue is how long past its time the oldest trace is, rounded up to a second.
func (r *busyRun) overdue() (late time.Duration) {
	for len(must(r.api.Traces(r.ctx, domain.TraceQuery{Filter: domain.Filter{Until: (r.retention + late).String()}, Limit: 1})).Traces) > 0 {
		late += time.Second
	}
	return late
}
