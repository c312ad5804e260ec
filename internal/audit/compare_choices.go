package audit

// What Compare offers as sides. It reads a sample of the scored traces, so it costs the same however many there are.

import (
	"context"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

const (
	newestForChoices = 500 // which have a release that has only just come out
	spreadForChoices = 500 // which have the one before, however many traces have come since
	turnsForChoices  = 3   // an app may name its version or its task only as a session opens
)

// CompareChoices lists what the traces with a score can be told apart by.
func (s Service) CompareChoices(
	ctx context.Context,
	caller domain.Caller,
	scope domain.AuditScope,
) (domain.CompareChoices, error) {
	if err := domain.CheckScoreName("name", scope.Name); err != nil {
		return domain.CompareChoices{}, err
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.CompareChoices, error) {
		newest, err := newestScored(tx, scope)
		if err != nil {
			return domain.CompareChoices{}, err
		}
		spread, err := spreadOfScored(tx, scope)
		if err != nil {
			return domain.CompareChoices{}, err
		}
		keys := distinctKeys(newest, spread)
		keys = distinctKeys(keys, openingTurns(tx, scope.Name, keys))
		var rows []*traces.Row
		for chunk := range slices.Chunk(keys, db.MaxList) {
			rows = append(rows, traces.WithKeys(tx, chunk)...)
		}
		return domain.CompareChoices{By: traces.Differences(rows)}, nil
	})
}

func newestScored(tx *store.Tx, scope domain.AuditScope) (keys []int64, _ error) {
	for _, dataType := range typesOfScores(tx, scope.Name) {
		hasScore := domain.ScoreTest{Name: scope.Name, Op: domain.OpType, Value: domain.Value{Type: dataType}}
		filter := scope.Filter()
		filter.Score = append(slices.Clone(filter.Score), hasScore.String())
		selected, err := traces.Select(tx, filter)
		if err != nil {
			return nil, err
		}
		keys = append(keys, traces.Keys(tx, selected, traces.NewestFirst, newestForChoices)...)
	}
	return keys, nil
}

// spreadOfScored samples the scored traces of all times, by their lots.
func spreadOfScored(tx *store.Tx, scope domain.AuditScope) ([]int64, error) {
	selected, err := traces.Select(tx, scope.Filter())
	if err != nil {
		return nil, err
	}
	var sampled []int64
	for author := range tx.AuthorsByID() {
		sampled = append(sampled, saidBy("scores", author, scope.Name).atMost(tx, spreadForChoices, 0).traces(tx)...)
	}
	sampled = distinctKeys(sampled)
	spread := make([]int64, min(len(sampled), spreadForChoices))
	for i := range spread {
		spread[i] = sampled[i*len(sampled)/len(spread)]
	}
	return traces.Keeps(tx, selected, spread), nil
}

// openingTurns lists the first turns of the sessions that were scored at some traces.
func openingTurns(tx *store.Tx, name string, scored []int64) (keys []int64) {
	query := `SELECT DISTINCT s.part FROM scores s ` + tx.UsingIndex("scores_by_name") + `
		WHERE s.project = ? AND s.name = ? AND s.trace IN (?) AND ` + store.OfSession
	var ids []string
	for chunk := range slices.Chunk(scored, db.MaxList) {
		for _, part := range db.Column[string](tx, query, tx.Project, name, db.In(chunk)) {
			ids = append(ids, *domain.TracePart(part).SessionID())
		}
	}
	slices.Sort(ids)
	for _, session := range traces.LoadSessions(tx, slices.Compact(ids)) {
		opening, _ := store.Page(session.Keys(), turnsForChoices)
		keys = append(keys, opening...)
	}
	return keys
}

// distinctKeys joins lists of keys into one that is sorted.
func distinctKeys(lists ...[]int64) []int64 {
	keys := slices.Concat(lists...)
	slices.Sort(keys)
	return slices.Compact(keys)
}
