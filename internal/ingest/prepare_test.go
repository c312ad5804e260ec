package ingest_test

import (
	"testing"

	"divergent/internal/ingest"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

// BenchmarkPrepare does all that comes before the database, for every captured request.
func BenchmarkPrepare(b *testing.B) {
	var requests [][]byte
	size := 0
	for _, capture := range captures.All(b) {
		for _, request := range capture.Requests {
			body := request.Body
			if request.ContentType == "application/json" {
				body = testkit.Must(otlp.TracesFromJSON(body))(b)
			}
			requests = append(requests, body)
			size += len(body)
		}
	}
	var memory ingest.Memory
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, request := range requests {
			traces := testkit.Must(ingest.ReadTraces(request, ingest.Refusals{}))(b)
			memory.PrepareAll(1, traces)
		}
	}
}
