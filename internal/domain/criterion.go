package domain

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// MaxCategories bounds a criterion's list of categories.
const MaxCategories = 100

// CriterionRule says which values a score name takes.
type CriterionRule struct {
	DataType    DataType            `json:"data_type" enum:"numeric,boolean,categorical"`
	Title       *string             `json:"title" maxLength:"200" required:"false" doc:"What people see in place of the name; up to 200 characters."`
	Description *string             `json:"description" maxLength:"2000" required:"false" doc:"The question that reviewers answer; up to 2,000 characters."`
	Min         *float64            `json:"min" required:"false"`
	Max         *float64            `json:"max" required:"false"`
	Step        *float64            `json:"step" required:"false" doc:"Values are min (or 0) plus a whole number of steps."`
	Categories  []CriterionCategory `json:"categories" required:"false"`
	Ordered     bool                `json:"ordered" required:"false" doc:"Whether the categories, or the numbers, are ranks."`

	HigherIsBetter *bool `json:"higher_is_better,omitzero" required:"false" doc:"false if yes, or a high number, is bad news; true by default."`
}

// MaxTitleLength bounds the title of a criterion, or of a queue's question.
const MaxTitleLength = 200

// WithDefaults fills in what was left out.
func (r CriterionRule) WithDefaults() CriterionRule {
	r.Title = Optional(strings.TrimSpace(OrZero(r.Title)))
	r.HigherIsBetter = new(r.IsHigherBetter())
	return r
}

// IsHigherBetter reports whether yes, or a high number, is good news.
func (r CriterionRule) IsHigherBetter() bool { return r.HigherIsBetter == nil || *r.HigherIsBetter }

// CriterionCategory is one value that a categorical criterion takes.
type CriterionCategory struct {
	Value       string  `json:"value"`
	Description *string `json:"description" maxLength:"2000" required:"false"`
}

// Criterion says how a score name is judged.
type Criterion struct {
	Name string `json:"name"`
	CriterionRule
}

// Label is what people see the criterion as.
func (c Criterion) Label() string { return cmp.Or(OrZero(c.Title), c.Name) }

// Label is what people see the name as.
func (n ScoreName) Label() string { return cmp.Or(OrZero(OrZero(n.Criterion).Title), n.Name) }

// Criteria lists an org's criteria by name.
type Criteria struct {
	Criteria []Criterion `json:"criteria"`
}

// Check refuses a rule that contradicts itself.
func (r CriterionRule) Check() error {
	switch {
	case r.DataType != Numeric && r.DataType != Boolean && r.DataType != Categorical:
		return errBadDataType()
	case r.DataType != Numeric && (r.Min != nil || r.Max != nil || r.Step != nil):
		return Invalid("min", "and max and step are only for a numeric criterion")
	case r.Min != nil && r.Max != nil && *r.Min >= *r.Max:
		return Invalid("max", "must be greater than min")
	case r.Step != nil && *r.Step <= 0:
		return Invalid("step", "must be greater than 0")
	case r.Min != nil && r.Max != nil && r.Step != nil && r.isStepTooLong():
		return Invalid("step", "is longer than the whole range, so %s would be the only value", Number(*r.Min))
	case r.DataType != Categorical && len(r.Categories) > 0:
		return Invalid("categories", "are only for a categorical criterion")
	case r.DataType == Categorical && (len(r.Categories) == 0 || len(r.Categories) > MaxCategories):
		return Invalid("categories", "must list 1 to %d values", MaxCategories)
	}
	for i, category := range r.Categories {
		if Category(category.Value).Check() != nil {
			return Invalid("categories", "must each have a value of 1 to %d characters", MaxCategoryLength)
		}
		if r.Rank(category.Value) != i {
			return Invalid("categories", "lists %q twice", category.Value)
		}
		if err := CheckComment("categories", OrZero(category.Description)); err != nil {
			return err
		}
	}
	if err := checkText("title", OrZero(r.Title), MaxTitleLength); err != nil {
		return err
	}
	return CheckComment("description", OrZero(r.Description))
}

func (r CriterionRule) isStepTooLong() bool { return (*r.Max-*r.Min) / *r.Step < 1-stepTolerance }

// stepTolerance allows for binary fractions, in which 0.3 is not quite three steps of 0.1.
const stepTolerance = 1e-6

// Rank is a category's place in the list, or -1.
func (r CriterionRule) Rank(value string) int {
	return slices.IndexFunc(r.Categories, func(category CriterionCategory) bool { return category.Value == value })
}

// Accept refuses a value that doesn't fit the criterion.
func (c Criterion) Accept(value Value) error {
	fits := value.Type == c.DataType
	switch {
	case fits && c.DataType == Categorical:
		fits = c.Rank(value.Text) >= 0
	case fits && c.DataType == Numeric:
		fits = (c.Min == nil || value.Number >= *c.Min) && (c.Max == nil || value.Number <= *c.Max) &&
			c.onStep(value.Number)
	}
	if !fits {
		return Invalid("value", "for %s must be %s", c.Name, c.Accepts())
	}
	return nil
}

func (r CriterionRule) onStep(number float64) bool {
	if r.Step == nil {
		return true
	}
	steps := (number - OrZero(r.Min)) / *r.Step
	return math.Abs(steps-math.Round(steps)) < stepTolerance
}

// Accepts says in words which values fit.
func (r CriterionRule) Accepts() string {
	switch r.DataType {
	case Boolean:
		return "true or false"
	case Categorical:
		values := make([]string, len(r.Categories))
		for i, category := range r.Categories {
			values[i] = category.Value
		}
		return "one of " + strings.Join(values, ", ")
	}
	words := "a number"
	if r.Min != nil {
		words += " from " + Number(*r.Min).String()
	}
	if r.Max != nil {
		words += " up to " + Number(*r.Max).String()
	}
	if r.Step != nil {
		words += " in steps of " + Number(*r.Step).String()
	}
	return words
}

// maxScalePoints is the longest numeric scale that is shown as buttons: 0 to 10.
const maxScalePoints = 11

// Choices lists every value that fits, or nothing if there are too many to pick from.
func (r CriterionRule) Choices() (choices []Value) {
	switch {
	case r.DataType == Boolean:
		return []Value{Bool(true), Bool(false)}
	case r.DataType == Categorical:
		for _, category := range r.Categories {
			choices = append(choices, Category(category.Value))
		}
	case r.Min != nil && r.Max != nil && r.Step != nil && (*r.Max-*r.Min) / *r.Step < maxScalePoints:
		for i := range maxScalePoints {
			if point := math.Round((*r.Min+float64(i)**r.Step)*1e9) / 1e9; point <= *r.Max {
				choices = append(choices, Number(point))
			}
		}
	}
	return choices
}
