package workload_test

import (
	"bytes"
	"iter"
	"reflect"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const seed workload.Seed = 1

func encode(t *testing.T, request ptrace.Traces) []byte {
	return testkit.Must((&ptrace.ProtoMarshaler{}).MarshalTraces(request))(t)
}

func wire(t *testing.T, spans iter.Seq[workload.Span]) (all []byte) {
	for request := range workload.Requests(spans, workload.SpansPerRequest) {
		all = append(all, encode(t, request)...)
	}
	return all
}

func between(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	t.Logf("%s: %.3f", what, got)
	if got < low || got > high {
		t.Errorf("%s is %.3f, want %g to %g", what, got, low, high)
	}
}

func TestASeedAlwaysGivesTheSameWorkload(t *testing.T) {
	first := wire(t, workload.Agents(seed.Traces(1024)))
	if !bytes.HasPrefix(wire(t, workload.Agents(seed.Traces(2048))), first) {
		t.Error("a larger workload doesn't start with the smaller one")
	}
	if bytes.Equal(wire(t, workload.Agents((seed+1).Traces(1024))), first) {
		t.Error("another seed gave the same spans")
	}
	if first, again := seed.Facts(5).Scores(), seed.Facts(5).Scores(); !reflect.DeepEqual(first, again) {
		t.Errorf("scores were %v, then %v", first, again)
	}
}

func TestAgentTracesHaveTheStatedShape(t *testing.T) {
	traces := seed.Traces(16_000)
	encoder := testkit.Must(zstd.NewWriter(nil))(t)
	var spans, sent, compressed, failed, secrets, openInference float64
	words := map[string]bool{}
	for _, trace := range traces {
		written := trace.Agent()
		root := written[len(written)-1]
		if len(written) != trace.Spans || !root.ParentSpanID().IsEmpty() ||
			trace.Failed != (root.Status().Code() == ptrace.StatusCodeError) {
			t.Fatalf("trace %d differs from its facts", trace.Number)
		}
		if trace.Failed {
			failed++
		}
		if answer, ok := root.Attributes().Get("output.value"); ok {
			openInference++
			for word := range strings.FieldsSeq(strings.ToLower(answer.Str())) {
				words[strings.Trim(word, ".,")] = true
			}
		}
		data := encode(t, workload.Request(written))
		spans += float64(len(written))
		sent += float64(len(data))
		compressed += float64(len(encoder.EncodeAll(data, nil)))
		secrets += float64(min(1, bytes.Count(data, []byte("ghp_"))))
	}
	count := float64(len(traces))
	between(t, "spans a trace", spans/count, 8, 8)
	between(t, "bytes a trace", sent/count, 19_000, 21_500)
	between(t, "a trace's compressed size over its size", compressed/sent, 0.21, 0.25)
	between(t, "the share that failed", failed/count, 0.02, 0.04)
	between(t, "the share with a secret", secrets/count, 0.004, 0.02)
	between(t, "the share in OpenInference", openInference/count, 0.4, 0.6)
	between(t, "distinct words", float64(len(words)), 5000, 8000)
}

func TestStreamedTracesComeInThreeRequestsWithTheRootLast(t *testing.T) {
	const spansPerRequest = 16
	traces := seed.Traces(4096)
	requestsOf := map[int]map[int]bool{}
	ended := map[int]bool{}
	sent := 0
	for span := range workload.Streamed(traces) {
		number := span.Of.Number
		if ended[number] {
			t.Fatalf("trace %d has a span after its root", number)
		}
		if requestsOf[number] == nil {
			requestsOf[number] = map[int]bool{}
		}
		requestsOf[number][sent/spansPerRequest] = true
		ended[number] = span.ParentSpanID().IsEmpty()
		sent++
	}
	parts := 0
	for _, trace := range traces {
		requests := len(requestsOf[trace.Number])
		if requests < 3 || !ended[trace.Number] {
			t.Fatalf("trace %d is in %d requests; root sent: %t", trace.Number, requests, ended[trace.Number])
		}
		parts += requests
	}
	testkit.Equal(t, "spans sent", sent, 4096)
	// At the start and the end, the end of a request may fall inside a part.
	between(t, "requests a trace", float64(parts)/float64(len(traces)), 3, 3.1)
}

func TestSmallTracesAreThreeSpansOf4kB(t *testing.T) {
	traces := seed.Traces(4096)
	testkit.Equal(t, "spans", len(traces[0].Small()), 3)
	sent := wire(t, workload.Whole(traces, (*workload.Facts).Small))
	between(t, "bytes a trace", float64(len(sent)/len(traces)), 3800, 4300)
}

// inputs lists what each model call was sent, without the bracket that closes the list.
func inputs(spans iter.Seq[workload.Span]) iter.Seq2[workload.Span, string] {
	return func(yield func(workload.Span, string) bool) {
		for span := range spans {
			input, _ := span.Attributes().Get("gen_ai.input.messages")
			if strings.HasPrefix(span.Name(), "chat ") && !yield(span, strings.TrimSuffix(input.Str(), "]")) {
				return
			}
		}
	}
}

func TestEachCallOfARunOrAChatResendsTheOneBefore(t *testing.T) {
	for name, shape := range map[string]struct {
		spans               iter.Seq[workload.Span]
		calls, traces, size int
	}{
		"run":  {seed.Facts(0).LongRun(), workload.RunSteps, 1, 400_000},
		"chat": {workload.ImageChat(seed.Traces(800)), workload.ChatTurns, workload.ChatTurns, workload.ImageBytes},
	} {
		calls, before := 0, ""
		traces, sessions := map[int]bool{}, map[string]bool{}
		for span, input := range inputs(shape.spans) {
			if len(input) <= len(before) || !strings.HasPrefix(input, before) {
				t.Fatalf("call %d of the %s doesn't add to the one before", calls, name)
			}
			calls++
			before = input
			traces[span.Of.Number], sessions[span.Of.Session] = true, true
		}
		testkit.Equal(t, name+": calls, traces and sessions", []int{calls, len(traces), len(sessions)},
			[]int{shape.calls, shape.traces, 1})
		between(t, name+": the last input's bytes", float64(len(before)), float64(shape.size), 2*float64(shape.size))
	}
}

func TestScoresAndRareValuesAreInProportion(t *testing.T) {
	types := map[domain.DataType]int{}
	rare := 0
	for _, trace := range seed.Traces(100_000) {
		for _, score := range trace.Scores() {
			types[testkit.Must(score.Clean())(t).Value.Type]++
		}
		if trace.Model == workload.Models.Rare {
			rare++
		}
	}
	if want := (map[domain.DataType]int{domain.Numeric: 12_500, domain.Boolean: 5000, domain.Categorical: 2500}); !reflect.DeepEqual(
		types,
		want,
	) ||
		rare != 5 {
		t.Errorf("got scores %v and %d rare models, want %v and 5", types, rare, want)
	}
}
