package queues_test

import (
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestThereIsNoFinishTimeWhileItemsAreStuck(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		queue := w.Queue(domain.QueueChange{Reviewers: &[]string{a.ID}}, w.Chats(1, 7)...)
		progress := func() domain.Progress { return Must(w.Lead.Progress(ctx, queue))(t) }
		Equal(t, "yet to start", progress().NotStarted, []domain.Author{a.Author})
		for range 5 {
			w.Submit(a, queue, w.Claim(a, queue), true)
		}
		Equal(t, "yet to start", len(progress().NotStarted), 0)
		Equal(t, "a finish time", progress().Pace != nil, true)

		Must(a.Skip(ctx, queue, w.Claim(a, queue).ID, ""))(t)
		Equal(t, "stuck", progress().Stuck, 1)
		Equal(t, "a finish time", progress().Pace != nil, false)
	})
}
