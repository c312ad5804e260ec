package format

import (
	"context"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"divergent/internal/client"
	"divergent/internal/domain"
)

// Problem is something that was left out, and why.
type Problem struct {
	Place   Place
	Message string
}

// Encode makes an OTLP request of spans.
func Encode(spans []*tracepb.ResourceSpans) ([]byte, error) {
	// TracesData has the same encoding as an export request, without the gRPC packages.
	return proto.Marshal(&tracepb.TracesData{ResourceSpans: spans})
}

// Collected is a Sink that keeps what it is given in memory.
type Collected struct {
	Requests []Request
	Scores   []PlacedScore
	Criteria []domain.Criterion
	Calls    []string // their nouns
	Skipped  int
	Problems []Problem
}

// Request is an OTLP request, as protobuf, of records from one place.
type Request struct {
	Place  Place
	Signal client.Signal
	Body   []byte
}

// PlacedScore is a score, and where it was found.
type PlacedScore struct {
	Score
	Place Place
}

// Spans is Sink's.
func (c *Collected) Spans(at Place, spans ...*tracepb.ResourceSpans) {
	request, err := Encode(spans)
	if err != nil {
		c.Problem(at, err)
		return
	}
	c.Request(at, client.Traces, request)
}

// Request is Sink's.
func (c *Collected) Request(at Place, signal client.Signal, request []byte) {
	c.Requests = append(c.Requests, Request{at, signal, request})
}

// Score is Sink's.
func (c *Collected) Score(at Place, score Score) { c.Scores = append(c.Scores, PlacedScore{score, at}) }

// Criterion is Sink's.
func (c *Collected) Criterion(_ Place, criterion domain.Criterion) {
	c.Criteria = append(c.Criteria, criterion)
}

// Call is Sink's.
func (c *Collected) Call(_ Place, noun string, _ func(context.Context, *client.Client) error) {
	c.Calls = append(c.Calls, noun)
}

// Skip is Sink's.
func (c *Collected) Skip(count int) { c.Skipped += count }

// Problem is Sink's.
func (c *Collected) Problem(at Place, err error) {
	c.Problems = append(c.Problems, Problem{at, err.Error()})
}
