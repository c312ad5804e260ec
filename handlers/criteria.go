package handlers

import (
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/settings"
)

// Criteria lists the criteria, with an editor for a new one or the one named.
func (v *Visit) Criteria() error {
	criteria, err := v.api.Criteria(v.ctx)
	var editing domain.Criterion
	if at := slices.IndexFunc(
		criteria.Criteria,
		func(c domain.Criterion) bool { return c.Name == v.QueryParam("edit") },
	); at >= 0 {
		editing = criteria.Criteria[at]
	}
	return v.show(&first{err}, settings.Criteria(criteria.Criteria, editing))
}

// SetCriterion saves the editor. Each kind of criterion has its own fields, and the others' are ignored.
func (v *Visit) SetCriterion() error {
	calls := &first{domain.CheckScoreName("name", v.text("name"))}
	rule := domain.CriterionRule{DataType: domain.Numeric, Description: domain.Optional(v.text("description"))}
	switch v.FormValue("kind") {
	case settings.KindYesNo:
		rule.DataType = domain.Boolean
	case settings.KindScale:
		rule.Min = take(v.number("from"))(calls)
		rule.Max = take(v.number("to"))(calls)
		rule.Step = new(1.0)
		rule.Ordered = true
		if calls.err == nil && len(rule.Choices()) < 2 {
			return domain.Invalid("to", "must be 1 to 10 above the scale's start")
		}
	case settings.KindRange:
		rule.Min = take(v.number("min"))(calls)
		rule.Max = take(v.number("max"))(calls)
		rule.Step = take(v.number("step"))(calls)
		rule.Ordered = v.FormValue("ranks") != ""
	default:
		rule.DataType = domain.Categorical
		rule.Ordered = v.FormValue("ordered") != ""
		meanings := v.form()["meaning"]
		for i, value := range v.form()["categories"] {
			category := domain.CriterionCategory{Value: strings.TrimSpace(value)}
			if i < len(meanings) {
				category.Description = domain.Optional(strings.TrimSpace(meanings[i]))
			}
			if category.Value != "" || category.Description != nil {
				rule.Categories = append(rule.Categories, category)
			}
		}
	}
	if calls.err == nil {
		take(v.api.SetCriterion(v.ctx, v.text("name"), rule))(calls)
	}
	return v.goTo("/settings/criteria", calls.err)
}

// DeleteCriterion deletes one. Its scores stay.
func (v *Visit) DeleteCriterion() error {
	_, err := v.api.DeleteCriterion(v.ctx, v.FormValue("name"))
	return v.goTo("/settings/criteria", err)
}
