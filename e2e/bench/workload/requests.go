package workload

import (
	"iter"

	"go.opentelemetry.io/collector/pdata/ptrace"
)

// SpansPerRequest is the batch size of OpenTelemetry's SDKs.
const SpansPerRequest = 512

// Agents yields agent traces, one after another.
func Agents(traces []Facts) iter.Seq[Span] { return Whole(traces, (*Facts).Agent) }

// Whole yields traces that are written by Facts.Agent or Facts.Small, one after another.
func Whole(traces []Facts, write func(*Facts) []Span) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := range traces {
			for _, span := range write(&traces[i]) {
				if !yield(span) {
					return
				}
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

// Requests cuts spans into batches of one size, wherever in a trace that falls, as an exporter does.
func Requests(spans iter.Seq[Span], size int) iter.Seq[ptrace.Traces] {
	return func(yield func(ptrace.Traces) bool) {
		var batch []Span
		for span := range spans {
			batch = append(batch, span)
			if len(batch) == size {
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
