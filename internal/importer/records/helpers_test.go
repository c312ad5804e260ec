package records_test

import (
	"encoding/hex"
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
	"divergent/internal/importer/records"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

// reading is what a file gave, in forms that are easy to compare.
type reading struct {
	layout   records.Layout
	spans    []otlp.Span
	traceIDs []string
	traces   []string // "question -> answer"
	scores   []string // "name=value@author"
	problems []string // "row 3: why"
	found    format.Collected
}

func read(t testing.TB, file string, mapping records.Mapping) (got reading) {
	t.Helper()
	options := records.Options{
		Name: "file.csv", Mapping: mapping,
		OnLayout: func(layout records.Layout) { got.layout = layout }, OnSession: func() {},
		IsStopped: func() bool { return false },
	}
	if err := records.Format([]byte(file), options).Read(strings.NewReader(file), &got.found); err != nil {
		got.found.Problem(format.Place{}, err)
	}
	for _, request := range got.found.Requests {
		if err := otlp.Each(request.Body, got.addSpan); err != nil {
			t.Fatal(err)
		}
	}
	for _, score := range got.found.Scores {
		got.scores = append(got.scores, fmt.Sprintf("%s=%s@%s", score.Name, score.Value.JSON(), score.Author.Name))
	}
	for _, problem := range got.found.Problems {
		got.problems = append(got.problems, problem.Place.String()+": "+problem.Message)
	}
	return got
}

func (r *reading) addSpan(origin *otlp.Origin, record []byte) {
	span := otlp.DecodeSpan(record, origin.Decode())
	r.spans = append(r.spans, span)
	if span.ParentID != (otlp.SpanID{}) {
		return
	}
	trace, _, _, _ := otlp.SpanIDs(record)
	r.traceIDs = append(r.traceIDs, hex.EncodeToString(trace[:]))
	r.traces = append(r.traces, genai.Question(genai.Input(&span))+" -> "+genai.Answer(genai.Output(&span)))
}

// started lists when each span did.
func (r reading) started() (times []string) {
	for _, span := range r.spans {
		times = append(times, time.Unix(0, span.Start).UTC().Format(time.RFC3339Nano))
	}
	return times
}

// steps lists the tool calls, as "name(arguments) = result".
func (r reading) steps() (calls []string) {
	for _, span := range r.spans {
		if genai.Read(&span).Kind == domain.KindTool {
			arguments, result := span.Attributes.Text("gen_ai.tool.call.arguments"), genai.Answer(genai.Output(&span))
			calls = append(calls, fmt.Sprintf("%s(%s) = %s", span.Name, arguments, result))
		}
	}
	return calls
}

func labelled(fields ...string) (mapping records.Mapping) {
	for _, field := range fields {
		mapping.Labels = append(mapping.Labels, records.Label{Field: field})
	}
	return mapping
}
