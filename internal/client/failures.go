package client

import (
	"context"
	"errors"
	"time"

	"divergent/internal/domain"
)

// IsUnreachable reports whether no answer came from the API.
func IsUnreachable(err error) bool {
	_, unreachable := errors.AsType[*UnreachableError](err)
	return unreachable
}

// IsTemporary reports whether the same call may work later.
func IsTemporary(err error) bool {
	return IsUnreachable(err) || domain.HasCode(err, domain.Unavailable) || domain.HasCode(err, domain.RateLimited)
}

// Pause waits between calls, unless the context ends first.
func Pause(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
