// Package views holds the dashboard's pages and their parts. It does no I/O.
package views

import (
	"context"

	"divergent/internal/domain"
)

// Viewer is who a page is for.
type Viewer struct {
	domain.Caller
	APIURL string // where their apps and tools reach the API
}

type viewerKey struct{}

// WithViewer gives every component of a page its viewer.
func WithViewer(ctx context.Context, viewer Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

func viewer(ctx context.Context) Viewer {
	found, _ := ctx.Value(viewerKey{}).(Viewer)
	return found
}

// can decides only what to offer. The API decides what is allowed.
func can(ctx context.Context, needed domain.Permissions) bool { return viewer(ctx).Can(needed) }

func isMine(ctx context.Context, author domain.Author) bool {
	return author.ID == viewer(ctx).Author.ID
}

func authorName(ctx context.Context, author domain.Author) string {
	if isMine(ctx, author) {
		return "You"
	}
	return author.Name
}
