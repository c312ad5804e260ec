package format

import (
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
	Labels   []PlacedLabel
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

// PlacedLabel is a label, and where it was found.
type PlacedLabel struct {
	domain.ArchivedLabel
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

// Label is Sink's.
func (c *Collected) Label(at Place, label domain.ArchivedLabel) {
	c.Labels = append(c.Labels, PlacedLabel{label, at})
}

// StandIn is Sink's.
func (c *Collected) StandIn(at Place, _ string, span *tracepb.ResourceSpans) { c.Spans(at, span) }

// Skip is Sink's.
func (c *Collected) Skip(count int) { c.Skipped += count }

// Problem is Sink's.
func (c *Collected) Problem(at Place, err error) {
	c.Problems = append(c.Problems, Problem{at, err.Error()})
}
