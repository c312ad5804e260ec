package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type onTrace struct {
	Trace string `json:"trace" required:"true" doc:"A trace id: 32 hex characters."`
}

type pageOfSpans struct {
	onTrace
	domain.SpanQuery
}

type oneSpan struct {
	onTrace
	Span string `json:"span" required:"true" doc:"A span id from get_trace: 16 hex characters."`
}

func traceTools() []tool {
	return []tool{
		newTool(about{"list_traces", "List traces", reads, domain.ToReadTraces,
			"List traces, newest first, each with its token and error counts and a preview of its input and output. " +
				"Filters combine with AND: errors=true finds failures, and unscored_by=me what you have yet to score. " +
				"For the next page, pass the reply's `older` as `before`; it is null on the last.",
		}, (*client.Client).Traces),

		newTool(about{
			"get_trace",
			"Get a trace",
			reads,
			domain.ToReadTraces.OrAnnotator(),
			"Get a trace's summary and its spans in order of start: id, parent_id, name, kind, status, model, tokens and timing, without content. " +
				"A failed span has status \"error\"; open it with get_span. For more spans, pass the reply's `spans_next` as `after` until it is null.",
		}, func(api *client.Client, ctx context.Context, in pageOfSpans) (domain.TraceDetail, error) {
			return api.Trace(ctx, in.Trace, in.SpanQuery)
		}),

		newTool(about{
			"get_span",
			"Get a span",
			reads,
			domain.ToReadTraces.OrAnnotator(),
			"Get one span in full: its input and output (messages with text and tool calls, or a value), attributes, events, " +
				"and status_message, which says why it failed. The reply can be large, so choose spans with get_trace first.",
		}, func(api *client.Client, ctx context.Context, in oneSpan) (domain.Span, error) {
			return api.Span(ctx, in.Trace, in.Span)
		}),

		newTool(about{
			"delete_trace",
			"Delete a trace",
			replaces,
			domain.ToWrite,
			"Delete a trace for good, with its spans, everyone's scores, their history and its queue items. This can't be undone, so do it only when asked to.",
		}, func(api *client.Client, ctx context.Context, in onTrace) (domain.Deleted, error) {
			return api.DeleteTrace(ctx, in.Trace)
		}),
	}
}
