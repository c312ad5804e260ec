package main

import (
	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
)

const (
	hugeTraces = 3
	addedSpans = 16 // in each timed request
)

func measureHugeTraces(b *bench) {
	traces := b.seed.Traces((hugeTraces + b.samples()) * workload.SpansPerTrace)
	huge, small := traces[:hugeTraces], traces[hugeTraces:]
	for i := range huge {
		huge[i].Spans = b.hugeSpans
	}
	spool := b.spool(workload.Uniform(traces, (*workload.Facts).Step), asProtobuf)
	var rows [][]any
	for _, engine := range b.engines {
		s := b.serve(engine)
		took := s.ingest(spool)
		var toHuge, toSmall, firstPage, everyPage timings
		add := func(into *timings, to *workload.Facts, first int) {
			spans := make([]workload.Span, addedSpans)
			for i := range spans {
				spans[i] = to.Step(first + i)
			}
			body := toProtobuf(workload.Request(spans))
			*into = append(*into, timed(func() { asProtobuf.send(s.Site, s.key, body) }))
		}
		for i := range small {
			add(&toHuge, &huge[0], b.hugeSpans+i*addedSpans)
			add(&toSmall, &small[i], small[i].Spans)
			record(&firstPage, func() []byte { return s.get("/api/traces/" + huge[1].ID.String()) })
		}
		s.listAll(spool.spans + 2*len(small)*addedSpans)
		for _, trace := range huge[1:] {
			read := record(&everyPage, func() domain.TraceDetail { return must(s.api.WholeTrace(b.ctx, trace.ID.String())) })
			expect(len(read.Spans) == b.hugeSpans, "a trace of %d spans gave %d", b.hugeSpans, len(read.Spans))
		}
		cost := ratio(toHuge.median(), toSmall.median())
		rows = append(
			rows,
			[]any{engine, perSecond(spool.spans, took), toHuge, toSmall, cost, firstPage, everyPage.median()},
		)
		b.target("Adding spans to a "+show(b.hugeSpans)+"-span trace against a small one, on "+string(engine),
			"within 2x", cost, cost <= 2)
		s.stop()
	}
	b.heading("Traces of " + show(b.hugeSpans) + " spans")
	b.table(
		[]string{
			"Engine",
			"Spans/s",
			"Add " + show(addedSpans) + " spans",
			"The same to a small trace",
			"Ratio",
			"First page",
			"Every page",
		},
		rows,
	)
}
