package handlers

import (
	"net/http"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/reading"
	"divergent/views/review"
)

// Review shows the reviewer's next item or, to amend it, one that they name.
func (v *Visit) Review() error {
	page, err := v.reviewScreen(v.QueryParam("item"))
	if err != nil {
		return err
	}
	return v.render(review.Page(page))
}

func (v *Visit) asReviewer() domain.Viewpoint {
	return domain.Viewpoint{AsReviewerOf: v.Param("queue")}
}

// reviewScreen claims the next item, and shows it unless another is named that the queue still has.
func (v *Visit) reviewScreen(itemID string) (page review.Screen, _ error) {
	claim, err := v.api.Claim(v.ctx, v.Param("queue"))
	if err != nil {
		return page, err
	}
	if itemID != "" {
		page, err = v.itemScreen(itemID, v.asReviewer())
	}
	isRemoved := domain.HasCode(err, domain.NotFound)
	if itemID == "" || isRemoved {
		page, err = v.screenOf(claim.Item, v.asReviewer())
	}
	page.Removed = isRemoved
	page.Claim = claim
	return page, err
}

func (v *Visit) itemScreen(itemID string, viewpoint domain.Viewpoint) (review.Screen, error) {
	named, err := v.api.Item(v.ctx, v.Param("queue"), itemID)
	if err != nil {
		return review.Screen{}, err
	}
	page, err := v.screenOf(&named.Item, viewpoint)
	page.Feedback = named.Feedback
	return page, err
}

func (v *Visit) screenOf(item *domain.Item, viewpoint domain.Viewpoint) (page review.Screen, err error) {
	page.Item = item
	page.Queue, err = v.api.Queue(v.ctx, v.Param("queue"))
	if err != nil || item == nil {
		return page, err
	}
	if item.Pair != nil {
		return v.withPair(page, viewpoint)
	}
	if item.SessionID != nil {
		return v.withSession(page, viewpoint)
	}
	spanID := domain.OrZero(item.SpanID)
	detail, err := v.api.WholeTrace(v.ctx, item.TraceID)
	if err != nil {
		return page, err
	}
	page.Tree = reading.NewTree(detail, spanID)
	page.Pane, err = v.paneFrom(viewpoint, detail, spanID, page.Tree.PreviousCall())
	return page, err
}

// advance shows the next item, or one that is named.
func (v *Visit) advance(itemID string) error {
	if !v.isHtmx() {
		return v.goTo(layout.QueueURL(v.Param("queue"), "/review"))
	}
	page, err := v.reviewScreen(itemID)
	if err != nil {
		return err
	}
	return v.render(review.Body(page))
}

// Submit stores the reviewer's answers. What they didn't change on this page stays as it is stored.
func (v *Visit) Submit() error {
	queue, err := v.api.Queue(v.ctx, v.Param("queue"))
	if err != nil {
		return err
	}
	answers, err := v.reviewOf(queue.Criteria)
	if err != nil {
		return err
	}
	answers.Notes, err = v.noteAnswers(queue.NoteQuestions)
	if err != nil {
		return err
	}
	result, err := v.api.Submit(v.ctx, queue.ID, v.Param("item"), answers)
	if domain.HasCode(err, domain.NotFound) {
		return v.advance(v.Param("item")) // which says that it was removed
	}
	if err != nil {
		return err
	}
	if result.Feedback == nil {
		return v.advance("")
	}
	names, err := v.api.ScoreNamesFrom(v.ctx, v.asReviewer())
	if err != nil {
		return err
	}
	v.Response().Header().Set("HX-Retarget", "#side") // the item stays in view, beside what was right
	return v.render(review.Feedback(queue, names.Names, *result.Feedback))
}

// reviewOf reads the answers to the questions that the queue asks now, which a lead may have changed.
func (v *Visit) reviewOf(criteria []string) (answers domain.Review, _ error) {
	for _, name := range criteria {
		if !slices.Contains(v.form()["criteria"], name) {
			return answers, domain.Errorf(domain.Conflict, "a lead has added the question %s; answer it too", name)
		}
	}
	for _, name := range criteria {
		answer, given, err := v.rubricAnswer(name)
		if err != nil {
			return answers, err
		}
		if !given {
			return answers, aboutQuestion(name, domain.Errorf(domain.InvalidRequest, "answer this, or choose “Can’t judge”"))
		}
		answers.Scores = append(answers.Scores, answer)
		if !v.isValueChanged(name) {
			answers.KeepValues = append(answers.KeepValues, name)
		}
		if !v.isChanged("comment." + name) {
			answers.KeepComments = append(answers.KeepComments, name)
		}
	}
	return answers, nil
}

