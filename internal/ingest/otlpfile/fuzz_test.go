package otlpfile_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"divergent/internal/ingest/otlp"
	"divergent/internal/ingest/otlpfile"
	"divergent/internal/testkit"
)

// Whatever a file holds, reading it ends, and each piece is a request with as many records as it says.
func FuzzBatches(f *testing.F) {
	span := testkit.Chat(1, "Hello", "Hi")
	protobuf := testkit.Request(span)
	line := append(testkit.JSONRequest(span), '\n')
	f.Add(protobuf)
	f.Add(append(binary.BigEndian.AppendUint32(nil, uint32(len(protobuf))), protobuf...))
	f.Add(slices.Concat(line, line[:40], []byte("\n\noops\n"), line))
	f.Add(slices.Concat([]byte("\ufeff[\r\n"), line, []byte(`,{"resourceLogs":null,"resourceMetrics":[{}]}]`)))
	f.Fuzz(func(t *testing.T, file []byte) {
		for batch := range otlpfile.Batches(bytes.NewReader(file)) {
			for _, signal := range otlpfile.Signals {
				for _, piece := range batch.Pieces[signal] {
					records := 0
					if err := otlp.Each(
						piece.Request,
						func(*otlp.Origin, []byte) { records++ },
					); err != nil ||
						records != piece.Records {
						t.Fatalf("a piece of %d records has %d: %v", piece.Records, records, err)
					}
				}
			}
		}
	})
}
