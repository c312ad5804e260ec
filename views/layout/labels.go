package layout

import (
	"cmp"
	"context"

	"divergent/internal/domain"
)

// labels are what people call the things that the API knows by a name or an id.
type labels struct {
	scores  map[string]string
	authors map[string]string
}

type labelsKey struct{}

// WithLabels lets every component of a page show a criterion's title for its name, and an author's name for their id.
func WithLabels(ctx context.Context, criteria []domain.Criterion, authors []domain.Author) context.Context {
	known := labels{scores: map[string]string{}, authors: map[string]string{}}
	for _, criterion := range criteria {
		known.scores[criterion.Name] = criterion.Label()
	}
	for _, author := range authors {
		known.authors[author.ID] = author.Name
	}
	return context.WithValue(ctx, labelsKey{}, known)
}

// ScoreLabel is the title of a name's criterion, or else the name.
func ScoreLabel(ctx context.Context, name string) string {
	known, _ := ctx.Value(labelsKey{}).(labels)
	return cmp.Or(known.scores[name], name)
}

// AuthorLabel is the name for an author's id. Anything else, such as "me", stays as it is.
func AuthorLabel(ctx context.Context, who string) string {
	known, _ := ctx.Value(labelsKey{}).(labels)
	return cmp.Or(known.authors[who], who)
}
