package store

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// Traces lists one page of traces, newest first.
func (s *Store) Traces(ctx context.Context, caller domain.Caller, query domain.TraceQuery) (domain.TracePage, error) {
	return read(ctx, s, caller, func(tx *tx) (result domain.TracePage, _ error) {
		selected, err := tx.selectTraces(query.Filter)
		if err != nil {
			return result, err
		}
		before, err := tx.place("before", query.Before, selected.before)
		if err != nil {
			return result, err
		}
		after, err := tx.place("after", query.After, selected.after)
		if err != nil {
			return result, err
		}
		selected.before, selected.after = min(selected.before, before), max(selected.after, after)

		arrivals, more := page(tx.arrivals(selected, newestFirst, query.Limit+1), query.Limit)
		if more {
			result.Older = makeCursor("t", arrivals[len(arrivals)-1])
		}
		var scores map[string][]domain.Score
		if query.Scores {
			scores = tx.scoresByTraceID(arrivals)
		}
		for _, row := range tx.tracesAt(arrivals) {
			listed := domain.ListedTrace{Trace: tx.present(row)}
			if query.Scores {
				listed.Scores = append([]domain.Score{}, scores[listed.ID]...)
			}
			result.Traces = append(result.Traces, listed)
		}
		return result, nil
	})
}

// place finds where a cursor or a trace id stands in the list. A trace that was deleted lately still has its place.
func (tx *tx) place(field, cursor string, otherwise int64) (arrival int64, _ error) {
	if cursor == "" {
		return otherwise, nil
	}
	if id, err := traceBytes(field, cursor); err == nil {
		if tx.Get(`SELECT trace FROM traces WHERE org = ? AND trace_id = ?`, db.Args(tx.org, id), &arrival) ||
			tx.Get(`SELECT trace FROM deleted_traces WHERE org = ? AND trace_id = ?`, db.Args(tx.org, id), &arrival) {
			return arrival, nil
		}
	} else if parseCursor(field, "t", cursor, &arrival) == nil {
		return arrival, nil
	}
	return 0, domain.Invalid(field, "must be the older of the page before, or the id of a trace that exists")
}

// Neighbours finds the traces on either side of one in a filtered list. The trace itself need not match.
func (s *Store) Neighbours(ctx context.Context, caller domain.Caller, traceID string, filter domain.Filter) (domain.Neighbours, error) {
	return read(ctx, s, caller, func(tx *tx) (domain.Neighbours, error) {
		trace, err := tx.trace(traceID)
		if err != nil {
			return domain.Neighbours{}, err
		}
		selected, err := tx.selectTraces(filter)
		if err != nil {
			return domain.Neighbours{}, err
		}
		nearest := func(side selection, order direction) *string {
			for _, row := range tx.tracesAt(tx.arrivals(&side, order, 1)) {
				return new(row.hexID())
			}
			return nil
		}
		newer, older := *selected, *selected
		newer.after, older.before = max(newer.after, trace.arrival), min(older.before, trace.arrival)
		return domain.Neighbours{Newer: nearest(newer, oldestFirst), Older: nearest(older, newestFirst)}, nil
	})
}
