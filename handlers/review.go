package handlers

import (
	"net/http"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/reading"
	"divergent/views/review"
)

// Review shows the reviewer's next item or, to amend it, one that they name.
func (v *Visit) Review() error {
	page, err := v.reviewPage(v.QueryParam("item"))
	if err != nil {
		return err
	}
	return v.render(review.Page(page))
}

func (v *Visit) reviewPage(itemID string) (page review.Screen, err error) {
	queueID := v.Param("queue")
	page.Claim, err = v.api.Claim(v.ctx, queueID)
	if err != nil {
		return page, err
	}
	page.Queue, err = v.api.Queue(v.ctx, queueID)
	if err != nil {
		return page, err
	}
	page.Item = page.Claim.Item
	if itemID != "" {
		named, err := v.api.Item(v.ctx, queueID, itemID)
		if err != nil {
			return page, err
		}
		page.Item = &named.Item
	}
	if page.Item == nil {
		return page, nil
	}
	spanID := domain.OrZero(page.Item.SpanID)
	detail, err := v.api.WholeTrace(v.ctx, page.Item.TraceID)
	if err != nil {
		return page, err
	}
	page.Tree = reading.NewTree(detail, spanID)
	page.Pane, err = v.pane(detail, spanID, page.Tree.PreviousCall())
	if err != nil {
		return page, err
	}
	if page.Queue.Blind {
		hideOthers(&page.Pane.Scores, v.caller.Author)
	}
	return page, nil
}

// hideOthers makes a lead, whom the API lets see everything, a reviewer like any other.
func hideOthers(panel *review.ScorePanel, me domain.Author) {
	said := &panel.Annotations
	said.Scores = slices.DeleteFunc(said.Scores, func(score domain.Score) bool { return score.Author != me })
	said.Corrections = slices.DeleteFunc(said.Corrections, func(c domain.Correction) bool { return c.Author != me })
	said.Rulings = nil
	// Values in use may be what others answered on this very item.
	for i := range panel.Names {
		panel.Names[i].Values = nil
	}
}

// advance shows the next item.
func (v *Visit) advance() error {
	if !v.isHtmx() {
		return v.goTo(layout.QueueURL(v.Param("queue"), "/review"))
	}
	page, err := v.reviewPage("")
	if err != nil {
		return err
	}
	return v.render(review.Body(page))
}

// Submit stores the reviewer's answers.
func (v *Visit) Submit() error {
	var review domain.Review
	for _, name := range v.form()["criteria"] {
		answer, given, err := v.answer("."+name, domain.DataType(v.FormValue("type."+name)))
		if !given {
			err = domain.Errorf(domain.InvalidRequest, "answer this, or choose “Can’t judge”")
		}
		if err != nil {
			problem := domain.AsError(err)
			problem.Field = "scores." + name
			return problem
		}
		answer.Name = name
		review.Scores = append(review.Scores, answer)
	}
	_, err := v.api.Submit(v.ctx, v.Param("queue"), v.Param("item"), review)
	if err != nil {
		return err
	}
	return v.advance()
}

// Skip leaves the item to others.
func (v *Visit) Skip() error {
	_, err := v.api.Skip(v.ctx, v.Param("queue"), v.Param("item"), "")
	if unlessGone(err) != nil {
		return err
	}
	return v.advance()
}

// Flag brings the item to a lead's notice.
func (v *Visit) Flag() error {
	_, err := v.api.Flag(v.ctx, v.Param("queue"), v.Param("item"), v.text("reason"))
	if err != nil {
		return err
	}
	return v.advance()
}

// Renew keeps an open tab's lease.
func (v *Visit) Renew() error {
	result, err := v.api.Renew(v.ctx, v.Param("queue"), v.Param("item"))
	if err != nil {
		return err
	}
	if result.Item.LeaseUntil == nil {
		return v.render(review.LeaseLost())
	}
	return v.NoContent(http.StatusNoContent)
}
