package sample

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"image/png"
	"reflect"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/ingest/otlp"
)

var testNow = time.Date(2026, time.March, 11, 3, 30, 0, 123, time.UTC)

// decode reads a request as ingest does. The root comes first.
func decode(t *testing.T, trace Trace) (spans []otlp.Span) {
	t.Helper()
	err := otlp.Each(trace.Request, func(origin *otlp.Origin, record []byte) {
		traceID, _, valid, err := otlp.SpanIDs(record)
		if err != nil || !valid || hex.EncodeToString(traceID[:]) != trace.ID {
			t.Fatalf("a span of %s has bad ids: %v", trace.ID, err)
		}
		cleaned, redacted, err := otlp.CleanSpan(record)
		if err != nil || redacted > 0 {
			t.Fatalf("cleaning a span of %s redacted %d: %v", trace.ID, redacted, err)
		}
		spans = append(spans, otlp.DecodeSpan(cleaned, origin.Decode()))
	})
	if err != nil || len(spans) < 2 {
		t.Fatalf("%s has %d spans: %v", trace.ID, len(spans), err)
	}
	return spans
}

func TestEveryRequestIsAWholeTraceMarkedAsGenerated(t *testing.T) {
	for _, trace := range Generate(testNow, 7).Traces {
		if bytes.Contains(trace.Request, []byte("{order}")) {
			t.Errorf("%s has a placeholder left in it", trace.ID)
		}
		seen := map[otlp.SpanID]otlp.Span{}
		for i, s := range decode(t, trace) {
			if s.Source.Resource.Text("divergent.sample") != "generated" {
				t.Errorf("%s is not marked as generated", s.Name)
			}
			if parent, found := seen[s.ParentID]; i > 0 && (!found || s.Start < parent.Start || s.End > parent.End) {
				t.Errorf("%s is not within its parent", s.Name)
			}
			if age := trace.ReceivedAt.Sub(time.Unix(0, s.End)); age < 0 || age > time.Minute || s.End == s.Start {
				t.Errorf("%s took %d ns and ended %v before it arrived", s.Name, s.End-s.Start, age)
			}
			for _, key := range []string{"gen_ai.input.messages", "gen_ai.output.messages", "gen_ai.tool.call.arguments", "gen_ai.tool.call.result"} {
				if text := s.Attributes.Text(key); text != "" && !json.Valid([]byte(text)) {
					t.Errorf("%s is not JSON: %s", key, text)
				}
			}
			seen[s.ID] = s
		}
	}
}

func TestTheProductUnderstandsEveryTrace(t *testing.T) {
	kinds := map[string]bool{}
	unanswered := 0
	for _, trace := range Generate(testNow, 7).Traces {
		spans := decode(t, trace)
		root := genai.Read(&spans[0])
		if root.SessionID == "" || root.UserID == "" || root.Environment == "" ||
			genai.Question(genai.Input(&spans[0])) == "" {
			t.Errorf("the root of %s lacks its question or some of %+v", trace.ID, root)
		}
		if genai.Output(&spans[0]) == nil {
			unanswered++
		}
		for _, s := range spans {
			facts := genai.Read(&s)
			kinds[string(facts.Kind)] = true
			if strings.HasPrefix(s.Name, "chat ") && s.StatusCode == otlp.StatusOK &&
				(facts.Model == "" || facts.OutputTokens <= 0 || len(genai.Input(&s).Messages) < 2 || len(genai.Output(&s).Messages) != 1) {
				t.Errorf("a model call of %s lacks its messages or some of %+v", trace.ID, facts)
			}
		}
	}
	if len(kinds) != 5 || unanswered == 0 || unanswered > 5 {
		t.Errorf("there are spans of the kinds %v, and %d traces with no answer", kinds, unanswered)
	}
}

