package handlers

import (
	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
)

// Queues lists the queues.
func (v *Visit) Queues() error {
	if err := v.loadLabels(); err != nil {
		return err
	}
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	waiting, err := v.api.Waiting(v.ctx)
	if err != nil {
		return err
	}
	return v.render(queues.List(all.Queues, waiting))
}

// Queue shows one queue and, to those who may see it, who did what.
func (v *Visit) Queue() error {
	if err := v.loadLabels(); err != nil {
		return err
	}
	queue, err := v.listedQueue(v.Param("queue"))
	if err != nil {
		return err
	}
	page := queues.QueuePage{Queue: queue, State: v.QueryParam("state"), After: v.QueryParam("after")}
	if !v.caller.Can(domain.ToAudit) {
		return v.render(queues.Queue(page))
	}
	progress, err := v.api.Progress(v.ctx, queue.ID)
	if err != nil {
		return err
	}
	page.Progress = &progress
	page.People, err = v.possibleReviewers(queue)
	if err != nil {
		return err
	}
	page.Items, err = v.api.Items(v.ctx, queue.ID, domain.ItemQuery{State: page.State, After: page.After})
	if err != nil {
		return err
	}
	return v.render(queues.Queue(page))
}

// listedQueue is a queue as the list has it, with what is left for the viewer.
func (v *Visit) listedQueue(id string) (domain.Queue, error) {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return domain.Queue{}, err
	}
	for _, queue := range all.Queues {
		if queue.ID == id {
			return queue, nil
		}
	}
	return v.api.Queue(v.ctx, id) // for the API's own refusal
}

// possibleReviewers lists, for a lead, the people who may work a queue.
func (v *Visit) possibleReviewers(queue domain.Queue) (people []domain.Author, _ error) {
	if !v.caller.Can(domain.ToAdminister) {
		return nil, nil
	}
	keys, err := v.api.Keys(v.ctx)
	for _, key := range keys.Keys {
		if key.Kind == domain.Person && queue.IsOpenTo(key.ID, key.Scopes) {
			people = append(people, key.Author)
		}
	}
	return people, err
}

func (v *Visit) backToQueue() error {
	return v.goTo(layout.QueueItemsURL(v.Param("queue"), v.QueryParam("state"), v.QueryParam("after")))
}

// ArchiveQueue ends a queue, or brings it back.
func (v *Visit) ArchiveQueue() error {
	change := domain.QueueChange{Archived: new(v.FormValue("archived") == "true")}
	return v.afterAction(v.api.UpdateQueue(v.ctx, v.Param("queue"), change))
}

// DeleteQueue deletes a queue.
func (v *Visit) DeleteQueue() error {
	_, err := v.api.DeleteQueue(v.ctx, v.Param("queue"))
	if err != nil {
		return err
	}
	return v.goTo("/queues")
}

// Release frees one reviewer's leases.
func (v *Visit) Release() error {
	return v.afterAction(v.api.Release(v.ctx, v.Param("queue"), v.FormValue("author")))
}

// Reopen sends an item back with a note.
func (v *Visit) Reopen() error {
	reason := domain.Reason{Reason: v.text("reason"), Author: v.FormValue("author")}
	return v.afterAction(v.api.Reopen(v.ctx, v.Param("queue"), v.Param("item"), reason))
}

// ClearFlags marks an item's flags as dealt with.
func (v *Visit) ClearFlags() error {
	return v.afterAction(v.api.ClearFlags(v.ctx, v.Param("queue"), v.Param("item")))
}

// afterAction returns to the queue's page, unless an action failed.
func (v *Visit) afterAction(_ any, err error) error {
	if err != nil {
		return err
	}
	return v.backToQueue()
}

// GiveItems gives the ticked items to one reviewer.
func (v *Visit) GiveItems() error {
	handover := domain.Handover{Items: v.form()["items"], Author: v.FormValue("author"), Note: v.text("note")}
	result, err := v.api.Give(v.ctx, v.Param("queue"), handover)
	if err == nil && result.Given == 0 {
		err = domain.Errorf(domain.Conflict, "they have already reviewed what you ticked; send it back to them instead")
	}
	return v.afterAction(result, err)
}

// RemoveItem takes an item out of its queue.
func (v *Visit) RemoveItem() error {
	return v.afterAction(v.api.RemoveItem(v.ctx, v.Param("queue"), v.Param("item")))
}

// ResumeReviewer lets a paused reviewer go on.
func (v *Visit) ResumeReviewer() error {
	return v.afterAction(v.api.Resume(v.ctx, v.Param("queue"), v.Param("author")))
}

// SetWorkAside sets a reviewer's work aside.
func (v *Visit) SetWorkAside() error {
	return v.afterAction(v.api.SetAside(v.ctx, v.Param("queue"), v.Param("author")))
}

// RestoreWork undoes that.
func (v *Visit) RestoreWork() error {
	return v.afterAction(v.api.Restore(v.ctx, v.Param("queue"), v.Param("author")))
}
