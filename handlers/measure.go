package handlers

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// measureQuery reads what to count of a score. A categorical one has categories, of which one must be chosen.
// Unless the visitor chose, that is the best of them if they are in order, and otherwise none.
func (v *Visit) measureQuery(scope domain.AuditScope) (_ domain.MeasureQuery, categories []string, _ error) {
	query := domain.MeasureQuery{AuditScope: scope}
	names, err := v.api.ScoreNamesWith(v.ctx, scope.Name)
	if err != nil {
		return query, nil, err
	}
	name := layout.ScoreNamed(names.Names, scope.Name)
	criterion := domain.OrZero(name.Criterion)
	values := name.Values
	if len(criterion.Choices()) > 0 {
		values = criterion.Choices()
	}
	for _, value := range values {
		if value.Type == domain.Categorical && cmp.Or(scope.DataType, name.DataType) == domain.Categorical {
			categories = append(categories, value.Text)
		}
	}
	if len(categories) == 0 {
		return query, nil, nil
	}
	query.DataType = domain.Categorical
	query.Value = v.chosen("value")
	if query.Value != "" && !slices.Contains(categories, query.Value) {
		categories = append(categories, query.Value) // a rare one; or the API will say that there is none such
	}
	if query.Value == "" && criterion.Ordered {
		query.Value = layout.Pick(criterion.IsHigherBetter(), categories[len(categories)-1], categories[0])
	}
	return query, categories, nil
}
