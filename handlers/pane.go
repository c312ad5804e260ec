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
	content, err := v.reading(detail, spanID, previousID)
	if err != nil {
		return review.Pane{}, err
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return review.Pane{}, err
	}
	annotations, err := v.api.Annotations(v.ctx, detail.Trace.ID)
	if err != nil {
		return review.Pane{}, err
	}
	scores := review.ScorePanel{Trace: detail.Trace, SpanID: spanID, Names: names.Names, Annotations: annotations}
	return review.Pane{Reading: content, Scores: scores}, nil
}
