package otlp

import (
	"encoding/hex"
	"math"
)

// Field numbers that more than one reader needs.
const (
	spanTraceID, spanSpanID, spanParentID = 1, 2, 4
	logTraceID, logSpanID                 = 9, 10
	keyValueKey                           = 1
)

// The codes of a span's status.
const (
	StatusOK    = 1
	StatusError = 2
)

// Span is a decoded span. Its strings point into the encoded one.
type Span struct {
	ID, ParentID      SpanID
	Name              string
	Start, End        int64 // nanoseconds since 1970, never negative
	Attributes        Attributes
	DroppedAttributes int
	Events            []Event
	Links             []Link
	StatusCode        int
	StatusMessage     string
	Source            *Source
}

// Source is a decoded Origin.
type Source struct {
	Resource                Attributes
	ScopeName, ScopeVersion string
	ScopeAttributes         Attributes
}

// Event is a span event, or a log record that was joined to its span.
type Event struct {
	Name       string
	Time       int64
	Attributes Attributes
	Body       Value // log records only
}

// Link points at another span. Its ids are hex, and may be invalid.
type Link struct {
	TraceID, SpanID string
	Attributes      Attributes
}

// Decode reads a cleaned origin.
func (o *Origin) Decode() *Source {
	source := &Source{Resource: decodeAttributes(o.Resource, 1), ScopeAttributes: decodeAttributes(o.Scope, 3)}
	source.ScopeName = asString(lastField(o.Scope, 1))
	source.ScopeVersion = asString(lastField(o.Scope, 2))
	return source
}

// DecodeSpan reads a cleaned span.
func DecodeSpan(encoded []byte, source *Source) Span {
	span := Span{Source: source, Attributes: decodeAttributes(encoded, 9)}
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case spanSpanID:
			copy(span.ID[:], r.bytes)
		case spanParentID:
			span.ParentID = SpanID{}
			copy(span.ParentID[:], r.bytes)
		case 5:
			span.Name = r.text()
		case 7:
			span.Start = nanoseconds(r.scalar)
		case 8:
			span.End = nanoseconds(r.scalar)
		case 10:
			span.DroppedAttributes = int(uint32(r.scalar))
		case 11:
			span.Events = append(span.Events, decodeEvent(r.bytes))
		case 13:
			span.Links = append(span.Links, Link{
				TraceID:    hex.EncodeToString(lastField(r.bytes, 1)),
				SpanID:     hex.EncodeToString(lastField(r.bytes, 2)),
				Attributes: decodeAttributes(r.bytes, 4),
			})
		case 15:
			span.decodeStatus(r.bytes)
		}
	}
	if span.Start == 0 {
		span.Start = span.End // or the trace would seem to have begun in 1970
	}
	span.End = max(span.End, span.Start)
	return span
}

func (s *Span) decodeStatus(encoded []byte) {
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case 2:
			s.StatusMessage = r.text()
		case 3:
			s.StatusCode = int(int32(r.scalar))
		}
	}
}

func decodeEvent(encoded []byte) Event {
	event := Event{Attributes: decodeAttributes(encoded, 3)}
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case 1:
			event.Time = nanoseconds(r.scalar)
		case 2:
			event.Name = r.text()
		}
	}
	return event
}

// DecodeLog reads a cleaned log record as an event.
func DecodeLog(encoded []byte) Event {
	event := Event{Attributes: decodeAttributes(encoded, 6)}
	var observed int64
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case 1:
			event.Time = nanoseconds(r.scalar)
		case 5:
			event.Body = decodeValue(r.bytes)
		case 11:
			observed = nanoseconds(r.scalar)
		case 12:
			event.Name = r.text()
		}
	}
	if event.Time == 0 {
		event.Time = observed
	}
	if event.Name == "" {
		event.Name = event.Attributes.Text("event.name") // where it went before OTLP had a field for it
	}
	return event
}

func nanoseconds(raw uint64) int64 { return int64(min(raw, math.MaxInt64)) }
