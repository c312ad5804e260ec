package handlers

import (
	"divergent/internal/domain"
	"divergent/views/audit"
)

// chooseSides takes the two latest versions or, if the values aren't all versions, the two commonest.
func (v *Visit) chooseSides(page *audit.Comparison) error {
	values := page.SideValues()
	if len(values) < 2 {
		return nil
	}
	for _, candidates := range [][]string{values, values[:2]} {
		if versions, areVersions := domain.InVersionOrder(candidates); areVersions {
			page.Query.A, page.Query.B = versions[len(versions)-2], versions[len(versions)-1]
			return nil
		}
	}
	page.Query.A, page.Query.B = values[0], values[1]
	return v.orderSidesByTime(&page.Query)
}

// orderSidesByTime makes the side that was seen last the side in question.
func (v *Visit) orderSidesByTime(query *domain.CompareQuery) error {
	sides, err := query.Sides()
	if err != nil {
		return nil //nolint:nilerr // the comparison says what is wrong
	}
	var lastSeen [2]int64
	for i, side := range []domain.Filter{sides.A, sides.B} {
		newest, err := v.api.Traces(v.ctx, domain.TraceQuery{Filter: side, Limit: 1})
		if inputError(err) != nil {
			break // the comparison says what is wrong
		}
		if err != nil {
			return err
		}
		if len(newest.Traces) > 0 {
			lastSeen[i] = newest.Traces[0].StartedAt.UnixNano()
		}
	}
	if lastSeen[0] > lastSeen[1] {
		query.A, query.B = query.B, query.A
	}
	return nil
}
