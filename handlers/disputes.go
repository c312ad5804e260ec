package handlers

import (
	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
	"divergent/views/review"
)

// Disputes lists where people disagree, for a lead to rule on.
func (v *Visit) Disputes() error {
	return v.audit("/audit/disputes", func(frame audit.Frame) (templ.Component, error) {
		query := domain.DisputeQuery{
			AuditQuery: frame.Query,
			Ruled:      v.QueryParam("ruled") == "true",
			After:      v.QueryParam("after"),
		}
		page, err := v.api.Disputes(v.ctx, query)
		if err != nil {
			return nil, err
		}
		names, err := v.api.ScoreNames(v.ctx)
		if err != nil {
			return nil, err
		}
		return audit.Disputes(query, page, names.Names), nil
	})
}

// SetRuling gives, or withdraws, a lead's final word.
func (v *Visit) SetRuling() error {
	if v.FormValue("clear") != "" {
		_, err := v.api.DeleteRuling(v.ctx, v.Param("trace"), v.spanParam(), v.text("name"))
		if unlessGone(err) != nil {
			return err
		}
		return v.render(review.Cleared("Withdrawn"))
	}
	judgement, err := v.judgement()
	if err != nil {
		return err
	}
	_, err = v.api.SetRuling(v.ctx, v.Param("trace"), judgement)
	if err != nil {
		return err
	}
	return v.render(audit.Ruled())
}
