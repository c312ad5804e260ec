package api

import (
	"context"

	"divergent/internal/domain"
)

// InItem is a queue's {id} and an {item} in a path.
type InItem struct {
	InID
	Item string `path:"item"`
}

type onItem[T any] struct {
	InItem
	Body T
}

func byItem[Out any](serve func(context.Context, domain.Caller, string, string) (Out, error)) func(context.Context, domain.Caller, *InItem) (Out, error) {
	return func(ctx context.Context, caller domain.Caller, in *InItem) (Out, error) {
		return serve(ctx, caller, in.ID, in.Item)
	}
}

// reviewRoutes are what is done to a queue's items.
func (a *API) reviewRoutes() {
	const item = "/api/queues/{id}/items/{item}"
	work := domain.ToScore
	handle(a, Route{"claim_item", "POST /api/queues/{id}/claim", work, "Lease the caller's next item, or renew the one they hold"}, byID(a.store.Claim))
	handle(a, Route{"get_item", "GET " + item, domain.ToSeeQueues, "Get an item, with the caller's own answers"}, byItem(a.store.Item))
	handle(a, Route{"renew_item", "POST " + item + "/renew", work, "Extend the caller's lease on this item, and claim no other"}, byItem(a.store.Renew))
	handle(a, Route{"submit_item", "POST " + item + "/submit", work, "Store a review as the caller's scores"},
		func(ctx context.Context, caller domain.Caller, in *onItem[domain.Review]) (domain.ItemResult, error) {
			return a.store.Submit(ctx, caller, in.ID, in.Item, in.Body)
		})
	skip := func(flag bool) func(context.Context, domain.Caller, *onItem[*domain.Reason]) (domain.ItemResult, error) {
		return func(ctx context.Context, caller domain.Caller, in *onItem[*domain.Reason]) (domain.ItemResult, error) {
			return a.store.Skip(ctx, caller, in.ID, in.Item, domain.OrZero(in.Body), flag)
		}
	}
	handle(a, Route{"skip_item", "POST " + item + "/skip", work, "Leave an item to others"}, skip(false))
	handle(a, Route{"flag_item", "POST " + item + "/flag", work, "Leave an item to others, and bring it to a lead's notice"}, skip(true))
	handle(a, Route{"clear_flags", "DELETE " + item + "/flag", domain.ToAdminister, "Mark an item's flags as dealt with"}, byItem(a.store.ClearFlags))
	handle(a, Route{"reopen_item", "POST " + item + "/reopen", domain.ToAdminister, "Send an item back, with a note"},
		func(ctx context.Context, caller domain.Caller, in *onItem[*domain.Reason]) (domain.ItemResult, error) {
			return a.store.Reopen(ctx, caller, in.ID, in.Item, domain.OrZero(in.Body))
		})
}
