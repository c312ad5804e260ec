package api

import (
	"context"

	"divergent/internal/domain"
)

// maxBulkBodyBytes holds a thousand scores whose comments are as long as they can be, even with every letter escaped.
const maxBulkBodyBytes = 16 << 20

// HandleBulk is Handle for a route that takes many things at once, and so a larger body.
func HandleBulk[In, Out any](a *API, route Route, serve Serve[In, Out]) {
	op := a.Operation(route)
	op.MaxBodyBytes = maxBulkBodyBytes
	register(a, op, func(ctx context.Context, caller domain.Caller, in *In) (Out, bool, error) {
		out, err := serve(ctx, caller, in)
		return out, false, err
	})
}
