package api

import (
	"context"

	"divergent/internal/domain"
)

// InName is the {name} in a path.
type InName struct {
	Name string `path:"name" doc:"A score name."`
}

type onQueue[T any] struct {
	InID
	Body T
}

// queueRoutes are what a lead sets up and watches.
func (a *API) queueRoutes() {
	see, admin := domain.ToSeeQueues, domain.ToAdminister
	handle(a, Route{"list_criteria", "GET /api/criteria", see, "List the criteria"}, noInput(a.store.Criteria))

	type criterion struct {
		InName
		Body domain.CriterionRule
	}
	handleUpsert(a, Route{"set_criterion", "PUT /api/criteria/{name}", admin, "Say which values a score name takes"},
		func(ctx context.Context, caller domain.Caller, in *criterion) (domain.Criterion, bool, error) {
			criterion := domain.Criterion{Name: in.Name, CriterionRule: in.Body}
			created, err := a.store.SetCriterion(ctx, caller, criterion)
			return criterion, created, err
		})
	handle(a, Route{"delete_criterion", "DELETE /api/criteria/{name}", admin, "Let a name take any value again"},
		func(ctx context.Context, caller domain.Caller, in *InName) (domain.Deleted, error) {
			return a.store.DeleteCriterion(ctx, caller, in.Name)
		})

	handle(a, Route{"list_queues", "GET /api/queues", see, "List the queues"}, noInput(a.store.Queues))
	handle(a, Route{"get_queue", "GET /api/queues/{id}", see, "Get a queue"}, byID(a.store.Queue))
	handleCreate(a, Route{"create_queue", "POST /api/queues", admin, "Make a queue; name and criteria are required"},
		func(ctx context.Context, caller domain.Caller, in *inBody[domain.QueueChange]) (domain.Queue, error) {
			return a.store.CreateQueue(ctx, caller, in.Body)
		})
	handle(a, Route{"update_queue", "PATCH /api/queues/{id}", admin, "Change or archive a queue"},
		func(ctx context.Context, caller domain.Caller, in *onQueue[domain.QueueChange]) (domain.Queue, error) {
			return a.store.UpdateQueue(ctx, caller, in.ID, in.Body)
		})
	handle(a, Route{"delete_queue", "DELETE /api/queues/{id}", admin, "Delete a queue, release its traces and keep their scores"}, byID(a.store.DeleteQueue))
	handle(a, Route{"add_items", "POST /api/queues/{id}/items", domain.ToWrite, "Add traces or spans to a queue"},
		func(ctx context.Context, caller domain.Caller, in *onQueue[domain.NewItems]) (domain.Added, error) {
			return a.store.AddItems(ctx, caller, in.ID, in.Body)
		})

	type pageOfItems struct {
		InID
		domain.ItemQuery
	}
	handle(a, Route{"list_items", "GET /api/queues/{id}/items", domain.ToAudit, "List a queue's items, with who did what"},
		func(ctx context.Context, caller domain.Caller, in *pageOfItems) (domain.ItemPage, error) {
			return a.store.Items(ctx, caller, in.ID, in.ItemQuery)
		})
	handle(a, Route{"get_progress", "GET /api/queues/{id}/progress", domain.ToAudit, "Count a queue's work, person by person"}, byID(a.store.Progress))
	handle(a, Route{"release_leases", "POST /api/queues/{id}/release", admin, "Free the items that one reviewer holds"},
		func(ctx context.Context, caller domain.Caller, in *onQueue[domain.Release]) (domain.Released, error) {
			return a.store.Release(ctx, caller, in.ID, in.Body)
		})
}
