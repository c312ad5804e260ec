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
	for request := range workload.Requests(spans) {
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

func TestSplitTracesSpanSeveralRequestsWithTheRootLast(t *testing.T) {
	traces := seed.Traces(4096)
	requestsOf := map[int]map[int]bool{}
	ended := map[int]bool{}
	sent := 0
	for span := range workload.Split(traces) {
		number := span.Of.Number
		if ended[number] {
			t.Fatalf("trace %d has a span after its root", number)
		}
		if requestsOf[number] == nil {
			requestsOf[number] = map[int]bool{}
		}
		requestsOf[number][sent/workload.SpansPerRequest] = true
		ended[number] = span.ParentSpanID().IsEmpty()
		sent++
	}
	for _, trace := range traces {
		if len(requestsOf[trace.Number]) < 3 || !ended[trace.Number] {
			t.Fatalf("trace %d is in %d requests; root sent: %t", trace.Number, len(requestsOf[trace.Number]),
				ended[trace.Number])
		}
	}
	for request := range workload.Requests(workload.Split(traces)) {
		if request.SpanCount() != workload.SpansPerRequest {
			t.Fatalf("a request has %d spans", request.SpanCount())
		}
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
