package handlers

import (
	"net/http"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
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
	page := traces.TracePage{Filter: v.filter(), Tree: reading.NewTree(detail, v.spanParam())}
	page.Pane, err = v.pane(detail, v.spanParam(), page.Tree.PreviousCall())
	if err != nil {
		return err
	}
	page.Tree.MarkScores(page.Pane.Scores.Annotations.Scores)
	page.Neighbours, err = v.api.Neighbours(v.ctx, detail.Trace.ID, page.Filter)
	isStaleFilter := inputError(err) != nil || domain.HasCode(err, domain.NotFound)
	if err != nil && !isStaleFilter { // a link with a stale filter still opens its trace
		return err
	}
	return v.render(traces.Trace(page))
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
	if err != nil {
		return err
	}
	return v.goTo(layout.TracesURL(v.filter()))
}
