package testkit

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// Span describes a span to send. Ids are numbers, and a Parent of 0 makes a root.
type Span struct {
	Trace, ID, Parent uint64
	Name              string
	Start, End        time.Duration // after a fixed moment
	Attributes        Attributes
	Resource          Attributes
	Error             string // if set, the status is an error with this message
	Edit              func(ptrace.Span)
}

// Attributes hold strings, numbers, booleans, []any and map[string]any.
type Attributes = map[string]any

// Epoch is the moment that spans' times are counted from.
var Epoch = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

// TraceID is the id, in hex, that a Span's Trace stands for.
func TraceID(number uint64) string {
	return fmt.Sprintf("%016x%016x", number*0x9e3779b97f4a7c15, number)
}

// SpanID is the id, in hex, that a Span's ID stands for.
func SpanID(number uint64) string { return fmt.Sprintf("%016x", number) }

// Chat is a trace of one model call.
func Chat(trace uint64, question, answer string) Span {
	return Span{Trace: trace, ID: 1, Name: "chat", End: time.Second, Attributes: Attributes{
		"gen_ai.operation.name": "chat", "gen_ai.request.model": "small-model",
		"gen_ai.input.messages": Messages("user", question), "gen_ai.output.messages": Messages("assistant", answer),
	}}
}

// Messages writes roles and texts, given in turn, as OpenTelemetry's GenAI conventions do.
func Messages(rolesAndTexts ...string) string {
	var messages []any
	for pair := range slices.Chunk(rolesAndTexts, 2) {
		messages = append(messages,
			Attributes{"role": pair[0], "parts": []any{Attributes{"type": "text", "content": pair[1]}}})
	}
	return string(orPanic(json.Marshal(messages)))
}

// Traces builds spans with the OpenTelemetry Collector's own data model.
func Traces(spans ...Span) ptrace.Traces {
	traces := ptrace.NewTraces()
	var scope ptrace.ScopeSpans
	for i, described := range spans {
		if i == 0 || described.Resource != nil || spans[i-1].Resource != nil {
			resource := traces.ResourceSpans().AppendEmpty()
			put(resource.Resource().Attributes(), described.Resource)
			scope = resource.ScopeSpans().AppendEmpty()
		}
		span := scope.Spans().AppendEmpty()
		span.SetTraceID(pcommon.TraceID(orPanic(hex.DecodeString(TraceID(described.Trace)))))
		span.SetSpanID(pcommon.SpanID(binary.BigEndian.AppendUint64(nil, described.ID)))
		span.SetParentSpanID(pcommon.SpanID(binary.BigEndian.AppendUint64(nil, described.Parent)))
		span.SetName(cmp.Or(described.Name, "span"))
		span.SetStartTimestamp(pcommon.NewTimestampFromTime(Epoch.Add(described.Start)))
		span.SetEndTimestamp(pcommon.NewTimestampFromTime(Epoch.Add(described.End)))
		put(span.Attributes(), described.Attributes)
		if described.Error != "" {
			span.Status().SetCode(ptrace.StatusCodeError)
			span.Status().SetMessage(described.Error)
		}
		if described.Edit != nil {
			described.Edit(span)
		}
	}
	return traces
}

func put(into pcommon.Map, attributes Attributes) {
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		orPanic(0, into.PutEmpty(key).FromRaw(attributes[key]))
	}
}

// Request is an export of spans, as protobuf.
func Request(spans ...Span) []byte {
	return orPanic((&ptrace.ProtoMarshaler{}).MarshalTraces(Traces(spans...)))
}

// JSONRequest is an export of spans, as OTLP's JSON.
func JSONRequest(spans ...Span) []byte {
	return orPanic((&ptrace.JSONMarshaler{}).MarshalTraces(Traces(spans...)))
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		panic(err) // the test itself is wrong
	}
	return value
}

// Gzip compresses a request.
func Gzip(data []byte) []byte {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write(data) // a buffer takes every write
	_ = writer.Close()
	return packed.Bytes()
}
