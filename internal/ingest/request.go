// Package ingest does all the work on an OTLP request that needs no database:
// checking, redacting, reading and compressing. The writer then has only to write.
package ingest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"divergent/internal/ingest/block"
	"divergent/internal/ingest/otlp"
)

// MaxRequestBytes bounds a request, after decompression.
const MaxRequestBytes = 64 << 20

// A resource is stored with every trace that shares it, so a small request could ask for endless work.
const maxRepeatedBytes = 16 * MaxRequestBytes

// ErrTooRepetitive refuses a request that would grow past all proportion when stored.
var ErrTooRepetitive = errors.New(
	"the request's resource and scope attributes, counted once for each span, come to more than 1 GiB",
)

// Why single records are refused.
const (
	ReasonInvalidID = "had an invalid trace, span or parent id"
	ReasonDeleted   = "belonged to a trace that was deleted in the last 24 hours"
	ReasonTraceFull = "were past the limit of 100,000 spans in a trace"
	ReasonEntries   = "had more than 250,000 attributes, events and links"
	ReasonNotGenAI  = "were not GenAI events or exceptions of a span, which are the only log records kept"
)

// Refusals counts refused records by reason.
type Refusals map[string]int

// Total is how many records were refused.
func (r Refusals) Total() (total int) {
	for _, count := range r {
		total += count
	}
	return total
}

// String says how many were refused, and why.
func (r Refusals) String() string {
	var reasons []string
	for _, reason := range slices.Sorted(maps.Keys(r)) {
		reasons = append(reasons, fmt.Sprintf("%d %s", r[reason], reason))
	}
	return strings.Join(reasons, "; ")
}

// signal is what differs between reading spans and reading log records.
type signal struct {
	ids       func([]byte) (otlp.TraceID, otlp.SpanID, bool, error)
	clean     func([]byte) ([]byte, int, error)
	invalidID string
}

// eachRecord cleans every record of a request, and counts those that it refuses.
func (s signal) eachRecord(
	request []byte,
	refused Refusals,
	visit func(otlp.TraceID, block.Record),
) error {
	var sent, cleaned *otlp.Origin
	var redactedInOrigin, repeated int
	var failure error
	read := func(origin *otlp.Origin, data []byte) error {
		trace, span, valid, err := s.ids(data)
		if err != nil {
			return err
		}
		if !valid {
			refused[s.invalidID]++
			return nil
		}
		repeated += len(origin.Resource) + len(origin.Scope)
		if repeated > maxRepeatedBytes {
			return ErrTooRepetitive
		}
		if origin != sent {
			sent = origin
			cleaned, redactedInOrigin, err = origin.Clean()
			if err != nil {
				return err
			}
		}
		data, redacted, err := s.clean(data)
		if errors.Is(err, otlp.ErrTooManyEntries) {
			refused[ReasonEntries]++
			return nil
		}
		if err != nil {
			return err
		}
		visit(trace, block.Record{Span: span, Origin: cleaned, Data: data, Redacted: redacted + redactedInOrigin})
		return nil
	}
	err := otlp.Each(request, func(origin *otlp.Origin, data []byte) {
		if failure == nil {
			failure = read(origin, data)
		}
	})
	return errors.Join(err, failure)
}
