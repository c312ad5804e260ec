package audit

import (
	"context"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// describe tells a study when some of its traces happened, and which have the same input.
func (s Service) describe(ctx context.Context, caller domain.Caller, study *figures.Study, keys []int64) error {
	_, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (struct{}, error) {
		for some := range slices.Chunk(keys, db.MaxList) { // a map of them all would be as large as the study
			study.Describe(loadFacts(tx, some))
		}
		return struct{}{}, nil
	})
	return err
}

// loadFacts takes a trace that was sent without times to have happened when it was received.
func loadFacts(tx *store.Tx, keys []int64) map[int64]figures.TraceFacts {
	const query = `SELECT trace, CASE WHEN start_ns > 0 THEN start_ns / 1000 ELSE COALESCE(received_at, trace) END, input_hash
		FROM traces WHERE project = ? AND trace IN (?)`
	facts := make(map[int64]figures.TraceFacts, len(keys))
	var key int64
	var fact figures.TraceFacts
	columns := db.Args(&key, &fact.HappenedAt, &fact.Input)
	for batch := range slices.Chunk(keys, db.MaxList) {
		tx.Each(query, db.Args(tx.Project, db.In(batch)), func(row db.Row) error {
			err := row.Scan(columns...)
			facts[key] = fact
			return err
		})
	}
	return facts
}
