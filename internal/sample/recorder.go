package sample

import (
	"fmt"
	"strings"
	"time"

	commonpb "go.opentelemetry.io/proto/otlp/common/v1"
	resourcepb "go.opentelemetry.io/proto/otlp/resource/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

// recorder collects one trace's spans. Its clock counts from the trace's start.
type recorder struct {
	noise   dice
	traceID []byte
	clock   time.Duration
	spans   []span
}

type span struct{ *tracepb.Span }

// start opens a span under a parent, which for the root is the zero span.
func (r *recorder) start(parent span, name string, kind tracepb.Span_SpanKind) span {
	r.pass(200*time.Microsecond, 3*time.Millisecond)
	s := span{&tracepb.Span{
		TraceId: r.traceID, SpanId: r.noise.bytes(8), ParentSpanId: parent.GetSpanId(),
		Name: name, Kind: kind, StartTimeUnixNano: uint64(r.clock),
	}}
	r.spans = append(r.spans, s)
	return s
}

func (r *recorder) pass(least, most time.Duration) { r.clock += r.noise.between(least, most) }

func (r *recorder) end(s span) {
	r.pass(100*time.Microsecond, time.Millisecond)
	s.EndTimeUnixNano = uint64(r.clock)
	s.Status = &tracepb.Status{Code: tracepb.Status_STATUS_CODE_OK}
}

// fail ends a span as a Python exception does.
func (r *recorder) fail(s span, cause failure) {
	r.end(s)
	s.Status = &tracepb.Status{Code: tracepb.Status_STATUS_CODE_ERROR, Message: cause.Message}
	s.set("error.type", cause.Type)
	stack := "Traceback (most recent call last):\n  " + strings.ReplaceAll(cause.Stack, "\n",
		"\n  ") + "\n" + cause.String()
	s.Events = append(
		s.Events,
		&tracepb.Span_Event{Name: "exception", TimeUnixNano: s.EndTimeUnixNano, Attributes: []*commonpb.KeyValue{
			attribute("exception.type", cause.Type),
			attribute("exception.message", cause.Message),
			attribute("exception.stacktrace", stack),
		}},
	)
}

func (f failure) String() string { return f.Type + ": " + f.Message }

func (f failure) duration() time.Duration { return time.Duration(f.Seconds * float64(time.Second)) }

// export encodes the trace, moved in time so that it ends at the given moment.
func (r *recorder) export(end time.Time, resource ...*commonpb.KeyValue) []byte {
	origin := uint64(end.Add(-r.clock).UnixNano())
	scope := &tracepb.ScopeSpans{Scope: &commonpb.InstrumentationScope{Name: "divergent.sample"}}
	for _, s := range r.spans {
		s.StartTimeUnixNano += origin
		s.EndTimeUnixNano += origin
		for _, event := range s.Events {
			event.TimeUnixNano += origin
		}
		scope.Spans = append(scope.Spans, s.Span)
	}
	// TracesData has the same encoding as an export request, without the gRPC packages.
	request, err := proto.Marshal(&tracepb.TracesData{ResourceSpans: []*tracepb.ResourceSpans{{
		Resource:   &resourcepb.Resource{Attributes: append(resource, attribute("divergent.sample", "generated"))},
		ScopeSpans: []*tracepb.ScopeSpans{scope},
	}}})
	check(err)
	return request
}

func (s span) set(key string, value any) { s.Attributes = append(s.Attributes, attribute(key, value)) }

func attribute(key string, value any) *commonpb.KeyValue {
	encoded := &commonpb.AnyValue{}
	switch typed := value.(type) {
	case int:
		encoded.Value = &commonpb.AnyValue_IntValue{IntValue: int64(typed)}
	case float64:
		encoded.Value = &commonpb.AnyValue_DoubleValue{DoubleValue: typed}
	default:
		encoded.Value = &commonpb.AnyValue_StringValue{StringValue: fmt.Sprint(value)}
	}
	return &commonpb.KeyValue{Key: key, Value: encoded}
}
