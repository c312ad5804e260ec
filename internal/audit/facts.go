package audit

import (
	"context"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// happenedAt is the SQL for when a trace happened, in Unix microseconds. One that was sent without times
// is taken to have happened when it was received.
const happenedAt = `CASE WHEN start_ns > 0 THEN start_ns / 1000 ELSE COALESCE(received_at, trace) END`

// describe tells a study when some of its traces happened, and which have the same input. Their keys are sorted.
func (s Service) describe(ctx context.Context, caller domain.Caller, study *figures.Study, keys []int64) error {
	_, err := store.Read(ctx, s.Store, caller, func(tx *store.Tx) (struct{}, error) {
		loadFacts(tx, keys, study.Describer())
		study.DescribeSessions(openingInputs(tx))
		return struct{}{}, nil
	})
	return err
}

// loadFacts calls take for each of some sorted traces, in order.
func loadFacts(tx *store.Tx, keys []int64, take func(key int64, facts figures.TraceFacts)) {
	var facts figures.TraceFacts
	columns := db.Args(&facts.HappenedAt, &facts.Input)
	eachTrace(tx, keys, happenedAt+`, input_hash`, columns, func(place int) { take(keys[place], facts) })
}

// openingInputs finds the input of a session's first turn that has one. Last turns are often alike, such as "Thanks".
func openingInputs(tx *store.Tx) func(session string) int64 {
	query := `SELECT input_hash FROM traces ` + tx.UsingIndex("traces_by_session") + `
		WHERE project = ? AND session_id = ? AND session_id <> '' AND input_hash <> 0 ORDER BY start_ns LIMIT 1`
	return func(session string) int64 { return tx.Int(query, tx.Project, session) }
}