// rubricAnswer reads one question's fields. A dash by itself is "can't judge", as that key is outside a field.
func (v *Visit) rubricAnswer(name string) (answer domain.Answer, given bool, err error) {
	suffix := "." + name
	answer = domain.Answer{Name: name, Comment: v.text("comment" + suffix)}
	if strings.TrimSpace(v.FormValue("value"+suffix)) == "-" {
		return answer, true, nil
	}
	answer.Value, given, err = v.value("", suffix, domain.DataType(v.FormValue("type"+suffix)))
	if err != nil && given {
		return answer, given, aboutQuestion(name, domain.AsError(err))
	}
	return answer, given, nil
}

func (v *Visit) isValueChanged(name string) bool {
	return v.isChanged("choice."+name) || v.isChanged("value."+name)
}

func aboutQuestion(name string, problem *domain.Error) error {
	problem.Field = "scores." + name
	return problem
}

// NewQuestions gives an open review the questions that its queue has gained.
func (v *Visit) NewQuestions() error {
	queue, err := v.api.Queue(v.ctx, v.Param("queue"))
	if err != nil {
		return err
	}
	added := notIn(slices.Concat(v.form()["criteria"], v.form()["note_questions"]), queue.QuestionNames())
	if len(added) == 0 {
		return v.NoContent(http.StatusNoContent)
	}
	page, err := v.itemScreen(v.Param("item"), v.asReviewer())
	if err != nil {
		return err
	}
	return v.render(review.Questions(page, added))
}

// Skip leaves the item to others. One that has left the queue meanwhile needs no skipping.
func (v *Visit) Skip() error {
	_, err := v.api.Skip(v.ctx, v.Param("queue"), v.Param("item"), "")
	if err != nil && !domain.HasCode(err, domain.NotFound) {
		return err
	}
	return v.advance("")
}

// Unskip goes back to the item that was just skipped or flagged.
func (v *Visit) Unskip() error {
	if _, err := v.api.Unskip(v.ctx, v.Param("queue"), v.Param("item")); err != nil {
		return err
	}
	return v.advance(v.Param("item"))
}

// UnskipAll brings back the items that the reviewer skipped.
func (v *Visit) UnskipAll() error {
	result, err := v.api.UnskipAll(v.ctx, v.Param("queue"))
	if err != nil {
		return err
	}
	if result.Unskipped == 0 {
		return domain.Errorf(domain.Conflict, "none can come back until a lead has dealt with them")
	}
	return v.goTo(layout.QueueURL(v.Param("queue"), "/review"))
}

// Flag brings the item to a lead's notice. A reviewer who keeps the item stays on it, with what they have changed.
func (v *Visit) Flag() error {
	result, err := v.api.Flag(v.ctx, v.Param("queue"), v.Param("item"), v.text("reason"))
	stays := v.FormValue("stay") != ""
	if domain.HasCode(err, domain.NotFound) && !stays {
		return v.advance(v.Param("item")) // which says that it was removed
	}
	if err != nil {
		return err
	}
	if stays {
		return v.render(review.FlagInPlace(v.Param("queue"), result.Item.ID, true))
	}
	return v.advance("")
}

// Renew keeps an open tab's lease.
func (v *Visit) Renew() error {
	result, err := v.api.Renew(v.ctx, v.Param("queue"), v.Param("item"))
	if domain.HasCode(err, domain.NotFound) {
		if _, err := v.api.Queue(v.ctx, v.Param("queue")); err != nil {
			return err
		}
		return v.render(review.ItemRemoved(v.Param("queue")))
	}
	if err != nil {
		return err
	}
	if result.Item.LeaseUntil == nil {
		return v.render(review.LeaseLost())
	}
	return v.NoContent(http.StatusNoContent)
}
