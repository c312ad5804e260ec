package traces

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Traces lists one page of traces, newest first.
func (s Service) Traces(ctx context.Context, caller domain.Caller, query domain.TraceQuery) (domain.TracePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.TracePage, _ error) {
		selected, err := Select(tx, query.Filter)
		if err != nil {
			return result, err
		}
		before, err := placeInList(tx, "before", query.Before, selected.Before)
		if err != nil {
			return result, err
		}
		after, err := placeInList(tx, "after", query.After, selected.After)
		if err != nil {
			return result, err
		}
		selected.Before = min(selected.Before, before)
		selected.After = max(selected.After, after)

		keys, more := store.Page(Keys(tx, selected, NewestFirst, query.Limit+1), query.Limit)
		if more {
			result.Older = store.MakeCursor("t", keys[len(keys)-1])
		}
		var scores map[string][]domain.Score
		if query.Scores {
			scores = s.ScoresOf(tx, keys)
		}
		for _, trace := range Present(tx, WithKeys(tx, keys)...) {
			listed := domain.ListedTrace{Trace: trace}
			if query.Scores {
				listed.Scores = append([]domain.Score{}, scores[listed.ID]...)
			}
			result.Traces = append(result.Traces, listed)
		}
		return result, nil
	})
}

// placeInList finds where a cursor or a trace id stands. A trace that was deleted lately still has its place.
func placeInList(tx *store.Tx, field, cursor string, otherwise int64) (key int64, _ error) {
	if cursor == "" {
		return otherwise, nil
	}
	if id, err := traceBytes(field, cursor); err == nil {
		if tx.Get(`SELECT trace FROM traces WHERE project = ? AND trace_id = ?`, db.Args(tx.Project, id), &key) ||
			tx.Get(`SELECT trace FROM deleted_traces WHERE project = ? AND trace_id = ?`, db.Args(tx.Project, id), &key) {
			return key, nil
		}
	} else if store.ParseCursor(field, "t", cursor, &key) == nil {
		return key, nil
	}
	return 0, domain.Invalid(field, "must be the older of the page before, or the id of a trace that exists")
}

// Neighbours finds the traces on either side of one in a filtered list. The trace itself need not match.
func (s Service) Neighbours(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	filter domain.Filter,
) (domain.Neighbours, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Neighbours, error) {
		trace, err := Find(tx, traceID)
		if err != nil {
			return domain.Neighbours{}, err
		}
		selected, err := Select(tx, filter)
		if err != nil {
			return domain.Neighbours{}, err
		}
		nearest := func(side Selection, order Direction) *string {
			rows := WithKeys(tx, Keys(tx, &side, order, 1))
			if len(rows) == 0 {
				return nil
			}
			return new(rows[0].HexID())
		}
		newer, older := *selected, *selected
		newer.After = max(newer.After, trace.Key)
		older.Before = min(older.Before, trace.Key)
		return domain.Neighbours{Newer: nearest(newer, OldestFirst), Older: nearest(older, NewestFirst)}, nil
	})
}
