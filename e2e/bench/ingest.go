package main

import (
	"iter"
	"os"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

func measureIngest(b *bench) {
	var loads []load
	for _, engine := range b.engines {
		for _, spans := range b.sizes {
			loads = append(loads, b.loaded(engine, spans).load)
		}
	}
	for _, peer := range b.peers() {
		loads = append(loads, peer.load)
	}
	var rows [][]any
	for _, l := range loads {
		rows = append(rows,
			[]any{l.product, l.spans, l.rate(), l.idle, l.peak, l.received, l.diskUsed, ratio(l.diskUsed, l.received)})
	}
	b.heading("Ingest until readable")
	b.table([]string{"Product", "Spans", "Spans/s", "Idle memory", "Peak memory", "Received", "Disk", "Disk ÷ received"},
		rows)
	b.text("Memory is resident size. On PostgreSQL it is div's alone, and disk leaves out PostgreSQL's log.")
	b.describePeers()
	if b.has(testkit.SQLite) {
		b.judgeIngest(b.loaded(testkit.SQLite, b.largest()).load)
	}
}

func (b *bench) judgeIngest(ours load) {
	at := " at " + show(ours.spans) + " spans"
	if b.jaeger != "" {
		lead := ratio(ours.rate(), b.jaegerAt(b.largest()).load.rate())
		b.target("Ingest against Jaeger"+at, "at least 2x; go for 3x", lead, lead >= 2)
	}
	b.target("Idle memory", "under 50 MB", ours.idle, ours.idle < 50*megabyte)
	b.target("Peak memory"+at, "under 190 MB", ours.peak, ours.peak < 190*megabyte)
	disk := ratio(ours.diskUsed, ours.received)
	b.target("Disk over bytes received"+at, "at most 0.4x", disk, disk <= 0.4)
	if b.has(testkit.PostgreSQL) {
		share := ratio(b.loaded(testkit.PostgreSQL, b.largest()).load.rate(), ours.rate())
		b.target("PostgreSQL's ingest against SQLite's"+at, "at least 0.5x", share, share >= 0.5)
	}
}

func measureFormats(b *bench) {
	traces := b.catalogue(b.smallest()).traces
	var rows [][]any
	for _, way := range []struct {
		name   string
		spans  iter.Seq[workload.Span]
		format format
	}{
		{"protobuf", workload.Agents(traces), asProtobuf},
		{"JSON", workload.Agents(traces), asJSON},
		{"protobuf with gzip", workload.Agents(traces), asGzip},
		{"gRPC", workload.Agents(traces), asGRPC},
		{"split over requests, root last", workload.Split(traces), asProtobuf},
		{"tiny spans", workload.Uniform(traces, (*workload.Facts).Tiny), asProtobuf},
	} {
		spool := b.spool(way.spans, way.format)
		for _, engine := range b.engines {
			s := b.serve(engine)
			took, _ := s.ingest(spool)
			_, peak := s.memory()
			rows = append(rows, []any{way.name, engine, perSecond(spool.spans, took), spool.bytes, peak, s.stored()})
			s.stop()
		}
		check(os.Remove(spool.file.Name()))
	}
	b.heading("Other ways in, at " + show(b.smallest()) + " spans")
	b.table([]string{"Way", "Engine", "Spans/s", "Received", "Peak memory", "Disk"}, rows)
}

func measureImport(b *bench) {
	spool := b.spool(workload.Agents(b.catalogue(b.smallest()).traces), asJSON)
	var rows [][]any
	for _, engine := range b.engines {
		s := b.serve(engine)
		took := timed(func() { s.cli("import", spool.file.Name()) })
		s.listAll(spool.spans)
		rows = append(rows, []any{engine, spool.spans, spool.bytes, perSecond(spool.spans, took)})
		s.stop()
	}
	b.heading("div import, from JSON Lines")
	b.table([]string{"Engine", "Spans", "File", "Spans/s"}, rows)
}
