package handlers

import (
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
	"divergent/views/review"
)

// GoldForm shows an item to a lead, who gives its right answers.
func (v *Visit) GoldForm() error {
	if err := v.caller.Scopes.Require(domain.ToAdminister); err != nil {
		return err
	}
	page, err := v.itemScreen(v.Param("item"), domain.Viewpoint{})
	if err != nil {
		return err
	}
	if pair := page.Item.Pair; pair != nil {
		page.Pane.Scores.Annotations.Rulings, err = v.pairRulings(*pair, page.Queue.Criteria)
		if err != nil {
			return err
		}
	}
	back := layout.QueueItemsURL(page.Queue.ID, v.QueryParam("state"), v.QueryParam("after"))
	return v.render(review.GoldPage(page, v.Request().URL.RequestURI(), back))
}

// SaveGold makes an item gold. A question that is left unanswered isn't graded.
func (v *Visit) SaveGold() error {
	gold := domain.NewGold{
		Trace:      v.FormValue("trace"),
		SpanID:     v.FormValue("span"),
		OtherTrace: v.FormValue("other"),
		Practice:   v.FormValue("practice") != "",
	}
	for _, name := range v.form()["criteria"] {
		answer, _, err := v.rubricAnswer(name)
		if err != nil {
			return err
		}
		isEdited := v.isValueChanged(name) || v.isChanged("comment."+name)
		if !answer.Value.IsNull() && isEdited {
			gold.Answers = append(gold.Answers, answer)
		}
	}
	return v.afterAction(v.api.SetGold(v.ctx, v.Param("queue"), gold))
}

// ClearGold makes a gold item an ordinary one.
func (v *Visit) ClearGold() error {
	return v.afterAction(v.api.ClearGold(v.ctx, v.Param("queue"), v.Param("item")))
}

// GoldFromRuling makes a ruled trace or span a gold item, or undoes that.
func (v *Visit) GoldFromRuling() (err error) {
	ruled := queues.Ruled{
		TraceID:      v.Param("trace"),
		SpanID:       v.FormValue("span"),
		OtherTraceID: v.FormValue("other"),
		Name:         v.FormValue("name"),
		QueueID:      v.FormValue("queue"),
	}
	var made *queues.MadeGold
	switch {
	case v.FormValue("added") != "":
		_, err = v.api.RemoveItem(v.ctx, v.FormValue("made_in"), v.FormValue("added"))
	case v.FormValue("marked") != "":
		_, err = v.api.ClearGold(v.ctx, v.FormValue("made_in"), v.FormValue("marked"))
	default:
		made, err = v.makeGold(ruled)
	}
	if err != nil {
		return err
	}
	return v.render(queues.GoldButton(ruled, made))
}

func (v *Visit) makeGold(ruled queues.Ruled) (*queues.MadeGold, error) {
	queue, holdsIt, err := v.queueForGold(ruled)
	if err != nil {
		return nil, err
	}
	gold := domain.NewGold{Trace: ruled.TraceID, SpanID: ruled.SpanID, OtherTrace: ruled.OtherTraceID}
	item, err := v.api.SetGold(v.ctx, queue.ID, gold)
	if domain.HasCode(err, domain.InvalidRequest) {
		return nil, domain.Errorf(domain.Conflict, "give a ruling first; it becomes the right answer")
	}
	return &queues.MadeGold{Queue: queue, ItemID: item.ID, WasAdded: !holdsIt}, err
}

// queueForGold picks, of the open queues that ask the ruling's question, the newest that holds it, or else the newest.
func (v *Visit) queueForGold(ruled queues.Ruled) (_ domain.Queue, holdsIt bool, _ error) {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return domain.Queue{}, false, err
	}
	kind := layout.Pick(ruled.OtherTraceID == "", domain.TraceQueue, domain.PairQueue)
	asking := slices.DeleteFunc(all.Queues, func(queue domain.Queue) bool {
		isAnother := ruled.QueueID != "" && ruled.QueueID != queue.ID
		return isAnother || queue.Archived || queue.Kind != kind || !slices.Contains(queue.Criteria, ruled.Name)
	})
	if len(asking) == 0 {
		return domain.Queue{}, false, domain.Errorf(domain.Conflict, "no open queue asks about %s", ruled.Name)
	}
	probe := domain.NewItems{Traces: []string{ruled.TraceID}, DryRun: true}
	if ruled.SpanID != "" {
		probe = domain.NewItems{Spans: []domain.SpanRef{{Trace: ruled.TraceID, Span: ruled.SpanID}}, DryRun: true}
	}
	if ruled.OtherTraceID != "" {
		probe = domain.NewItems{Pairs: []domain.TracePair{{A: ruled.TraceID, B: ruled.OtherTraceID}}, DryRun: true}
	}
	for _, queue := range asking {
		count, err := v.api.AddItems(v.ctx, queue.ID, probe)
		if err != nil || count.Already > 0 {
			return queue, true, err
		}
	}
	return asking[0], false, nil
}
