package otlp_test

import (
	"fmt"
	"math"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"
	"pgregory.net/rapid"

	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// TestMain fixes the properties' seed. Pass -rapid.seed=0 for a random one.

// read takes a request the way ingest does, and stops at the first fault.
func read(request []byte) (spans []otlp.Span, err error) {
	eachErr := otlp.Each(request, func(origin *otlp.Origin, record []byte) {
		if err == nil {
			origin, _, err = origin.Clean()
		}
		if err == nil {
			record, _, err = otlp.CleanSpan(record)
		}
		if err == nil {
			spans = append(spans, otlp.DecodeSpan(record, origin.Decode()))
		}
	})
	if eachErr != nil {
		return nil, eachErr
	}
	return spans, err
}

func readJSON(request []byte) ([]otlp.Span, error) {
	transcoded, err := otlp.TracesFromJSON(request)
	if err != nil {
		return nil, err
	}
	return read(transcoded)
}

// encodings are pdata's two marshalers, each with our reader for it.
var encodings = map[string]struct {
	ptrace.Marshaler
	read func([]byte) ([]otlp.Span, error)
}{
	"protobuf": {&ptrace.ProtoMarshaler{}, read},
	"JSON":     {&ptrace.JSONMarshaler{}, readJSON},
}

func newSpan() (ptrace.Traces, ptrace.Span) {
	traces := ptrace.NewTraces()
	return traces, traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty()
}

func plain(value otlp.Value) any {
	switch value.Kind {
	case otlp.String:
		return value.Text()
	case otlp.Bytes:
		return []byte(value.Text())
	case otlp.Bool:
		return value.Text() == "true"
	case otlp.Int:
		return value.Int64()
	case otlp.Double:
		return value.Float64()
	case otlp.Map:
		return plainMap(value.Fields())
	case otlp.Array:
		list := []any{}
		for item := range value.Items() {
			list = append(list, plain(item))
		}
		return list
	default:
		return nil
	}
}

func plainMap(attributes otlp.Attributes) map[string]any {
	fields := map[string]any{}
	for _, attribute := range attributes {
		fields[attribute.Key] = plain(attribute.Value)
	}
	return fields
}

func anyValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		rapid.String().AsAny(),
		rapid.Int64().AsAny(),
		rapid.Float64().AsAny(),
		rapid.Bool().AsAny(),
		rapid.SliceOfN(rapid.Byte(), 1, 9).AsAny(),
		rapid.SampledFrom([]any{nil, math.NaN(), math.Inf(1), math.Inf(-1)}),
	}
	if depth > 0 {
		choices = append(choices, rapid.SliceOfN(anyValue(depth-1), 0, 4).AsAny(), anyMap(depth-1).AsAny())
	}
	return rapid.OneOf(choices...)
}

func anyMap(depth int) *rapid.Generator[map[string]any] {
	return rapid.MapOfN(rapid.String(), anyValue(depth), 0, 4)
}

// describe prints maps in order and NaN like itself, and tells 1 from "1".
func describe(fields ...any) string { return fmt.Sprintf("%#v", fields) }

func TestBothEncodingsGiveTheSpanThatWasSent(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		fill := func(target pcommon.Map) map[string]any {
			fields := anyMap(3).Draw(r, "attributes")
			if err := target.FromRaw(fields); err != nil {
				r.Fatal(err)
			}
			return fields
		}
		traces, span := newSpan()
		resource := traces.ResourceSpans().At(0)
		scope := resource.ScopeSpans().At(0).Scope()
		event := span.Events().AppendEmpty()
		link := span.Links().AppendEmpty()
		id := rapid.SliceOfN(rapid.ByteRange(1, 255), 16, 16).Draw(r, "ids")
		start := rapid.Int64Range(1, math.MaxInt64-9).Draw(r, "start")
		name := rapid.String().Draw(r, "name")
		dropped := rapid.Uint32().Draw(r, "dropped")
		code := rapid.IntRange(0, 2).Draw(r, "status")
		span.SetSpanID(pcommon.SpanID(id[:8]))
		span.SetParentSpanID(pcommon.SpanID(id[8:]))
		span.SetName(name)
		span.SetStartTimestamp(pcommon.Timestamp(start))
		span.SetEndTimestamp(pcommon.Timestamp(start + 9))
		span.SetDroppedAttributesCount(dropped)
		span.Status().SetCode(ptrace.StatusCode(code))
		span.Status().SetMessage(name + "!")
		scope.SetName(name + "/")
		event.SetName(name + "?")
		event.SetTimestamp(pcommon.Timestamp(start + 1))
		link.SetTraceID(pcommon.TraceID(id))
		want := describe(id[:8], id[8:], name, start, start+9, int(dropped), code, name+"!", name+"/", name+"?",
			start+1, fmt.Sprintf("%x", id), fill(span.Attributes()), fill(event.Attributes()), fill(link.Attributes()),
			fill(resource.Resource().Attributes()))

		for encoding, codec := range encodings {
			request, _ := codec.MarshalTraces(traces)
			spans, err := codec.read(request)
			if err != nil || len(spans) != 1 {
				r.Fatalf("%s: %d spans, %v", encoding, len(spans), err)
			}
			s := spans[0]
			got := describe(
				s.ID[:],
				s.ParentID[:],
				s.Name,
				s.Start,
				s.End,
				s.DroppedAttributes,
				s.StatusCode,
				s.StatusMessage,
				s.Source.ScopeName,
				s.Events[0].Name,
				s.Events[0].Time,
				s.Links[0].TraceID,
				plainMap(s.Attributes),
				plainMap(s.Events[0].Attributes),
				plainMap(s.Links[0].Attributes),
				plainMap(s.Source.Resource),
			)
			if got != want {
				r.Fatalf("%s:\n got %s\nwant %s", encoding, got, want)
			}
		}
	})
}

func TestLogRecords(t *testing.T) {
	logs := plog.NewLogs()
	record := logs.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
	record.SetTraceID(pcommon.TraceID{1})
	record.SetSpanID(pcommon.SpanID{2})
	record.SetObservedTimestamp(7)
	record.Attributes().PutStr("event.name", "gen_ai.choice")
	record.Body().SetEmptyMap().PutStr("password", "opensesame")
	asProtobuf, _ := (&plog.ProtoMarshaler{}).MarshalLogs(logs)
	asJSON, _ := (&plog.JSONMarshaler{}).MarshalLogs(logs)
	transcoded, err := otlp.LogsFromJSON(asJSON)
	if err != nil {
		t.Fatal(err)
	}
	for _, request := range [][]byte{asProtobuf, transcoded} {
		var got string
		err := otlp.Each(request, func(_ *otlp.Origin, record []byte) {
			trace, span, valid, _ := otlp.LogIDs(record)
			cleaned, redacted, _ := otlp.CleanLog(record)
			event := otlp.DecodeLog(cleaned)
			got = fmt.Sprintln(trace[0], span[0], valid, redacted, event.Name, event.Time, event.Body.Text())
		})
		if want := `1 2 true 1 gen_ai.choice 7 {"password":"[redacted]"}` + "\n"; got != want || err != nil {
			t.Errorf("got %s (%v)", got, err)
		}
	}
}
