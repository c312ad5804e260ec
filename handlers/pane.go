package handlers

import (
	"divergent/internal/domain"
	"divergent/views/review"
)

// Pane is what changes when another span is selected: its content, and its scores.
func (v *Visit) Pane() error {
	detail, err := v.traceFor(v.Param("trace"), v.spanParam())
	if err != nil {
		return err
	}
	pane, err := v.pane(detail, v.spanParam(), v.QueryParam("previous"))
	if err != nil {
		return err
	}
	return v.render(review.PaneSwap(pane))
}

func (v *Visit) pane(detail domain.TraceDetail, spanID, previousID string) (review.Pane, error) {
	return v.paneFrom(domain.Viewpoint{}, detail, spanID, previousID)
}

func (v *Visit) paneFrom(
	viewpoint domain.Viewpoint,
	detail domain.TraceDetail,
	spanID, previousID string,
) (review.Pane, error) {
	content, err := v.reading(detail, spanID, previousID)
	if err != nil {
		return review.Pane{}, err
	}
	scores, err := v.scorePanel(viewpoint, detail.Trace, spanID)
	if err != nil {
		return review.Pane{}, err
	}
	notes, err := v.notesPanel(viewpoint, detail.Trace.ID, spanID)
	return review.Pane{Reading: content, Scores: scores, Notes: notes}, err
}

func (v *Visit) scorePanel(viewpoint domain.Viewpoint, trace domain.Trace, spanID string) (review.ScorePanel, error) {
	names, err := v.api.ScoreNamesFrom(v.ctx, viewpoint)
	if err != nil {
		return review.ScorePanel{}, err
	}
	annotations, err := v.api.AnnotationsFrom(v.ctx, trace.ID, viewpoint)
	return review.ScorePanel{Trace: trace, SpanID: spanID, Names: names.Names, Annotations: annotations}, err
}
