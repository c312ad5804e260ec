package traces

import (
	"context"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Traces lists one page of traces.
func (s Service) Traces(ctx context.Context, caller domain.Caller, query domain.TraceQuery) (domain.TracePage, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (page domain.TracePage, _ error) {
		view, err := FindView(tx, query.View)
		if err != nil {
			return page, err
		}
		query.Filter, query.Sort = view.Under(query.Filter, query.Sort)
		selected, err := Select(tx, query.Filter)
		if err != nil {
			return page, err
		}
		after, err := keyInList(tx, "after", query.After, selected.After)
		if err != nil {
			return page, err
		}
		selected.After = max(selected.After, after)

		var keys []int64
		if query.Sort.IsByReceived() {
			keys, page.Older, err = pageByKey(tx, selected, query)
		} else {
			keys, page.Older, err = pageByMeasure(tx, selected, query)
		}
		if err != nil {
			return page, err
		}
		page.Traces = s.listed(tx, selected, keys, query.Scores)
		return page, nil
	})
}

// listed gives some traces as a list shows them, in the same order.
func (s Service) listed(
	tx *store.Tx,
	selected *Selection,
	keys []int64,
	withScores bool,
) (listed []domain.ListedTrace) {
	loaded := ByKey(tx, keys)
	var rows []*Row
	for _, key := range keys {
		if row := loaded[key]; row != nil {
			rows = append(rows, row)
		}
	}
	matches := selected.matchIn(tx, rows)
	for i, trace := range Present(tx, rows...) {
		listed = append(listed, domain.ListedTrace{Trace: trace, Match: matches[rows[i].Key]})
	}
	if withScores {
		scores := s.ScoresOf(tx, keys)
		for i := range listed {
			listed[i].Scores = append([]domain.Score{}, scores[listed[i].ID]...)
		}
	}
	return listed
}

func pageByKey(tx *store.Tx, selected *Selection, query domain.TraceQuery) (_ []int64, older *string, _ error) {
	before, err := keyInList(tx, "before", query.Before, selected.Before)
	if err != nil {
		return nil, nil, err
	}
	selected.Before = min(selected.Before, before)
	keys, more := store.Page(Keys(tx, selected, NewestFirst, query.Limit+1), query.Limit)
	if more {
		older = store.MakeCursor("t", keys[len(keys)-1])
	}
	return keys, older, nil
}

func pageByMeasure(tx *store.Tx, selected *Selection, query domain.TraceQuery) (_ []int64, older *string, _ error) {
	by := measures[query.Sort]
	from, err := rankInList(tx, by, query.Before)
	if err != nil {
		return nil, nil, err
	}
	ranks, more := store.Page(ranking{by, selected, NewestFirst}.next(tx, from, query.Limit+1), query.Limit)
	if more {
		last := ranks[len(ranks)-1]
		older = store.MakeCursor(by.cursor, last.value, last.key)
	}
	return keysOf(ranks), older, nil
}

// keyInList finds where a cursor or a trace id stands. A trace that was deleted lately still has its place.
func keyInList(tx *store.Tx, field, cursor string, otherwise int64) (key int64, _ error) {
	if cursor == "" {
		return otherwise, nil
	}
	id, err := traceBytes(field, cursor)
	if err != nil {
		if store.ParseCursor(field, "t", cursor, &key) != nil {
			return 0, errNoPlace(field)
		}
		return key, nil
	}
	for _, table := range []string{"traces", "deleted_traces"} {
		found := tx.Get(`SELECT trace FROM `+table+` WHERE project = ? AND trace_id = ?`, db.Args(tx.Project, id), &key)
		if found {
			return key, nil
		}
	}
	return 0, errNoPlace(field)
}

// rankInList finds where a cursor or a trace id stands in a sorted list.
func rankInList(tx *store.Tx, by measure, cursor string) (at rank, _ error) {
	if cursor == "" {
		return topRank, nil
	}
	if store.ParseCursor("before", by.cursor, cursor, &at.value, &at.key) == nil {
		return at, nil
	}
	trace, err := Find(tx, cursor)
	if err != nil {
		return at, errNoPlace("before")
	}
	return by.rankOf(tx, trace), nil
}

func errNoPlace(field string) error {
	return domain.Invalid(
		field,
		"must be the older of the page before, in the same sort, or the id of a trace that exists",
	)
}

// Neighbours finds the traces on either side of one in a list. The trace itself need not match.
func (s Service) Neighbours(
	ctx context.Context,
	caller domain.Caller,
	traceID string,
	list domain.SortedFilter,
) (domain.Neighbours, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Neighbours, error) {
		trace, err := Find(tx, traceID)
		if err != nil {
			return domain.Neighbours{}, err
		}
		selected, err := Select(tx, list.Filter)
		if err != nil {
			return domain.Neighbours{}, err
		}
		nearest := func(order Direction) *string {
			rows := WithKeys(tx, nextTo(tx, trace, *selected, list.Sort, order))
			if len(rows) == 0 {
				return nil
			}
			return new(rows[0].HexID())
		}
		return domain.Neighbours{Newer: nearest(OldestFirst), Older: nearest(NewestFirst)}, nil
	})
}

// nextTo gives the key that follows a trace's in one direction, if there is one.
func nextTo(tx *store.Tx, trace *Row, selected Selection, sort domain.Sort, order Direction) []int64 {
	if !sort.IsByReceived() {
		by := measures[sort]
		return keysOf(ranking{by, &selected, order}.next(tx, by.rankOf(tx, trace), 1))
	}
	selected.startAfter(trace.Key, order)
	return Keys(tx, &selected, order, 1)
}
