// Package review holds the controls for scoring, and the review screen.
package review

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// Question is the control for one score name.
type Question struct {
	domain.ScoreName
	inRubric bool     // whether it shares its form with others, and takes "can't judge"
	sides    []choice // the answers, if it is about a pair
	Value    domain.Value
	Comment  string
	Answered bool // with a null value, "can't judge"
}

// field names one of the question's fields.
func (q Question) field(name string) string {
	if q.inRubric {
		return name + "." + q.Name
	}
	return name
}

// choice is an answer that takes one click, or one key.
type choice struct {
	value       domain.Value
	label       string // if not the value's own
	description string
	keys        string
}

// hint is the key to show on the choice, unless that is its value.
func (c choice) hint() string {
	key, _, _ := strings.Cut(c.keys, " ")
	if key == c.value.String() {
		return ""
	}
	return key
}

const maxUsedChoices = 8

// choices are the criterion's values or, without one, those in use.
func (q Question) choices() (all []choice) {
	if q.sides != nil {
		return q.sides
	}
	var values []domain.Value
	switch low, high, whole := wholeRange(q.Values); {
	case q.Criterion != nil:
		values = q.Criterion.Choices()
	case q.DataType == domain.Boolean:
		values = domain.CriterionRule{DataType: domain.Boolean}.Choices()
	case whole:
		values = domain.CriterionRule{Min: &low, Max: &high, Step: new(1.0)}.Choices()
	case q.DataType == domain.Categorical || len(q.Values) <= maxUsedChoices:
		values = slices.Clone(q.Values)
	}
	if !q.Value.IsNull() && !q.isTyped(values) && !slices.Contains(values, q.Value) {
		values = append(values, q.Value) // given before the criterion changed, or of another type
	}
	// On a scale of single digits, the key is the digit.
	_, _, byValue := wholeRange(values)
	for i, value := range values {
		c := choice{value: value}
		switch {
		case byValue && value.Number <= 9:
			c.keys = value.String()
		case byValue && values[0].Number > 0:
			c.keys = "10 0"
		case byValue:
			c.keys = "10"
		case !byValue && i < 9:
			c.keys = strconv.Itoa(i + 1)
		}
		if value.Type == domain.Boolean {
			c.keys = layout.ValueLabel(value)[:1] + " " + c.keys
		} else if q.Criterion != nil && q.Criterion.Rank(value.Text) >= 0 {
			c.description = domain.OrZero(q.Criterion.Categories[q.Criterion.Rank(value.Text)].Description)
		}
		all = append(all, c)
	}
	return all
}

// wholeRange guesses the scale that some small whole numbers are on: 0 to 1, 1 to 5, or up to 10.
func wholeRange(values []domain.Value) (low, high float64, whole bool) {
	low = 1
	for _, value := range values {
		if value.Type != domain.Numeric || value.Number != math.Trunc(value.Number) || value.Number < 0 ||
			value.Number > 10 {
			return 0, 0, false
		}
		low = min(low, value.Number)
		high = max(high, value.Number)
	}
	switch {
	case high > 5:
		high = 10
	case high > 1 || low == 1:
		high = 5
	default:
		high = 1
	}
	return low, high, len(values) > 0
}

// HasKeys reports whether some value can be given with one key.
func (q Question) HasKeys() bool {
	return slices.ContainsFunc(q.choices(), func(c choice) bool { return c.keys != "" })
}

// HasInput reports whether a value can be typed.
func (q Question) HasInput() bool {
	if q.sides != nil {
		return false
	}
	if q.Criterion != nil {
		return len(q.Criterion.Choices()) == 0
	}
	return q.DataType != domain.Boolean
}

// isTyped reports whether the value shows in the input, where it must read back as itself.
func (q Question) isTyped(choices []domain.Value) bool {
	reread, err := domain.ParseValue(q.Value.String(), "")
	return q.HasInput() && err == nil && reread == q.Value && !slices.Contains(choices, q.Value)
}

func (q Question) typed() string {
	if slices.ContainsFunc(q.choices(), func(c choice) bool { return c.value == q.Value }) {
		return ""
	}
	return q.Value.String()
}

func (q Question) placeholder() string {
	if q.Criterion != nil {
		return strings.TrimPrefix(q.Criterion.Accepts(), "a number ")
	}
	switch {
	case len(q.choices()) > 0:
		return "other…"
	case q.inRubric && q.DataType == domain.Numeric:
		return "a number"
	default:
		return "a number or a word"
	}
}

func (q Question) hasDescriptions() bool {
	return slices.ContainsFunc(q.choices(), func(c choice) bool { return c.description != "" })
}

func questionFor(names []domain.ScoreName, score domain.Score) Question {
	return questionWith(names, score.Name, score.Opinion())
}

// questionWith is a question that has been answered.
func questionWith(names []domain.ScoreName, name string, said domain.Opinion) Question {
	q := Question{ScoreName: layout.ScoreNamed(names, name), Value: said.Value, Comment: said.Comment, Answered: true}
	if q.DataType == "" && !said.Value.IsNull() {
		q.DataType = said.Value.Type
		q.Values = []domain.Value{said.Value}
	}
	return q
}

// takesNoMinus reports whether no answer starts with a minus, so that key can mean "can't judge" in the field too.
func (q Question) takesNoMinus() bool {
	return q.inRubric && q.Criterion != nil && q.Criterion.Min != nil && *q.Criterion.Min >= 0
}
