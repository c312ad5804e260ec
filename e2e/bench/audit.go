package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"time"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func measureAudit(b *bench) {
	var agreements, exports [][]any
	for _, engine := range b.engines {
		for _, spans := range b.sizes {
			d := b.scored(engine, spans)
			ratings, took := d.timeAgreement()
			agreements = append(agreements, []any{engine, spans, ratings, took})
			if engine == testkit.SQLite && spans == b.largest() {
				b.target("Agreement over "+show(ratings)+" continuous scores by people", "median under 1 s", took.median(),
					took.median() < time.Second)
			}
			for _, format := range []string{"jsonl", "csv"} {
				exports = append(exports, append([]any{engine, spans, format}, d.timeExport(format)...))
			}
		}
	}
	b.heading("Agreement and export")
	b.table([]string{"Engine", "Spans", "People's scores", "Agreement, with a judge"}, agreements)
	b.table([]string{"Engine", "Spans", "Export", "Rows", "Size", "Rows/s"}, exports)
	if b.has(testkit.SQLite) {
		measureDecisions(b)
	}
}

func (d *dataset) timeAgreement() (ratings int, took timings) {
	for _, t := range d.sent.all {
		for _, score := range t.scores {
			if score.Name == workload.Helpfulness && score.Author != workload.Machine {
				ratings++
			}
		}
	}
	for range max(d.repeats/4, 1) {
		got := record(&took, func() domain.Agreement {
			return must(d.api.Agreement(d.ctx, domain.AuditQuery{AuditScope: domain.AuditScope{Name: workload.Helpfulness}}))
		})
		expect(got.Ratings == ratings && got.AlphaLow != nil && len(got.Judges) == 1,
			"agreement used %d of %d scores and %d judges", got.Ratings, ratings, len(got.Judges))
	}
	return ratings, took
}

// timeExport keeps what it downloads, and counts the rows off the clock.
func (d *dataset) timeExport(format string) []any {
	var body []byte
	took := timed(func() { body = d.get("/api/export?format=" + format) })
	rows := bytes.Count(body, []byte("\n"))
	if format == "csv" {
		rows = -1 // the header
		for reader := csv.NewReader(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff")))); ; rows++ {
			_, err := reader.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			check(err)
		}
	}
	expect(rows >= len(d.sent.all), "the %s export has %d rows for %d traces", format, rows, len(d.sent.all))
	return []any{rows, byteSize(len(body)), perSecond(rows, took)}
}
