package handlers

import (
	"strings"

	"divergent/internal/domain"
	"divergent/views/settings"
)

// Criteria lists the criteria, with an editor for a new one or the one named.
func (v *Visit) Criteria() error {
	all, err := v.api.Criteria(v.ctx)
	if err != nil {
		return err
	}
	var editing domain.Criterion
	for _, criterion := range all.Criteria {
		if criterion.Name == v.QueryParam("edit") {
			editing = criterion
		}
	}
	queues, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	return v.render(settings.Criteria(all.Criteria, editing, queues.Queues))
}

// SetCriterion saves the editor.
func (v *Visit) SetCriterion() error {
	if err := domain.CheckScoreName("name", v.text("name")); err != nil {
		return err
	}
	if err := v.refuseToOverwrite(v.text("name")); err != nil {
		return err
	}
	rule, err := v.criterionRule()
	if err != nil {
		return err
	}
	rule.Title = domain.Optional(v.text("title"))
	rule.HigherIsBetter = new(v.FormValue("lower_is_better") == "")
	rule.Description = domain.Optional(v.text("description"))
	_, err = v.api.SetCriterion(v.ctx, v.text("name"), rule)
	if err != nil {
		return err
	}
	return v.goTo("/settings/criteria")
}

// refuseToOverwrite keeps a criterion that the editor wasn't opened on.
func (v *Visit) refuseToOverwrite(name string) error {
	all, err := v.api.Criteria(v.ctx)
	if err != nil {
		return err
	}
	for _, criterion := range all.Criteria {
		switch opened := v.FormValue("version"); {
		case criterion.Name != name:
		case opened == "":
			return domain.Invalid("name", "%s is taken; choose another, or edit that criterion in the list above", name)
		case opened != settings.CriterionVersion(criterion):
			return domain.Errorf(domain.Conflict, "this criterion was changed after you opened it; reload to see how")
		}
	}
	return nil
}

// criterionRule reads the fields of the kind that was chosen. The other kinds' fields are ignored.
func (v *Visit) criterionRule() (domain.CriterionRule, error) {
	switch v.FormValue("kind") {
	case settings.KindYesNo:
		return domain.CriterionRule{DataType: domain.Boolean}, nil
	case settings.KindScale:
		return v.scaleRule()
	case settings.KindRange:
		return v.rangeRule()
	default:
		return v.categoriesRule(), nil
	}
}

func (v *Visit) scaleRule() (rule domain.CriterionRule, err error) {
	rule = domain.CriterionRule{DataType: domain.Numeric, Step: new(1.0), Ordered: true}
	rule.Min, err = v.number("from")
	if err != nil {
		return rule, err
	}
	rule.Max, err = v.number("to")
	if err != nil {
		return rule, err
	}
	if rule.Min == nil {
		return rule, domain.Invalid("from", "is required: the scale's lowest number")
	}
	if choices := rule.Choices(); len(choices) < 2 || choices[len(choices)-1].Number != *rule.Max {
		return rule, domain.Invalid("to", "must be 1 to 10 whole steps above “From”")
	}
	return rule, nil
}

func (v *Visit) rangeRule() (rule domain.CriterionRule, err error) {
	rule = domain.CriterionRule{DataType: domain.Numeric, Ordered: v.FormValue("ranks") != ""}
	rule.Min, err = v.number("min")
	if err != nil {
		return rule, err
	}
	rule.Max, err = v.number("max")
	if err != nil {
		return rule, err
	}
	rule.Step, err = v.number("step")
	return rule, err
}

func (v *Visit) categoriesRule() domain.CriterionRule {
	rule := domain.CriterionRule{DataType: domain.Categorical, Ordered: v.FormValue("ordered") != ""}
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
	return rule
}

// DeleteCriterion deletes one. Its scores stay.
func (v *Visit) DeleteCriterion() error {
	_, err := v.api.DeleteCriterion(v.ctx, v.FormValue("name"))
	if err != nil {
		return err
	}
	return v.goTo("/settings/criteria")
}
