package main

import (
	"iter"
	"os"

	"divergent/e2e/bench/workload"
)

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
		{"tiny spans", workload.Uniform(traces, (*workload.Facts).Tiny), asProtobuf},
	} {
		spool := b.spool(way.spans, way.format)
		for _, engine := range b.engines {
			s := b.serve(engine)
			took := s.ingest(spool)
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
