package operations_test

import (
	"bytes"
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"divergent/internal/testkit"
)

var tinySpans = flag.Int(
	"tiny-spans",
	150_000,
	"the spans in each request of the flood of tiny ones; 1,000,000 nearly fill a request",
)

// largeSpans come to just under the limit of 64 MiB.
func largeSpans() (spans []testkit.Span) {
	for trace := range uint64(60) {
		text := strings.Repeat(fmt.Sprintf("word%03d ", trace), 1<<16)
		spans = append(spans, testkit.Chat(trace+1, text, text))
	}
	return spans
}

func tinyRequest() []byte {
	spans := make([]testkit.Span, *tinySpans)
	for i := range spans {
		spans[i] = testkit.Span{Trace: uint64(1 + i/10), ID: uint64(1 + i%10), End: 1}
	}
	return testkit.Request(spans...)
}

func TestMemoryStaysBoundedUnderAFlood(t *testing.T) {
	const senders, bound = 24, 700_000_000 // the large requests come to over twice the bound
	const protobuf = "application/x-protobuf"
	for _, flood := range []struct {
		name, contentType, encoding string
		body                        func() []byte
		status                      int
	}{
		{"large requests", protobuf, "", func() []byte { return testkit.Request(largeSpans()...) }, http.StatusOK},
		{"large requests in JSON and gzip", "application/json", "gzip", func() []byte { return testkit.Gzip(testkit.JSONRequest(largeSpans()...)) }, http.StatusOK},
		// Gzip members can be joined, so this holds 1 GiB.
		{"gzip bombs", protobuf, "gzip", func() []byte { return bytes.Repeat(testkit.Gzip(make([]byte, 1<<20)), 1<<10) }, http.StatusRequestEntityTooLarge},
		{"tiny spans", protobuf, "", tinyRequest, http.StatusOK},
	} {
		t.Run(flood.name, func(t *testing.T) {
			server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite))
			body := flood.body()
			var mu sync.Mutex
			statuses := map[int]int{}
			together(t, senders, func(int) {
				reply := testkit.Must(server.Try(http.MethodPost, "/v1/traces", server.LeadKey, body,
					"Content-Type", flood.contentType, "Content-Encoding", flood.encoding))(t)
				if reply.Status != flood.status &&
					(reply.Status != http.StatusServiceUnavailable || reply.Header.Get("Retry-After") == "") {
					t.Errorf("a request got %d %q", reply.Status, reply.Body)
				}
				mu.Lock()
				defer mu.Unlock()
				statuses[reply.Status]++
			})
			peak := server.PeakMemory()
			t.Logf("%d requests of %d bytes at once got %v; peak resident memory was %d MB", senders, len(body), statuses,
				peak/1e6)
			if peak > bound || statuses[flood.status] == 0 {
				t.Errorf("want at most %d MB, and some request to get %d", bound/1_000_000, flood.status)
			}
			server.Send(t, server.LeadKey, spansOf(1<<40)...)
			mustBeWhole(t, server.Lead(), testkit.TraceID(1<<40))
		})
	}
}
