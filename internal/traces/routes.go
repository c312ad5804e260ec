// Package traces lists, filters and reads stored traces.
package traces

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/store"

	"divergent/internal/domain"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
	// ScoresOf gives some traces' scores by trace id. Package scores has them, and imports this one.
	ScoresOf func(tx *store.Tx, keys []int64) map[string][]domain.Score
}

// InSpan is the {trace} and {span} in a path.
type InSpan struct {
	api.InTrace
	Span string `path:"span" doc:"16 hex characters."`
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	read := domain.ToReadTraces
	api.Handle(a, api.Route{
		ID: "list_traces", Pattern: "GET /api/traces", Needs: read,
		Summary: "List traces, newest first or sorted",
	}, api.WithQuery(s.Traces))
	api.Handle(a, api.Route{
		ID: "get_activity", Pattern: "GET /api/activity", Needs: read,
		Summary: "Count matching traces and errors over time",
	}, api.WithQuery(s.Activity))
	api.Handle(a, api.Route{
		ID: "get_suggestions", Pattern: "GET /api/suggestions", Needs: read,
		Summary: "List recent values for each filter",
	}, api.NoInput(s.Suggestions))

	type pageOfSpans struct {
		api.InTrace
		domain.SpanQuery
	}
	api.Handle(a, api.Route{
		ID: "get_trace", Pattern: "GET /api/traces/{trace}", Needs: read.OrAnnotator(),
		Summary: "Get a trace and a page of its spans",
	}, func(ctx context.Context, caller domain.Caller, in *pageOfSpans) (domain.TraceDetail, error) {
		return s.Trace(ctx, caller, in.Trace, in.SpanQuery)
	})

	type oneSpan struct {
		InSpan
		domain.ContentQuery
	}
	api.Handle(a, api.Route{
		ID: "get_span", Pattern: "GET /api/traces/{trace}/spans/{span}", Needs: read.OrAnnotator(),
		Summary: "Get a span with all its content",
	}, func(ctx context.Context, caller domain.Caller, in *oneSpan) (domain.Span, error) {
		return s.Span(ctx, caller, in.Trace, in.Span, in.ContentQuery)
	})
	s.mediaRoute(a)
	s.pairRoute(a)
	s.viewRoutes(a)

	type ownContent struct {
		api.InTrace
		domain.ContentQuery
	}
	api.Handle(a, api.Route{
		ID: "get_conversation", Pattern: "GET /api/traces/{trace}/conversation", Needs: read.OrAnnotator(),
		Summary: "Get a trace's own input and output",
	}, func(ctx context.Context, caller domain.Caller, in *ownContent) (domain.Conversation, error) {
		return s.Conversation(ctx, caller, in.Trace, in.ContentQuery)
	})

	type find struct {
		api.InTrace
		Q string `query:"q" maxLength:"1000" doc:"1 to 1,000 characters to find, in any letter case."`
	}
	api.Handle(a, api.Route{
		ID: "find_in_trace", Pattern: "GET /api/traces/{trace}/find", Needs: read.OrAnnotator(),
		Summary: "List the spans that hold some text",
	}, func(ctx context.Context, caller domain.Caller, in *find) (domain.Found, error) {
		return s.FindInTrace(ctx, caller, in.Trace, in.Q)
	})

	type inList struct {
		api.InTrace
		domain.SortedFilter
	}
	api.Handle(a, api.Route{
		ID: "get_neighbours", Pattern: "GET /api/traces/{trace}/neighbours", Needs: read,
		Summary: "Get the traces on either side in a filtered list",
	}, func(ctx context.Context, caller domain.Caller, in *inList) (domain.Neighbours, error) {
		return s.Neighbours(ctx, caller, in.Trace, in.SortedFilter)
	})
}
