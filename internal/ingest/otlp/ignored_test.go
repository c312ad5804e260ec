package otlp_test

import (
	"errors"
	"slices"
	"testing"

	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit"
)

func TestJSONInAnotherShapeSaysWhatWasIgnored(t *testing.T) {
	for body, want := range map[string][]string{
		`{"data":[{"traceID":"d5e9","spans":[{}]}],"total":1}`: {`"data"`, `"total"`},
		`{"traceId":"d5e9","name":"ask"}`:                      {`"traceId"`, `"name"`},
		`{"resourceLogs":[{"scopeLogs":[]}]}`:                  {`"resourceLogs"`},
		`{"resourceSpans":[{"spans":[{}]},{"spans":[{}]}]}`:    {`"spans"`},
		`{"resourceSpans":[{"scopeSpans":[{"Spans":[{}]}]}]}`:  {`"Spans"`},
		`{"resourceSpans":[],"observations":[{}]}`:             {`"observations"`},
		`{}`: nil,
		`{"resourceSpans":[{"later":{"a":1}}],"next":1,"more":[]}`:        nil,
		`{"later":[1],"resourceSpans":[{"scopeSpans":[{"spans":[{}]}]}]}`: nil,
	} {
		_, err := otlp.TracesFromJSON([]byte(body))
		var got []string
		if ignored, ok := errors.AsType[*otlp.IgnoredError](err); ok {
			got = ignored.Names
		} else {
			testkit.Check(t, err)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: ignored %q, want %q", body, got, want)
		}
	}
}

func TestNamesFromBeforeOTLPWasStableAreRead(t *testing.T) {
	body := `{"resourceSpans":[{"instrumentationLibrarySpans":[
		{"instrumentationLibrary":{"name":"app"},"spans":[{"name":"ask"}]}]}]}`
	var got []string
	request := testkit.Must(otlp.TracesFromJSON([]byte(body)))(t)
	testkit.Check(t, otlp.Each(request, func(origin *otlp.Origin, record []byte) {
		span := otlp.DecodeSpan(record, origin.Decode())
		got = append(got, span.Source.ScopeName, span.Name)
	}))
	if !slices.Equal(got, []string{"app", "ask"}) {
		t.Errorf("got %q", got)
	}
}
