package handlers

import (
	"cmp"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/audit"
)

// Compare says whether one release, or other set of traces, scores better than another.
func (v *Visit) Compare() error {
	return v.audit(audit.ComparePath, func(frame audit.Frame) (templ.Component, error) {
		if frame.IsOfPairs() {
			return audit.ComparedAlready(frame), nil
		}
		page, err := v.comparison(frame)
		if err == nil && page.Query.A != "" && page.Query.B != "" && !page.NeedsCategory() {
			err = v.compare(&page)
		}
		page.Problem = inputError(err) // shown here and not by the frame, so that the choices stay
		if page.Problem == nil && err != nil {
			return nil, err
		}
		return audit.Compare(page), nil
	})
}

// comparison reads what the visitor wants compared, and chooses what they left open.
func (v *Visit) comparison(frame audit.Frame) (page audit.Comparison, err error) {
	page.Frame = frame
	page.Query = domain.CompareQuery{
		By: cmp.Or(v.text("by"), "version"), A: v.text("a"), B: v.text("b"),
		Judge: v.chosen("judge"), Match: v.text("match"),
		Changed: domain.Verdict(v.text("changed")), After: v.text("after"),
	}
	page.Tolerance = v.chosen("tolerance")
	page.Query.MeasureQuery, page.Categories, err = v.measureQuery(frame.Query.AuditScope)
	if err != nil {
		return page, err
	}
	// The box sends the category that it was ticked for, so that it doesn't hold for the next one.
	less := v.chosen("lower_is_better")
	page.Query.LowerIsBetter = less == "true" || (less != "" && less == page.Query.Value)
	page.Asked = page.Query
	page.Choices, err = v.api.CompareChoices(v.ctx, frame.Query.AuditScope)
	if err != nil || page.Query.A != "" || page.Query.B != "" {
		return page, err
	}
	return page, v.chooseSides(&page)
}

// compare gets the page's result. Unless the visitor chose whose scores count, it is people's if both sides have some.
func (v *Visit) compare(page *audit.Comparison) error {
	query := page.Query
	if query.Judge == domain.People {
		query.Judge = ""
	}
	result, err := v.api.Compare(v.ctx, query)
	if err != nil {
		return err
	}
	page.Result = &result // which the form's choices come from, even if the margin is refused
	needsJudge := page.Query.Judge == "" && min(result.A.Items, result.B.Items) == 0 && len(result.Judges) > 0
	if needsJudge {
		query.Judge = result.Judges[0].ID
		page.Query.Judge = query.Judge
	}
	query.Margin, err = marginIn(page.Tolerance, result.IsShare)
	if err != nil {
		return err
	}
	if needsJudge || (query.Margin > 0 && result.Verdict == domain.Unknown) {
		*page.Result, err = v.api.Compare(v.ctx, query)
		if err != nil {
			return err
		}
	}
	page.Sides, err = query.Sides()
	return err
}

// marginIn reads a typed margin. A share's is typed in points.
func marginIn(text string, isShare bool) (float64, error) {
	typed, err := numberIn("margin", text)
	margin := domain.OrZero(typed)
	switch {
	case err != nil || margin < 0:
		return 0, domain.Invalid("margin", "must be a number, 0 or more")
	case !isShare:
		return margin, nil
	case margin >= 100:
		return 0, domain.Invalid("margin", "must be less than 100 points")
	default:
		return margin / 100, nil
	}
}
