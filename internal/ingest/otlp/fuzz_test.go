package otlp_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"testing"
	"unicode/utf8"

	"divergent/internal/ingest/otlp"
	"divergent/internal/testkit/captures"
)

// addCaptures seeds with the smaller captures: large inputs slow fuzzing to a crawl.
func addCaptures(f *testing.F, contentType string) {
	for _, capture := range captures.All(f) {
		for _, request := range capture.Requests {
			if request.ContentType == contentType && len(request.Body) < 6000 {
				f.Add(request.Body)
			}
		}
	}
}

// checkRecords reads every record as a span and as a log record, as either endpoint would.
func checkRecords(t *testing.T, request []byte) error {
	return otlp.Each(request, func(origin *otlp.Origin, record []byte) {
		_, _, _, _ = otlp.SpanIDs(record)
		_, _, _, _ = otlp.LogIDs(record)
		if cleaned, _, err := origin.Clean(); err == nil {
			checkJSON(t, cleaned.Decode().Resource.AppendJSON(nil))
		}
		if cleaned, _, err := otlp.CleanLog(record); err == nil {
			checkJSON(t, otlp.DecodeLog(cleaned).Body.AppendJSON(nil))
		}
		cleaned, _, err := otlp.CleanSpan(record)
		if err != nil {
			return
		}
		if again, redacted, err := otlp.CleanSpan(cleaned); !bytes.Equal(again, cleaned) || redacted > 0 || err != nil {
			t.Errorf("cleaning twice made %q of %q: %v", again, cleaned, err)
		}
		checkWrittenAsJSON(t, cleaned)
		span := otlp.DecodeSpan(cleaned, nil)
		if span.Start < 0 || span.End < span.Start || !utf8.ValidString(span.Name) ||
			!utf8.ValidString(span.StatusMessage) {
			t.Errorf("decoded %+v", span)
		}
		checkJSON(t, span.Attributes.AppendJSON(nil))
		for _, event := range span.Events {
			checkJSON(t, event.Attributes.AppendJSON(nil))
		}
	})
}

// checkWrittenAsJSON checks that a stored span can be exported, and read back.
func checkWrittenAsJSON(t *testing.T, span []byte) {
	writer := otlp.NewTraceJSON()
	writer.Add(&otlp.Origin{}, span)
	written := writer.Finish()
	checkJSON(t, written)
	if _, err := otlp.TracesFromJSON(written); err != nil {
		t.Errorf("%q can't be read back: %v", written, err)
	}
}

func checkJSON(t *testing.T, encoded []byte) {
	if !json.Valid(encoded) || !utf8.Valid(encoded) {
		t.Errorf("not JSON: %q", encoded)
	}
}

func FuzzProtobuf(f *testing.F) {
	addCaptures(f, "application/x-protobuf")
	small, _ := otlp.TracesFromJSON(nestedSeed)
	f.Add(small)
	f.Fuzz(func(t *testing.T, request []byte) {
		if err := checkRecords(t, request); err != nil && !errors.Is(err, otlp.ErrMalformed) {
			t.Error(err)
		}
	})
}

var nestedSeed = jsonRequest(
	`{"status":{"code":"STATUS_CODE_ERROR"},"attributes":[{"key":"password","value":{"arrayValue":{"values":[` +
		`{"doubleValue":"NaN"},{"bytesValue":"/w=="},{"kvlistValue":{"values":[{"key":"a","value":{"intValue":"1"}}]}}]}}}]}`,
)

func FuzzJSON(f *testing.F) {
	addCaptures(f, "application/json")
	f.Add(nestedSeed)
	f.Add([]byte(`{"resourceLogs":[{"scopeLogs":[{"logRecords":[{"eventName":"e","body":{"stringValue":"a"}}]}]}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, transcode := range []func([]byte) ([]byte, error){otlp.TracesFromJSON, otlp.LogsFromJSON} {
			if request, err := transcode(text); err == nil {
				if err := checkRecords(t, request); err != nil {
					t.Errorf("transcoding made bad protobuf: %v", err)
				}
			}
		}
	})
}
