package handlers

import (
	"net/http"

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
	viewpoint := domain.Viewpoint{AsReviewerOf: queueID}
	page.Pane, err = v.paneFrom(viewpoint, detail, spanID, page.Tree.PreviousCall())
	return page, err
}

// advance shows the next item. If the last one was skipped, the page offers a way back to it.
func (v *Visit) advance(skippedID string) error {
	if !v.isHtmx() {
		return v.goTo(layout.QueueURL(v.Param("queue"), "/review"))
	}
	page, err := v.reviewPage("")
	if err != nil {
		return err
	}
	page.SkippedID = skippedID
	return v.render(review.Body(page))
}

// Submit stores the reviewer's answers. What they didn't change on this page stays as it is stored.
func (v *Visit) Submit() error {
	var review domain.Review
	for _, name := range v.form()["criteria"] {
		suffix := "." + name
		value, given, err := v.value("", suffix, domain.DataType(v.FormValue("type"+suffix)))
		if !given {
			err = domain.Errorf(domain.InvalidRequest, "answer this, or choose “Can’t judge”")
		}
		if err != nil {
			problem := domain.AsError(err)
			problem.Field = "scores." + name
			return problem
		}
		review.Scores = append(review.Scores, domain.Answer{Name: name, Value: value, Comment: v.text("comment" + suffix)})
		if !v.isChanged("choice"+suffix) && !v.isChanged("value"+suffix) {
			review.KeepValues = append(review.KeepValues, name)
		}
		if !v.isChanged("comment" + suffix) {
			review.KeepComments = append(review.KeepComments, name)
		}
	}
	_, err := v.api.Submit(v.ctx, v.Param("queue"), v.Param("item"), review)
	if err != nil {
		return err
	}
	return v.advance("")
}

// Skip leaves the item to others. One that has left the queue meanwhile needs no skipping.
func (v *Visit) Skip() error {
	_, err := v.api.Skip(v.ctx, v.Param("queue"), v.Param("item"), "")
	if domain.HasCode(err, domain.NotFound) {
		return v.advance("")
	}
	if err != nil {
		return err
	}
	return v.advance(v.Param("item"))
}

// Flag brings the item to a lead's notice.
func (v *Visit) Flag() error {
	_, err := v.api.Flag(v.ctx, v.Param("queue"), v.Param("item"), v.text("reason"))
	if err != nil {
		return err
	}
	return v.advance("")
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
