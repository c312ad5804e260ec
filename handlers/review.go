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
	return v.show(&first{err}, review.Page(page))
}

func (v *Visit) reviewPage(itemID string) (page review.Screen, _ error) {
	var calls first
	queueID := v.Param("queue")
	page.Claim = take(v.api.Claim(v.ctx, queueID))(&calls)
	page.Queue = take(v.api.Queue(v.ctx, queueID))(&calls)
	page.Item = page.Claim.Item
	if itemID != "" {
		page.Item = new(take(v.api.Item(v.ctx, queueID, itemID))(&calls).Item)
	}
	if page.Item == nil || calls.err != nil {
		return page, calls.err
	}
	spanID := domain.OrZero(page.Item.SpanID)
	detail := take(v.api.WholeTrace(v.ctx, page.Item.TraceID))(&calls)
	page.Tree = reading.NewTree(detail, spanID)
	page.Pane = v.pane(&calls, detail, spanID, page.Tree.PreviousCall())
	if page.Queue.Blind {
		// The API lets a lead see everything, but here they are a reviewer like any other.
		said, me := &page.Pane.Scores.Annotations, v.caller.Author
		said.Scores = slices.DeleteFunc(said.Scores, func(score domain.Score) bool { return score.Author != me })
		said.Corrections = slices.DeleteFunc(
			said.Corrections,
			func(correction domain.Correction) bool { return correction.Author != me },
		)
		said.Rulings = nil
		// Values in use may be what others answered on this very item.
		for i := range page.Pane.Scores.Names {
			page.Pane.Scores.Names[i].Values = nil
		}
	}
	return page, calls.err
}

// advance shows the next item, unless what was done to this one failed.
func (v *Visit) advance(err error) error {
	if err != nil || !v.isHtmx() {
		return v.goTo(layout.QueueURL(v.Param("queue"), "/review"), err)
	}
	page, err := v.reviewPage("")
	return v.show(&first{err}, review.Body(page))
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
	return v.advance(err)
}

// Skip leaves the item to others.
func (v *Visit) Skip() error {
	_, err := v.api.Skip(v.ctx, v.Param("queue"), v.Param("item"), "")
	return v.advance(unlessGone(err))
}

// Flag brings the item to a lead's notice.
func (v *Visit) Flag() error {
	_, err := v.api.Flag(v.ctx, v.Param("queue"), v.Param("item"), v.text("reason"))
	return v.advance(err)
}

// Renew keeps an open tab's lease.
func (v *Visit) Renew() error {
	result, err := v.api.Renew(v.ctx, v.Param("queue"), v.Param("item"))
	if err == nil && result.Item.LeaseUntil != nil {
		return v.NoContent(http.StatusNoContent)
	}
	return v.show(&first{err}, review.LeaseLost())
}
