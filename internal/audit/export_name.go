package audit

import (
	"context"
	"maps"
	"slices"

	"divergent/internal/api"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// exportName gives the words of an export's file name: the project, the score, the filter's values and the time.
func (s Service) exportName(ctx context.Context, query domain.ExportQuery) []string {
	caller := api.CallerOf(ctx)
	filter := query.Filter()
	if filter.Queue != "" {
		filter.Queue, _ = store.Read(ctx, s.Store, caller, func(tx *store.Tx) (string, error) {
			queue, err := queues.Find(tx, filter.Queue)
			return domain.OrZero(queue).Name, err // a file name can do without it
		})
	}
	words := []string{caller.Project.Slug, query.Name}
	parameters := domain.EncodeQuery(filter)
	for _, name := range slices.Sorted(maps.Keys(parameters)) {
		if parameters.Get(name) == "true" {
			words = append(words, name)
		} else {
			words = append(words, parameters[name]...)
		}
	}
	return append(words, s.Store.Options.Now().UTC().Format("2006-01-02 150405"))
}
