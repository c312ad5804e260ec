package handlers

import (
	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/queues"
)

// Queues lists the queues.
func (v *Visit) Queues() error {
	all, err := v.api.Queues(v.ctx)
	return v.show(&first{err}, queues.List(all.Queues))
}

// Queue shows one queue and, to those who may see it, who did what.
func (v *Visit) Queue() error {
	var calls first
	page := queues.QueuePage{Queue: take(v.api.Queue(v.ctx, v.Param("queue")))(&calls), State: v.QueryParam("state")}
	if v.caller.Can(domain.ToAudit) {
		page.Progress = new(take(v.api.Progress(v.ctx, v.Param("queue")))(&calls))
		page.Items = take(
			v.api.Items(v.ctx, v.Param("queue"), domain.ItemQuery{State: page.State, After: v.QueryParam("after")}),
		)(
			&calls,
		)
	}
	return v.show(&calls, queues.Queue(page))
}

func (v *Visit) backToQueue(err error) error {
	return v.goTo(layout.QueueItemsURL(v.Param("queue"), v.QueryParam("state"), ""), err)
}

// ArchiveQueue ends a queue, or brings it back.
func (v *Visit) ArchiveQueue() error {
	_, err := v.api.UpdateQueue(
		v.ctx,
		v.Param("queue"),
		domain.QueueChange{Archived: new(v.FormValue("archived") == "true")},
	)
	return v.backToQueue(err)
}

// DeleteQueue deletes a queue.
func (v *Visit) DeleteQueue() error {
	_, err := v.api.DeleteQueue(v.ctx, v.Param("queue"))
	return v.goTo("/queues", err)
}

// Release frees one reviewer's leases.
func (v *Visit) Release() error {
	_, err := v.api.Release(v.ctx, v.Param("queue"), v.FormValue("author"))
	return v.backToQueue(err)
}

// Reopen sends an item back with a note.
func (v *Visit) Reopen() error {
	_, err := v.api.Reopen(
		v.ctx,
		v.Param("queue"),
		v.Param("item"),
		domain.Reason{Reason: v.text("reason"), Author: v.FormValue("author")},
	)
	return v.backToQueue(err)
}

// ClearFlags marks an item's flags as dealt with.
func (v *Visit) ClearFlags() error {
	_, err := v.api.ClearFlags(v.ctx, v.Param("queue"), v.Param("item"))
	return v.backToQueue(err)
}
