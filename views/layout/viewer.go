// Package layout holds what every screen shares: the page's frame, small parts, formats and addresses.
// Like all views, it does no I/O.
package layout

import (
	"context"
	"time"

	"divergent/internal/domain"
)

// Viewer is who a page is for.
type Viewer struct {
	domain.Caller
	APIURL string // where their apps and tools reach the API
	Zone   *time.Location
}

type viewerKey struct{}

// WithViewer gives every component of a page its viewer.
func WithViewer(ctx context.Context, viewer Viewer) context.Context {
	return context.WithValue(ctx, viewerKey{}, viewer)
}

func ViewerOf(ctx context.Context) Viewer {
	found, _ := ctx.Value(viewerKey{}).(Viewer)
	return found
}

// Can decides only what to offer. The API decides what is allowed.
func Can(ctx context.Context, needed domain.Permissions) bool { return ViewerOf(ctx).Can(needed) }

func IsMine(ctx context.Context, author domain.Author) bool {
	return author.ID == ViewerOf(ctx).Author.ID
}

func authorName(ctx context.Context, author domain.Author) string {
	if IsMine(ctx, author) {
		return "You"
	}
	return author.Name
}
