package api

import (
	"context"

	"divergent/internal/domain"
)

// InTrace is the {trace} in a path.
type InTrace struct {
	Trace string `path:"trace" doc:"32 hex characters."`
}

func byTrace[Out any](serve func(context.Context, domain.Caller, string) (Out, error)) func(context.Context, domain.Caller, *InTrace) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, in *InTrace) (Out, error) {
		return serve(ctx, caller, in.Trace)
	}
}

func (a *API) traceRoutes() {
	read := domain.ToReadTraces
	handle(a, Route{"list_traces", "GET /api/traces", read, "List traces, newest first"}, withQuery(a.store.Traces))
	handle(a, Route{"get_activity", "GET /api/activity", read, "Count matching traces and errors over time"}, withQuery(a.store.Activity))
	handle(a, Route{"get_suggestions", "GET /api/suggestions", read, "List recent values for each filter"}, noInput(a.store.Suggestions))

	type pageOfSpans struct {
		InTrace
		domain.SpanQuery
	}
	handle(a, Route{"get_trace", "GET /api/traces/{trace}", read, "Get a trace and a page of its spans"},
		func(ctx context.Context, caller domain.Caller, in *pageOfSpans) (domain.TraceDetail, error) {
			return a.store.Trace(ctx, caller, in.Trace, in.SpanQuery)
		})

	type oneSpan struct {
		InTrace
		Span string `path:"span" doc:"16 hex characters."`
	}
	handle(a, Route{"get_span", "GET /api/traces/{trace}/spans/{span}", read, "Get a span with all its content"},
		func(ctx context.Context, caller domain.Caller, in *oneSpan) (domain.Span, error) {
			return a.store.Span(ctx, caller, in.Trace, in.Span)
		})
	handle(a, Route{"get_conversation", "GET /api/traces/{trace}/conversation", read, "Get a trace's own input and output"}, byTrace(a.store.Conversation))

	type find struct {
		InTrace
		Q string `query:"q" maxLength:"1000" doc:"1 to 1,000 characters to find, in any letter case."`
	}
	handle(a, Route{"find_in_trace", "GET /api/traces/{trace}/find", read, "List the spans that hold some text"},
		func(ctx context.Context, caller domain.Caller, in *find) (domain.Found, error) {
			return a.store.FindInTrace(ctx, caller, in.Trace, in.Q)
		})

	type inList struct {
		InTrace
		domain.Filter
	}
	handle(a, Route{"get_neighbours", "GET /api/traces/{trace}/neighbours", read, "Get the traces on either side in a filtered list"},
		func(ctx context.Context, caller domain.Caller, in *inList) (domain.Neighbours, error) {
			return a.store.Neighbours(ctx, caller, in.Trace, in.Filter)
		})
	handle(a, Route{"delete_trace", "DELETE /api/traces/{trace}", domain.ToWrite, "Delete a trace and all that was said of it"}, byTrace(a.store.DeleteTrace))
}
