package genai_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit/captures"
)

type attrs = map[string]any

// spanWith sends attributes through the wire format, as ingest would.
func spanWith(t testing.TB, attributes attrs) *otlp.Span {
	t.Helper()
	traces := ptrace.NewTraces()
	target := traces.ResourceSpans().AppendEmpty().ScopeSpans().AppendEmpty().Spans().AppendEmpty().Attributes()
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		put(t, target.PutEmpty(key), attributes[key])
	}
	request, err := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	if err != nil {
		t.Fatal(err)
	}
	return decodeRequest(t, request)[0]
}

// put is FromRaw with maps in the order of their keys.
func put(t testing.TB, target pcommon.Value, value any) {
	switch value := value.(type) {
	case attrs:
		fields := target.SetEmptyMap()
		for _, key := range slices.Sorted(maps.Keys(value)) {
			put(t, fields.PutEmpty(key), value[key])
		}
	case []any:
		list := target.SetEmptySlice()
		for _, item := range value {
			put(t, list.AppendEmpty(), item)
		}
	default:
		if err := target.FromRaw(value); err != nil {
			t.Fatal(err)
		}
	}
}

func valueOf(t testing.TB, value any) otlp.Value {
	return spanWith(t, attrs{"value": value}).Attributes.Get("value")
}

func spanEvent(t testing.TB, name string, attributes attrs) otlp.Event {
	return otlp.Event{Name: name, Attributes: spanWith(t, attributes).Attributes}
}

func logRecord(t testing.TB, name string, body any) otlp.Event {
	return otlp.Event{Name: name, Body: valueOf(t, body)}
}

func decodeRequest(t testing.TB, request []byte) (spans []*otlp.Span) {
	t.Helper()
	err := otlp.Each(request, func(origin *otlp.Origin, record []byte) {
		cleaned, _, err := otlp.CleanSpan(record)
		if err != nil {
			t.Fatal(err)
		}
		span := otlp.DecodeSpan(cleaned, origin.Decode())
		spans = append(spans, &span)
	})
	if err != nil {
		t.Fatal(err)
	}
	return spans
}

// capturedSpans are a capture's spans under their ids.
func capturedSpans(t testing.TB, capture captures.Capture) map[string]*otlp.Span {
	t.Helper()
	spans := map[string]*otlp.Span{}
	for _, request := range capture.Requests {
		body := request.Body
		if request.ContentType == "application/json" {
			var err error
			body, err = otlp.TracesFromJSON(body)
			if err != nil {
				t.Fatal(err)
			}
		}
		for _, span := range decodeRequest(t, body) {
			spans[fmt.Sprintf("%x", span.ID)] = span
		}
	}
	return spans
}

// encode fails on invalid JSON, invalid UTF-8 and repeated keys.
func encode(t testing.TB, content *domain.Content) string {
	t.Helper()
	encoded, err := json.Marshal(content)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoded)
}

func wantJSON(t testing.TB, content *domain.Content, want string) {
	t.Helper()
	if got := encode(t, content); got != want {
		t.Errorf("\n got %.2000s\nwant %.2000s", got, want)
	}
}

func rolesOf(content *domain.Content) (roles []string) {
	for _, message := range domain.OrZero(content).Messages {
		roles = append(roles, message.Role)
	}
	return roles
}

// These write the JSON that tests expect.

func chat(messages ...string) string { return `{"messages":[` + join(messages) + `]}` }

func turn(role string, parts ...string) string {
	return `{"role":"` + role + `","parts":[` + join(parts) + `]}`
}

func says(content string) string { return fmt.Sprintf(`{"type":"text","content":%q}`, content) }

func join(list []string) string { return strings.Join(list, ",") }
