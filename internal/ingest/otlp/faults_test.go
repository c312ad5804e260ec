package otlp_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/ingest/otlp"
)

func jsonRequest(spans ...string) []byte {
	return []byte(`{"resourceSpans":[{"scopeSpans":[{"spans":[` + strings.Join(spans, ",") + `]}]}]}`)
}

func TestNesting(t *testing.T) {
	nesters := map[string]func(pcommon.Value) pcommon.Value{
		"arrays": func(value pcommon.Value) pcommon.Value { return value.SetEmptySlice().AppendEmpty() },
		"maps":   func(value pcommon.Value) pcommon.Value { return value.SetEmptyMap().PutEmpty("k") },
	}
	for encoding, codec := range encodings {
		for shape, nest := range nesters {
			for depth, want := range map[int]error{otlp.MaxNesting: nil, otlp.MaxNesting + 1: otlp.ErrTooDeep,
				1000: otlp.ErrTooDeep} {
				traces, span := newSpan()
				value := span.Events().AppendEmpty().Attributes().PutEmpty("deep")
				for range depth {
					value = nest(value)
				}
				value.SetStr("bottom")
				request, _ := codec.MarshalTraces(traces)
				if _, err := codec.read(request); !errors.Is(err, want) {
					t.Errorf("%s, %s %d deep: got %v, want %v", encoding, shape, depth, err, want)
				}
			}
		}
	}
}

func TestInvalidUTF8IsReplaced(t *testing.T) {
	traces, span := newSpan()
	span.SetName("a\xff\x00b")
	span.Attributes().PutStr("k\xff", "v\xff")
	request, _ := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	fromProtobuf, protobufErr := read(request)
	fromJSON, jsonErr := readJSON(
		jsonRequest(
			`{"name":"a` + "\xff" + `\u0000b","attributes":[{"key":"k\ud800","value":{"stringValue":"v` + "\xff" +
				`"}}]}`,
		),
	)
	if err := errors.Join(protobufErr, jsonErr); err != nil {
		t.Fatal(err)
	}
	for _, got := range []otlp.Span{fromProtobuf[0], fromJSON[0]} {
		if got.Name != "a\ufffd\x00b" || got.Attributes.Text("k\ufffd") != "v\ufffd" {
			t.Errorf("got %q with %s", got.Name, got.Attributes.AppendJSON(nil))
		}
	}
}

func TestJSONValues(t *testing.T) {
	for value, want := range map[string]string{
		`{"doubleValue":null}`: `null`, `{}`: `null`, `null`: `null`, `{"futureValue":1}`: `null`,
		`{"doubleValue":"NaN"}`: `"NaN"`, `{"doubleValue":"-Infinity"}`: `"-Infinity"`,
		`{"intValue":9007199254740993}`: `9007199254740993`, `{"intValue":"-9007199254740993"}`: `-9007199254740993`,
		`{"intValue":1e3}`: `1000`, `{"string_value":"a"}`: `"a"`, `{"bytesValue":"/w=="}`: `"/w=="`,
		`{"bytesValue":"_w"}`: `"/w=="`,
		`{"intValue":1e21}`:   `1e+21`, `{"arrayValue":{"values":[null,{"boolValue":false}]}}`: `[null,false]`,
	} {
		spans, err := readJSON(jsonRequest(`{"attributes":[{"key":"k","value":` + value + `}]}`))
		if err != nil {
			t.Errorf("%s: %v", value, err)
		} else if got := string(spans[0].Attributes.AppendJSON(nil)); got != `{"k":`+want+`}` {
			t.Errorf("%s gave %s, want %s", value, got, want)
		}
	}
}