func TestScriptsNameOnlyWhatTheirAppHas(t *testing.T) {
	turns := 0
	for _, c := range loadConversations() {
		for _, turn := range c.Turns {
			turns++
			for _, st := range turn.Steps {
				failures := []string{st.Fail}
				for _, call := range st.Calls {
					failures = append(failures, call.Retried, call.Error)
					if c.app.Tools[call.Tool].Description == "" || call.Args == "" || (call.Result == "") == (call.Error == "") {
						t.Errorf("%q has a bad call to %s", turn.User, call.Tool)
					}
				}
				for _, name := range failures {
					if name != "" && c.app.Failures[name].Stack == "" {
						t.Errorf("%s has no failure %s", c.app.Service, name)
					}
				}
				for _, id := range st.Retrieve {
					if c.app.Documents[id] == "" {
						t.Errorf("%s has no document %s", c.app.Service, id)
					}
				}
			}
		}
	}
	if turns < 40 {
		t.Errorf("there are only %d distinct exchanges", turns)
	}
}

func TestTheNewestDozenAreVaried(t *testing.T) {
	traces := Generate(testNow, 7).Traces
	questions := map[string]bool{}
	services := map[string]bool{}
	var all strings.Builder
	var image []byte
	for _, trace := range traces[len(traces)-12:] {
		root := decode(t, trace)[0]
		input := root.Attributes.Text("gen_ai.input.messages")
		questions[input+root.Attributes.Text("input.value")] = true
		services[root.Source.Resource.Text("service.name")] = true
		all.Write(trace.Request)
		if _, blob, found := strings.Cut(input, `"image/png","content":`); found {
			if err := json.NewDecoder(strings.NewReader(blob)).Decode(&image); err != nil {
				t.Fatal(err)
			}
		}
	}
	if len(questions) != 12 || len(services) != 4 {
		t.Errorf("they have %d questions from %d apps", len(questions), len(services))
	}
	for _, feature := range []string{"```python", "|---|", domain.PartReasoning, "Traceback", "RETRIEVER", "ますか", "任务", "طلب", "höflich"} {
		if !strings.Contains(all.String(), feature) {
			t.Errorf("none has %q", feature)
		}
	}
	if _, err := png.Decode(bytes.NewReader(image)); err != nil {
		t.Errorf("none has a readable image: %v", err)
	}
}

func TestArrivalsFillTwoWeeksWithADailyRhythm(t *testing.T) {
	byDay, byNight := 0, 0
	for seed := range uint64(10) {
		traces := Generate(testNow, seed).Traces
		oldest := testNow.Sub(traces[0].ReceivedAt)
		newest := testNow.Sub(traces[len(traces)-1].ReceivedAt)
		if oldest < 12*24*time.Hour || oldest > 14*24*time.Hour || newest < time.Minute || newest > 10*time.Minute {
			t.Errorf("seed %d: traces are from %v to %v old", seed, newest, oldest)
		}
		for i, trace := range traces {
			if i > 0 && trace.ReceivedAt.UnixMicro() <= traces[i-1].ReceivedAt.UnixMicro() {
				t.Errorf("seed %d: trace %d is not after the one before", seed, i)
			}
			if hour := trace.ReceivedAt.Hour(); hour >= 8 && hour < 20 {
				byDay++
			} else {
				byNight++
			}
		}
	}
	if byDay < 2*byNight {
		t.Errorf("%d arrive by day and %d by night", byDay, byNight)
	}
}

func TestTheSeedDecidesTheIDs(t *testing.T) {
	first := Generate(testNow, 1)
	if !reflect.DeepEqual(first, Generate(testNow, 1)) {
		t.Error("the same arguments gave different data")
	}
	ids := map[string]bool{}
	for _, trace := range append(first.Traces, Generate(testNow, 2).Traces...) {
		if ids[trace.ID] {
			t.Errorf("%s comes twice", trace.ID)
		}
		ids[trace.ID] = true
	}
}

func BenchmarkGenerate(b *testing.B) {
	for b.Loop() {
		Generate(testNow, 1)
	}
}
