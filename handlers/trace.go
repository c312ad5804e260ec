package handlers

import (
	"net/http"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/reading"
	"divergent/views/traces"
)

func (v *Visit) spanParam() string { return strings.ToLower(v.text("span")) }

// Trace is the trace page.
func (v *Visit) Trace() error {
	detail, err := v.api.WholeTrace(v.ctx, v.Param("trace"))
	if err != nil {
		return err
	}
	page := traces.TracePage{Place: v.place()}
	spanID := v.spanParam()
	if spanID != "" && !slices.ContainsFunc(detail.Spans, func(span domain.SpanRow) bool { return span.ID == spanID }) {
		page.MissingSpan = spanID
		spanID = ""
	}
	page.Tree = reading.NewTree(detail, spanID)
	page.Pane, err = v.pane(detail, spanID, page.Tree.PreviousCall())
	if err != nil {
		return err
	}
	page.Tree.MarkScores(page.Pane.Scores.Annotations.Scores)
	page.Neighbours, err = v.api.Neighbours(v.ctx, detail.Trace.ID, page.Place.List())
	isStaleFilter := inputError(err) != nil || domain.HasCode(err, domain.NotFound)
	if err != nil && !isStaleFilter && !v.caller.IsAnnotator() { // a link with a stale filter still opens its trace
		return err
	}
	return v.render(traces.Trace(page))
}

// Expiry says when a trace will be deleted.
func (v *Visit) Expiry() error {
	detail, err := v.api.Trace(v.ctx, v.Param("trace"), domain.SpanQuery{Limit: 1})
	if err != nil {
		return err
	}
	return v.render(traces.Expiry(detail.Trace))
}

// Find lists the spans that hold some text, for the tree to mark.
func (v *Visit) Find() error {
	found, err := v.api.FindInTrace(v.ctx, v.Param("trace"), v.QueryParam("q"))
	if err != nil {
		return err
	}
	return v.JSON(http.StatusOK, found)
}

// DeleteTrace deletes a trace, and returns to where it was opened from.
func (v *Visit) DeleteTrace() error {
	back := v.wayBack(v.Param("trace"))
	_, err := v.api.DeleteTrace(v.ctx, v.Param("trace"))
	if err != nil {
		return err
	}
	return v.goTo(back)
}

// DeleteTraceDialog asks first. It counts what would go when it opens, since scores come while the page is open.
func (v *Visit) DeleteTraceDialog() error {
	detail, err := v.api.Trace(v.ctx, v.Param("trace"), domain.SpanQuery{Limit: 1})
	if err != nil {
		return err
	}
	annotations, err := v.api.Annotations(v.ctx, detail.Trace.ID)
	if err != nil {
		return err
	}
	written, err := v.api.TraceNotes(v.ctx, detail.Trace.ID, domain.Viewpoint{})
	if err != nil {
		return err
	}
	return v.render(traces.DeleteDialog(detail.Trace, annotations, len(written.Notes), v.place()))
}
