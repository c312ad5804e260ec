package mcp

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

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

type partOfSpan struct {
	oneSpan
	Media string `json:"media" enum:"link,inline" doc:"With inline, input and output hold base64 and not media:ID."`
	bounds
}

func getSpan(api *client.Client, ctx context.Context, in partOfSpan) (jsontext.Value, error) {
	read := api.LinkedSpan
	if in.Media == domain.MediaInline {
		read = api.Span
	}
	span, err := read(ctx, in.Trace, in.Span)
	if err != nil {
		return nil, err
	}
	return in.apply(span)
}

func traceTools() []tool {
	return []tool{
		newTool(about{"list_traces", "List traces", reads, domain.ToReadTraces,
			"List traces, newest first, each with its token and error counts and a preview of its input and output. " +
				"Filters combine with AND: errors=true finds failures, and unscored_by=me what you have yet to score. " +
				"sort=duration or tokens puts the slowest or largest first. With q, `match` is the passage found. " +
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
			name: "get_span", title: "Get a span", effect: reads, needs: domain.ToReadTraces.OrAnnotator(),
			text: "Get one span: its input and output (messages with text and tool calls, or a value), attributes, " +
				"events, and status_message, which says why it failed. Images, recordings and files are listed in " +
				"`media`, and stand in the messages as media:ID; get_media gives one." + aboutCuts,
		}, getSpan),

		newTool(about{
			name: "get_media", title: "Get an image or a file", effect: reads, needs: domain.ToReadTraces.OrAnnotator(),
			text: "Get an image, a recording or a file of up to 5 MB, from the `media` of get_span or get_session.",
		}, getMedia),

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
