package workload

import (
	"iter"
	"slices"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// SpansPerRequest is the batch size of OpenTelemetry's SDKs.
const SpansPerRequest = 512

// Agents yields agent traces, one after another.
func Agents(traces []Facts) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := range traces {
			for _, span := range traces[i].Agent() {
				if !yield(span) {
					return
				}
			}
		}
	}
}

// Split yields the spans of Agents as a busy app ends them. So many traces run at once
// that each is spread over three or more requests, with its root in the last.
func Split(traces []Facts) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for group := range slices.Chunk(traces, SpansPerRequest/2) {
			running := make([][]Span, len(group))
			for i := range group {
				running[i] = group[i].Agent()
			}
			for len(running) > 0 {
				for i, spans := range running {
					running[i] = spans[1:]
					if !yield(spans[0]) {
						return
					}
				}
				running = slices.DeleteFunc(running, func(spans []Span) bool { return len(spans) == 0 })
			}
		}
	}
}

// Uniform yields traces whose spans are all written by Facts.Tiny or Facts.Step, with each root last.
func Uniform(traces []Facts, write func(*Facts, int) Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := range traces {
			for index := range traces[i].Spans {
				if !yield(write(&traces[i], (index+1)%traces[i].Spans)) {
					return
				}
			}
		}
	}
}

// Requests cuts spans into batches, wherever in a trace that falls, as an exporter does.
func Requests(spans iter.Seq[Span]) iter.Seq[ptrace.Traces] {
	return func(yield func(ptrace.Traces) bool) {
		var batch []Span
		for span := range spans {
			batch = append(batch, span)
			if len(batch) == SpansPerRequest {
				if !yield(Request(batch)) {
					return
				}
				batch = batch[:0]
			}
		}
		if len(batch) > 0 {
			yield(Request(batch))
		}
	}
}

// Request moves spans into one export, under a resource for each service and environment.
func Request(spans []Span) ptrace.Traces {
	request := ptrace.NewTraces()
	scopes := map[[2]string]ptrace.ScopeSpans{}
	for _, span := range spans {
		origin := [2]string{span.Of.Service, span.Of.Environment}
		if _, known := scopes[origin]; !known {
			resource := request.ResourceSpans().AppendEmpty()
			attributes := resource.Resource().Attributes()
			attributes.PutStr("service.name", span.Of.Service)
			attributes.PutStr("deployment.environment.name", span.Of.Environment)
			attributes.PutStr("telemetry.sdk.name", "opentelemetry")
			attributes.PutStr("telemetry.sdk.language", "python")
			scopes[origin] = resource.ScopeSpans().AppendEmpty()
			scopes[origin].Scope().SetName("agent.instrumentation")
		}
		span.MoveTo(scopes[origin].Spans().AppendEmpty())
	}
	return request
}
