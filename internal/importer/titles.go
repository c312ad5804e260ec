package importer

import (
	"context"
	"slices"

	"divergent/internal/domain"
)

// untitled is a name that had to be made valid. Only a criterion can keep what the file called it.
type untitled struct {
	name, title string
	values      []domain.Value // distinct; one more than a criterion can list, at most
	scores      int
	numbers     scale
}

// scale is from the least number to the most.
type scale struct{ least, most float64 }

// A name's numbers are taken for ratings if there are enough of them, and they reach both ends of a usual scale.
var usualScales = []scale{{1, 5}, {1, 7}, {1, 10}, {0, 10}}

const fewestForScale = 20

func (u *untitled) note(value domain.Value) {
	if u.scores == 0 {
		u.numbers = scale{value.Number, value.Number}
	}
	u.scores++
	u.numbers = scale{min(u.numbers.least, value.Number), max(u.numbers.most, value.Number)}
	if len(u.values) <= domain.MaxCategories && !slices.Contains(u.values, value) {
		u.values = append(u.values, value)
	}
}

// giveTitles makes a criterion for each name that was made valid, now that all its values are known.
func (s *sender) giveTitles(ctx context.Context) error {
	var criteria []placedCriterion
	for _, named := range s.names.untitled {
		if criterion, possible := named.criterion(); possible {
			criteria = append(criteria, placedCriterion{Criterion: criterion})
		}
	}
	return s.makeCriteria(ctx, criteria)
}

// criterion takes every value that was met. None can if they are of several types, or are too many categories.
func (u *untitled) criterion() (_ domain.Criterion, possible bool) {
	if len(u.values) == 0 {
		return domain.Criterion{}, false
	}
	slices.SortFunc(u.values, domain.Value.Compare)
	rule := domain.CriterionRule{Title: &u.title, DataType: u.values[0].Type}
	for _, value := range u.values {
		if value.Type != rule.DataType {
			return domain.Criterion{}, false
		}
		if value.Type == domain.Categorical {
			rule.Categories = append(rule.Categories, domain.CriterionCategory{Value: value.Text})
		}
	}
	if u.scores >= fewestForScale && slices.Contains(usualScales, u.numbers) {
		rule.Min, rule.Max = &u.numbers.least, &u.numbers.most // so that a reviewer's slip, like 42, is refused
	}
	return domain.Criterion{Name: u.name, CriterionRule: rule}, rule.Check() == nil
}
