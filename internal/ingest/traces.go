package ingest

import (
	"iter"

	"divergent/internal/domain"
	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
)

// A batch is written in one transaction, which a reviewer's score may have to wait for.
const (
	BatchSpans = 1024
	batchBytes = 4 << 20
)

// Sent is the spans of one trace in one request.
type Sent struct {
	ID      otlp.TraceID
	Records []block.Record
}

// ReadTraces checks and cleans a whole trace request, and groups its spans by
// trace. An error means that none of it should be stored.
func ReadTraces(request []byte, refused Refusals) (traces []Sent, err error) {
	places := map[otlp.TraceID]int{}
	spans := signal{otlp.SpanIDs, otlp.CleanSpan, ReasonInvalidID}
	err = spans.eachRecord(request, refused, func(trace otlp.TraceID, record block.Record) {
		place, known := places[trace]
		if !known {
			place = len(traces)
			places[trace] = place
			traces = append(traces, Sent{ID: trace})
		}
		traces[place].Records = append(traces[place].Records, record)
	})
	for i := range traces {
		traces[i].dropRepeats(refused)
	}
	return traces, err
}

// dropRepeats keeps the first of each span, and no more spans than a trace may have.
func (s *Sent) dropRepeats(refused Refusals) {
	seen := make(map[otlp.SpanID]bool, min(len(s.Records), domain.MaxSpansPerTrace))
	kept := s.Records[:0]
	for _, record := range s.Records {
		if seen[record.Span] {
			continue
		}
		if len(kept) == domain.MaxSpansPerTrace {
			refused[ReasonTraceFull]++
			continue
		}
		seen[record.Span] = true
		kept = append(kept, record)
	}
	s.Records = kept
}

// Batches splits traces into runs to write together. A trace's spans are never split.
func Batches(traces []Sent) iter.Seq[[]Sent] {
	return func(yield func([]Sent) bool) {
		start, spans, size := 0, 0, 0
		for i, trace := range traces {
			for _, record := range trace.Records {
				spans++
				size += len(record.Data) + len(record.Origin.Resource)
			}
			if spans >= BatchSpans || size >= batchBytes || i == len(traces)-1 {
				if !yield(traces[start : i+1]) {
					return
				}
				start, spans, size = i+1, 0, 0
			}
		}
	}
}