func TestABadIDSpoilsOnlyItsSpan(t *testing.T) {
	const trace, span = "0AF7651916CD43DD8448EB211C80319c", "b7ad6b7169203331"
	tests := []struct {
		trace, span, parent string
		valid               bool
	}{
		{trace, span, "", true},
		{trace, span, span, true},
		{trace, span, strings.Repeat("0", 16), true},
		{
			"",
			span,
			"",
			false,
		},
		{trace, "", "", false},
		{strings.Repeat("0", 32), span, "", false},
		{trace, strings.Repeat("0", 16), "", false},
		{
			span,
			span,
			"",
			false,
		},
		{trace, "not hexadecimal!", "", false},
		{"CvdlGRbNQ92ESOshHIAxnA==", "t61rcWkgMzE=", "", true}, // as protobuf's own JSON writes them
		{"t61rcWkgMzE=", span, "", false},
		{trace, span, "abcd", false},
	}
	var spans []string
	for _, test := range tests {
		spans = append(spans,
			fmt.Sprintf(`{"traceId":%q,"spanId":%q,"parentSpanId":%q}`, test.trace, test.span, test.parent))
	}
	request, err := otlp.TracesFromJSON(jsonRequest(spans...))
	if err != nil {
		t.Fatal(err)
	}
	seen := 0
	err = otlp.Each(request, func(_ *otlp.Origin, record []byte) {
		id, _, valid, err := otlp.SpanIDs(record)
		if valid != tests[seen].valid || err != nil || valid && !strings.EqualFold(fmt.Sprintf("%x", id), trace) {
			t.Errorf("%+v: got %x, %v, %v", tests[seen], id, valid, err)
		}
		seen++
	})
	if seen != len(tests) || err != nil {
		t.Errorf("saw %d spans: %v", seen, err)
	}
}

func TestASpanNeverEndsBeforeItStarts(t *testing.T) {
	spans, err := readJSON(
		jsonRequest(`{"startTimeUnixNano":"9","endTimeUnixNano":"5"}`, `{"endTimeUnixNano":9}`,
			`{"startTimeUnixNano":9}`),
	)
	if err != nil || len(spans) != 3 {
		t.Fatal(err)
	}
	for _, span := range spans {
		if span.Start != 9 || span.End != 9 {
			t.Errorf("runs from %d to %d", span.Start, span.End)
		}
	}
}

func TestMalformedRequestsAreRefused(t *testing.T) {
	for _, request := range []string{`[]`, `{"resourceSpans":{}}`, `{"resourceSpans":[`, `{} {}`,
		string(jsonRequest(`{"name":7}`))} {
		if _, err := readJSON([]byte(request)); err == nil {
			t.Errorf("%s was accepted", request)
		}
	}
	for _, request := range []string{"\x0a\x05ab", "\x08\x01", "\xff"} {
		if _, err := read([]byte(request)); !errors.Is(err, otlp.ErrMalformed) {
			t.Errorf("%q gave %v", request, err)
		}
	}
}

func TestCleaningRedactsEveryPartOfASpan(t *testing.T) {
	secret := "sk-" + strings.Repeat("a1B2", 10)
	traces, span := newSpan()
	span.SetName(secret)
	span.Status().SetMessage("bad key " + secret)
	span.Events().AppendEmpty().Attributes().PutEmptyBytes("body").FromRaw([]byte(secret))
	span.Attributes().PutEmptySlice("http.request.header.authorization").AppendEmpty().SetStr("open sesame")
	span.Attributes().PutEmptyMap("password").PutStr("type", "string")
	request, _ := (&ptrace.ProtoMarshaler{}).MarshalTraces(traces)
	var cleaned []byte
	var redacted int
	if err := otlp.Each(
		request,
		func(_ *otlp.Origin, record []byte) { cleaned, redacted, _ = otlp.CleanSpan(record) },
	); err != nil {
		t.Fatal(err)
	}
	attributes := string(otlp.DecodeSpan(cleaned, nil).Attributes.AppendJSON(nil))
	if redacted != 4 || strings.Contains(string(cleaned), secret) ||
		attributes != `{"http.request.header.authorization":["[redacted]"],"password":{"type":"string"}}` {
		t.Errorf("redacted %d, leaving %q", redacted, cleaned)
	}
}
