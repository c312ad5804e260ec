// Package queues hands items out to reviewers, and keeps count of their work.
package queues

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store *store.Store
}

type onQueue[T any] struct {
	api.InID
	Body T
}

// Routes adds the feature's calls to the API.
func (s Service) Routes(a *api.API) {
	s.queueRoutes(a)
	s.reviewRoutes(a)
	s.leadRoutes(a)
}

// queueRoutes are what a lead sets up and watches.
func (s Service) queueRoutes(a *api.API) {
	see := domain.ToSeeQueues
	admin := domain.ToAdminister

	api.Handle(a, api.Route{
		ID: "list_queues", Pattern: "GET /api/queues", Needs: see.OrAnnotator(),
		Summary: "List the queues",
	}, api.NoInput(s.Queues))
	api.Handle(a, api.Route{
		ID: "get_queue", Pattern: "GET /api/queues/{id}", Needs: see.OrAnnotator(),
		Summary: "Get a queue",
	}, api.ByID(s.Queue))
	api.HandleCreate(a, api.Route{
		ID: "create_queue", Pattern: "POST /api/queues", Needs: admin,
		Summary: "Make a queue; name and criteria are required",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[domain.QueueChange]) (domain.Queue, error) {
		return s.CreateQueue(ctx, caller, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "update_queue", Pattern: "PATCH /api/queues/{id}", Needs: admin,
		Summary: "Change or archive a queue",
	}, func(ctx context.Context, caller domain.Caller, in *onQueue[domain.QueueChange]) (domain.Queue, error) {
		return s.UpdateQueue(ctx, caller, in.ID, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "delete_queue", Pattern: "DELETE /api/queues/{id}", Needs: admin,
		Summary: "Delete a queue, release its traces and keep their scores",
	}, api.ByID(s.DeleteQueue))
	api.Handle(a, api.Route{
		ID: "add_items", Pattern: "POST /api/queues/{id}/items", Needs: domain.ToWrite,
		Summary: "Add traces or spans to a queue",
	}, func(ctx context.Context, caller domain.Caller, in *onQueue[domain.NewItems]) (domain.Added, error) {
		return s.AddItems(ctx, caller, in.ID, in.Body)
	})

	type pageOfItems struct {
		api.InID
		domain.ItemQuery
	}
	api.Handle(a, api.Route{
		ID: "list_items", Pattern: "GET /api/queues/{id}/items", Needs: domain.ToAudit,
		Summary: "List a queue's items, with who did what",
	}, func(ctx context.Context, caller domain.Caller, in *pageOfItems) (domain.ItemPage, error) {
		return s.Items(ctx, caller, in.ID, in.ItemQuery)
	})
	api.Handle(a, api.Route{
		ID: "get_progress", Pattern: "GET /api/queues/{id}/progress", Needs: domain.ToAudit,
		Summary: "Count a queue's work, person by person",
	}, api.ByID(s.Progress))
	api.Handle(a, api.Route{
		ID: "preview_rule", Pattern: "POST /api/queues/preview", Needs: admin,
		Summary: "Count the traces already here that a rule would add",
	}, func(ctx context.Context, caller domain.Caller, in *api.InBody[domain.RulePreview]) (domain.Added, error) {
		return s.PreviewRule(ctx, caller, in.Body)
	})
	api.Handle(a, api.Route{
		ID: "get_waiting", Pattern: "GET /api/waiting", Needs: see.OrAnnotator(),
		Summary: "Say what waits for the caller in every queue",
	}, api.NoInput(s.Waiting))
}
