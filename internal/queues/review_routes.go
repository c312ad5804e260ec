package queues

import (
	"context"

	"divergent/internal/api"
	"divergent/internal/domain"
)

// InItem is a queue's {id} and an {item} in a path.
type InItem struct {
	api.InID
	Item string `path:"item"`
}

type onItem[T any] struct {
	InItem
	Body T
}

func byItem[Out any](
	serve func(context.Context, domain.Caller, string, string) (Out, error),
) func(context.Context, domain.Caller, *InItem) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, in *InItem) (Out, error) {
		return serve(ctx, caller, in.ID, in.Item)
	}
}

const itemPath = "/api/queues/{id}/items/{item}"

// reviewRoutes are what a reviewer does.
func (s Service) reviewRoutes(a *api.API) {
	work := domain.ToWorkQueues
	api.Handle(a, api.Route{
		ID: "claim_item", Pattern: "POST /api/queues/{id}/claim", Needs: work,
		Summary: "Lease the caller's next item, or renew the one they hold",
	}, api.ByID(s.Claim))
	api.Handle(a, api.Route{
		ID: "get_item", Pattern: "GET " + itemPath, Needs: domain.ToSeeQueues.OrAnnotator(),
		Summary: "Get an item, with the caller's own answers",
	}, byItem(s.Item))
	api.Handle(a, api.Route{
		ID: "renew_item", Pattern: "POST " + itemPath + "/renew", Needs: work,
		Summary: "Extend the caller's lease on this item, and claim no other",
	}, byItem(s.Renew))
	api.Handle(a, api.Route{
		ID: "submit_item", Pattern: "POST " + itemPath + "/submit", Needs: work,
		Summary: "Store a review as the caller's scores",
	}, func(ctx context.Context, caller domain.Caller, in *onItem[domain.Review]) (domain.ItemResult, error) {
		return s.Submit(ctx, caller, in.ID, in.Item, in.Body)
	})
	skip := func(flag bool) func(context.Context, domain.Caller, *onItem[*domain.Reason]) (domain.ItemResult, error) {
		return func(ctx context.Context, caller domain.Caller, in *onItem[*domain.Reason]) (domain.ItemResult, error) {
			return s.Skip(ctx, caller, in.ID, in.Item, domain.OrZero(in.Body), flag)
		}
	}
	api.Handle(a, api.Route{
		ID: "skip_item", Pattern: "POST " + itemPath + "/skip", Needs: work,
		Summary: "Leave an item to others",
	}, skip(false))
	api.Handle(a, api.Route{
		ID: "flag_item", Pattern: "POST " + itemPath + "/flag", Needs: work,
		Summary: "Leave an item to others, and bring it to a lead's notice",
	}, skip(true))
	api.Handle(a, api.Route{
		ID: "unskip_item", Pattern: "DELETE " + itemPath + "/skip", Needs: work,
		Summary: "Take back a skip or a flag",
	}, byItem(s.Unskip))
	api.Handle(a, api.Route{
		ID: "unskip_items", Pattern: "DELETE /api/queues/{id}/skips", Needs: work,
		Summary: "Take back all of the caller's skips",
	}, api.ByID(s.UnskipAll))
}
