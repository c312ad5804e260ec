package main

import (
	"fmt"
	"time"

	"divergent/internal/testkit"
)

const (
	addedDelay  = 2 * time.Millisecond
	manySenders = 8
)

// measureDistance compares one sender with many, in one project, on a PostgreSQL that is some way off.
func measureDistance(b *bench) {
	if !b.has(testkit.PostgreSQL) {
		return
	}
	var rows [][]any
	// One sender of small requests is slow, so it gets fewer spans.
	for _, t := range []*traffic{b.traffic(streamed, max(b.smallest()/8, 1000)), b.traffic(whole, b.smallest())} {
		one, tripsOfOne := b.ingestAtDistance(t, 1, 1)
		many, tripsOfMany := b.ingestAtDistance(t, manySenders, 1)
		onTwo, _ := b.ingestAtDistance(t, manySenders, 2)
		gain := ratio(many, one)
		rows = append(rows, []any{t.shape.spansPerRequest, one, many, gain, onTwo, tripsOfOne, tripsOfMany})
		b.target(fmt.Sprintf("Eight senders against one, %d spans a request, on a distant PostgreSQL",
			t.shape.spansPerRequest), "at least 3x", gain, gain >= 3)
	}
	b.heading("Ingest with " + show(addedDelay) + " added to each round trip to PostgreSQL")
	b.table([]string{
		"Spans a request", "Spans/s, one sender", "Eight senders", "Ratio", "Eight senders on two servers",
		"Trips a request, one sender", "Trips a request, eight",
	}, rows)
}

// ingestAtDistance counts every trip, those of the servers' upkeep too.
func (b *bench) ingestAtDistance(t *traffic, senders, servers int) (rate int, tripsPerRequest string) {
	database := must(testkit.AtDistance(b.newPostgresDatabase(), addedDelay))
	defer database.Close()
	key := b.newLead(database.URL)
	var all []*server
	for range servers {
		s := b.serveOn(testkit.PostgreSQL, database.URL, b.newDir(), key)
		defer s.stop()
		all = append(all, s)
	}
	before := database.Trips.Load()
	took := timed(func() {
		together(servers, func(i int) { t.everyNth(i, servers).post(all[i].URL+"/v1/traces", key, senders/servers) })
	})
	trips := database.Trips.Load() - before
	all[0].listAll(t.spans)
	return perSecond(t.spans, took), fmt.Sprintf("%.1f", ratio(int(trips), len(t.requests)))
}

// everyNth is a spool of some of the requests.
func (s *spool) everyNth(first, step int) *spool {
	some := &spool{format: s.format, file: s.file}
	for i := first; i < len(s.requests); i += step {
		some.requests = append(some.requests, s.requests[i])
	}
	return some
}
