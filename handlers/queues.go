package handlers

import (
	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
)

// Queues lists the queues.
func (v *Visit) Queues() error {
	all, err := v.api.Queues(v.ctx)
	if err != nil {
		return err
	}
	return v.render(queues.List(all.Queues))
}

// Queue shows one queue and, to those who may see it, who did what.
func (v *Visit) Queue() error {
	queue, err := v.api.Queue(v.ctx, v.Param("queue"))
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
	page.Items, err = v.api.Items(v.ctx, queue.ID, domain.ItemQuery{State: page.State, After: page.After})
	if err != nil {
		return err
	}
	return v.render(queues.Queue(page))
}

func (v *Visit) backToQueue() error {
	return v.goTo(layout.QueueItemsURL(v.Param("queue"), v.QueryParam("state"), v.QueryParam("after")))
}

// ArchiveQueue ends a queue, or brings it back.
func (v *Visit) ArchiveQueue() error {
	change := domain.QueueChange{Archived: new(v.FormValue("archived") == "true")}
	_, err := v.api.UpdateQueue(v.ctx, v.Param("queue"), change)
	if err != nil {
		return err
	}
	return v.backToQueue()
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
	_, err := v.api.Release(v.ctx, v.Param("queue"), v.FormValue("author"))
	if err != nil {
		return err
	}
	return v.backToQueue()
}

// Reopen sends an item back with a note.
func (v *Visit) Reopen() error {
	reason := domain.Reason{Reason: v.text("reason"), Author: v.FormValue("author")}
	_, err := v.api.Reopen(v.ctx, v.Param("queue"), v.Param("item"), reason)
	if err != nil {
		return err
	}
	return v.backToQueue()
}

// ClearFlags marks an item's flags as dealt with.
func (v *Visit) ClearFlags() error {
	_, err := v.api.ClearFlags(v.ctx, v.Param("queue"), v.Param("item"))
	if err != nil {
		return err
	}
	return v.backToQueue()
}
