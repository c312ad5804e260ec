package handlers

import (
	"net/http"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/reading"
	"divergent/views/review"
	"divergent/views/traces"
)

func (v *Visit) spanParam() string { return strings.ToLower(v.text("span")) }

// Trace is the trace page.
func (v *Visit) Trace() error {
	detail, err := v.api.WholeTrace(v.ctx, v.Param("trace"))
	if err != nil {
		return err
	}
	var calls first
	page := traces.TracePage{Filter: v.filter(), Tree: reading.NewTree(detail, v.spanParam())}
	page.Pane = v.pane(&calls, detail, v.spanParam(), page.Tree.PreviousCall())
	page.Tree.MarkScores(page.Pane.Scores.Annotations.Scores)
	page.Neighbours, err = v.api.Neighbours(v.ctx, detail.Trace.ID, page.Filter)
	if inputError(err) == nil && !domain.HasCode(err, domain.NotFound) {
		take(0, err)(&calls) // a link with a stale filter still opens its trace
	}
	return v.show(&calls, traces.Trace(page))
}

// Pane is what changes when another span is selected: its content, and its scores.
func (v *Visit) Pane() error {
	detail, err := v.traceFor(v.Param("trace"), v.spanParam())
	if err != nil {
		return err
	}
	var calls first
	return v.show(&calls, review.PaneSwap(v.pane(&calls, detail, v.spanParam(), v.QueryParam("previous"))))
}

// Reading is the content alone, with nobody's scores: for reviewing, and for showing long content in full.
func (v *Visit) Reading() error {
	detail, err := v.traceFor(v.Param("trace"), v.spanParam())
	if err != nil {
		return err
	}
	var calls first
	content := v.reading(&calls, detail, v.spanParam(), v.QueryParam("previous"))
	content.Full = v.QueryParam("full") != ""
	return v.show(&calls, reading.View(content))
}

// traceFor loads a trace, with its spans only if its conversation is to be shown.
func (v *Visit) traceFor(traceID, spanID string) (domain.TraceDetail, error) {
	if spanID == "" {
		return v.api.WholeTrace(v.ctx, traceID)
	}
	return v.api.Trace(v.ctx, traceID, domain.SpanQuery{Limit: 1})
}

func (v *Visit) pane(calls *first, detail domain.TraceDetail, spanID, previousID string) review.Pane {
	return review.Pane{
		Reading: v.reading(calls, detail, spanID, previousID),
		Scores: review.ScorePanel{
			Trace:  detail.Trace,
			SpanID: spanID,
			Names: take(
				v.api.ScoreNames(v.ctx),
			)(
				calls,
			).Names,
			Annotations: take(v.api.Annotations(v.ctx, detail.Trace.ID))(calls),
		},
	}
}

// reading loads a span, with the model call before it, or else the trace's conversation with its steps.
func (v *Visit) reading(calls *first, detail domain.TraceDetail, spanID, previousID string) reading.Reading {
	traceID := detail.Trace.ID
	reading := reading.Reading{TraceID: traceID}
	if spanID != "" {
		reading.Span = new(take(v.api.Span(v.ctx, traceID, spanID))(calls))
		if previousID != "" {
			reading.Previous = new(take(v.api.Span(v.ctx, traceID, previousID))(calls))
		}
		return reading
	}
	reading.Conversation = take(v.api.Conversation(v.ctx, traceID))(calls)
	reading.TellStory(detail.Spans, func(id string) domain.Span { return take(v.api.Span(v.ctx, traceID, id))(calls) })
	return reading
}

// Raw is a span as the API gives it.
func (v *Visit) Raw() error {
	span, err := v.api.Span(v.ctx, v.Param("trace"), v.spanParam())
	return v.show(&first{err}, reading.Raw(span))
}

// Find lists the spans that hold some text, for the tree to mark.
func (v *Visit) Find() error {
	found, err := v.api.FindInTrace(v.ctx, v.Param("trace"), v.QueryParam("q"))
	if err != nil {
		return err
	}
	return v.JSON(http.StatusOK, found)
}

// DeleteTrace deletes a trace, and returns to the list.
func (v *Visit) DeleteTrace() error {
	_, err := v.api.DeleteTrace(v.ctx, v.Param("trace"))
	return v.goTo(layout.TracesURL(v.filter()), err)
}
