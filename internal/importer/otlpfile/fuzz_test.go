package otlpfile_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"divergent/internal/importer/format"
	"divergent/internal/importer/otlpfile"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
)

// Whatever a file holds, reading it ends, and what it passes on are requests.
func FuzzRead(f *testing.F) {
	span := testkit.Chat(1, "Hello", "Hi")
	protobuf := testkit.Request(span)
	line := append(testkit.JSONRequest(span), '\n')
	f.Add(protobuf)
	f.Add(append(binary.BigEndian.AppendUint32(nil, uint32(len(protobuf))), protobuf...))
	f.Add(slices.Concat(line, line[:40], []byte("\n\noops\n"), line))
	f.Add(slices.Concat([]byte("\ufeff[\r\n"), line, []byte(`,{"resourceLogs":null,"resourceMetrics":[{}]}]`)))
	f.Fuzz(func(t *testing.T, file []byte) {
		var found format.Collected
		if err := otlpfile.Format.Read(bytes.NewReader(file), &found); err != nil {
			t.Fatal(err)
		}
		for _, request := range found.Requests {
			if err := otlp.Each(request.Body, func(*otlp.Origin, []byte) {}); err != nil {
				t.Fatalf("the request at %s can't be read: %v", request.Place, err)
			}
		}
	})
}
