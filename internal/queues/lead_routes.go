package queues

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
)

type inReviewer struct {
	api.InID
	Author string `path:"author" doc:"An author's id or name."`
}

func byReviewer[Out any](
	serve func(context.Context, domain.Caller, string, string) (Out, error),
) func(context.Context, domain.Caller, *inReviewer) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, in *inReviewer) (Out, error) {
		return serve(ctx, caller, in.ID, in.Author)
	}
}

const reviewerPath = "/api/queues/{id}/reviewers/{author}"

// leadRoutes are what a lead does about a queue's items and reviewers.
func (s Service) leadRoutes(a *api.API) {
	admin := domain.ToAdminister
	api.Handle(a, api.Route{
		ID: "clear_flags", Pattern: "DELETE " + itemPath + "/flag", Needs: admin,
		Summary: "Mark an item's flags as dealt with",
	}, byItem(s.ClearFlags))
	api.Handle(a, api.Route{
		ID: "reopen_item", Pattern: "POST " + itemPath + "/reopen", Needs: admin,
		Summary: "Send an item back, with a note",
	}, func(ctx context.Context, caller domain.Caller, in *onItem[*domain.Reason]) (domain.ItemResult, error) {
		return s.Reopen(ctx, caller, in.ID, in.Item, domain.OrZero(in.Body))
	})
	api.Handle(a, api.Route{
		ID: "release_leases", Pattern: "POST /api/queues/{id}/release", Needs: admin,
		Summary: "Free the items that one reviewer holds",
	}, func(ctx context.Context, caller domain.Caller, in *onQueue[domain.Release]) (domain.Released, error) {
		return s.Release(ctx, caller, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "give_items", Pattern: "POST /api/queues/{id}/give", Needs: admin,
		Summary: "Give items to one reviewer, or to whoever claims them",
	}, func(ctx context.Context, caller domain.Caller, in *onQueue[domain.Handover]) (domain.HandedOver, error) {
		return s.Give(ctx, caller, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "remove_item", Pattern: "DELETE " + itemPath, Needs: admin,
		Summary: "Take an item out of its queue, and keep its scores",
	}, byItem(s.RemoveItem))
	api.Handle(a, api.Route{
		ID: "set_gold", Pattern: "PUT /api/queues/{id}/gold", Needs: admin,
		Summary: "Make a trace or a span a gold item",
	}, func(ctx context.Context, caller domain.Caller, in *onQueue[domain.NewGold]) (domain.ItemStatus, error) {
		return s.SetGold(ctx, caller, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "clear_gold", Pattern: "DELETE " + itemPath + "/gold", Needs: admin,
		Summary: "Make a gold item an ordinary one",
	}, byItem(s.ClearGold))
	api.Handle(a, api.Route{
		ID: "resume_reviewer", Pattern: "POST " + reviewerPath + "/resume", Needs: admin,
		Summary: "Let a paused reviewer go on",
	}, byReviewer(s.Resume))
	api.Handle(a, api.Route{
		ID: "set_work_aside", Pattern: "PUT " + reviewerPath + "/aside", Needs: admin,
		Summary: "Take a reviewer's answers out of the scores, and reopen their items",
	}, byReviewer(s.SetAside))
	api.Handle(a, api.Route{
		ID: "restore_work", Pattern: "DELETE " + reviewerPath + "/aside", Needs: admin,
		Summary: "Restore work that was set aside",
	}, byReviewer(s.Restore))
}
