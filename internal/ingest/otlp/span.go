package otlp

import (
	"encoding/hex"
	"math"

	"divergent/internal/domain"
)

// The numbers of fields in OTLP's messages.
const (
	spanTraceID           = 1
	spanSpanID            = 2
	spanParentID          = 4
	spanName              = 5
	spanStart             = 7
	spanEnd               = 8
	spanAttributes        = 9
	spanDroppedAttributes = 10
	spanEvents            = 11
	spanLinks             = 13
	spanStatus            = 15

	statusMessage = 2
	statusCode    = 3

	eventTime       = 1
	eventName       = 2
	eventAttributes = 3

	linkTraceID    = 1
	linkSpanID     = 2
	linkAttributes = 4

	logTime         = 1
	logBody         = 5
	logAttributes   = 6
	logTraceID      = 9
	logSpanID       = 10
	logObservedTime = 11
	logEventName    = 12

	resourceAttributes = 1

	scopeName       = 1
	scopeVersion    = 2
	scopeAttributes = 3

	keyValueKey   = 1
	keyValueValue = 2
	mapEntries    = 1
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
	return &Source{
		Resource:        decodeAttributes(o.Resource, resourceAttributes),
		ScopeName:       asString(lastField(o.Scope, scopeName)),
		ScopeVersion:    asString(lastField(o.Scope, scopeVersion)),
		ScopeAttributes: decodeAttributes(o.Scope, scopeAttributes),
	}
}

// DecodeSpan reads a cleaned span.
func DecodeSpan(encoded []byte, source *Source) Span {
	span := Span{Source: source, Attributes: decodeAttributes(encoded, spanAttributes)}
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case spanSpanID:
			copy(span.ID[:], r.bytes)
		case spanParentID:
			span.ParentID = SpanID{}
			copy(span.ParentID[:], r.bytes)
		case spanName:
			span.Name = r.text()
		case spanStart:
			span.Start = nanoseconds(r.scalar)
		case spanEnd:
			span.End = nanoseconds(r.scalar)
		case spanDroppedAttributes:
			span.DroppedAttributes = int(uint32(r.scalar))
		case spanEvents:
			span.Events = append(span.Events, decodeEvent(r.bytes))
		case spanLinks:
			span.Links = append(span.Links, Link{
				TraceID:    hex.EncodeToString(lastField(r.bytes, linkTraceID)),
				SpanID:     hex.EncodeToString(lastField(r.bytes, linkSpanID)),
				Attributes: decodeAttributes(r.bytes, linkAttributes),
			})
		case spanStatus:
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
		case statusMessage:
			s.StatusMessage = r.text()
		case statusCode:
			s.StatusCode = int(int32(r.scalar))
		}
	}
}

func decodeEvent(encoded []byte) Event {
	event := Event{Attributes: decodeAttributes(encoded, eventAttributes)}
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case eventTime:
			event.Time = nanoseconds(r.scalar)
		case eventName:
			event.Name = r.text()
		}
	}
	return event
}

// DecodeLog reads a cleaned log record as an event.
func DecodeLog(encoded []byte) Event {
	event := Event{Attributes: decodeAttributes(encoded, logAttributes)}
	var observed int64
	for r := readFields(encoded); r.next(); {
		switch r.number {
		case logTime:
			event.Time = nanoseconds(r.scalar)
		case logBody:
			event.Body = decodeValue(r.bytes)
		case logObservedTime:
			observed = nanoseconds(r.scalar)
		case logEventName:
			event.Name = r.text()
		}
	}
	if event.Time == 0 {
		event.Time = observed
	}
	if event.Name == "" {
		event.Name = event.Attributes.Text("event.name") // where it went before OTLP had a field for it
	}
	if event.Name == "" && event.Attributes.describeException() {
		event.Name = domain.ExceptionEvent // logging libraries give none
	}
	return event
}

func (a Attributes) describeException() bool {
	return a.Text("exception.type") != "" || a.Text("exception.message") != ""
}

func nanoseconds(raw uint64) int64 { return int64(min(raw, math.MaxInt64)) }
