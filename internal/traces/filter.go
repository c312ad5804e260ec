package traces

import (
	"cmp"
	"math"
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// Selection is a filter, ready to run: a range of arrivals, and the sets that a trace must be in.
type Selection struct {
	After, Before int64
	sources       []source
	isRechecked   bool // the caller keeps only traces that it knows to be the project's

	startsBefore *int64 // the end of started_until, from which a list that is sorted by start can begin

	// With a search, a trace must also have its words in one of these.
	words   *wordSearch   // in its spans
	remarks *remarkSearch // in a note or a comment; nil if none can have them
}

// source is a set of traces: the rows of a table, aliased s, that pass some conditions.
type source struct {
	table   string
	index   string // on SQLite, the index that yields the rows by trace
	trace   string // the column that holds the trace
	where   *store.Conditions
	sparse  string // an index that finds the rows directly, though not in order
	terms   bool
	isWide  bool // reading it in order means reading whole rows of traces
	isGiven bool // it is a list of keys, which the caller asks about

	excluded bool    // a trace must not be in it
	rows     float64 // an estimate
	isFew    bool    // so few that the sparse index is used
}

// Select checks a filter, and readies it.
func Select(tx *store.Tx, filter domain.Filter) (*Selection, error) {
	selected := &Selection{After: math.MinInt64, Before: math.MaxInt64}
	err := cmp.Or(
		selected.narrowByTime(tx, filter.Since, filter.Until),
		selected.narrowByStart(tx, filter),
		selected.narrowBySize(tx, filter),
		selected.narrowByValues(tx, filter),
		selected.narrowByWords(tx, filter),
		selected.narrowByScores(tx, filter),
		selected.narrowByQueue(tx, filter.Queue, false),
		selected.narrowByQueue(tx, filter.NotInQueue, true),
	)
	if err != nil {
		return nil, err
	}
	if filter.Mode != "" {
		selected.sources = append(selected.sources, modeSource(tx, filter.Mode, filter.ModeBy))
	}
	if filter.Disputed {
		disputed := source{table: "disputed_traces s", trace: "s.trace", where: tx.InTheOpen()}
		selected.sources = append(selected.sources, disputed)
	}
	return selected, nil
}

// narrowByValues keeps the traces that have the filter's name, model, tags and the like.
func (s *Selection) narrowByValues(tx *store.Tx, filter domain.Filter) error {
	if err := checkTraits(filter); err != nil {
		return err
	}
	terms := search.For(tx.Project)
	for field, value := range map[search.Field]string{
		search.Name: filter.Name, search.Session: filter.Session, search.User: filter.User,
		search.Environment: filter.Environment, search.Service: filter.Service, search.Model: filter.Model,
	} {
		terms.Add(field, domain.Label(value))
	}
	addTraitTerms(terms, filter)
	if filter.Errors {
		terms.Add(search.Errors, "true")
	}
	if wanted := terms.List(); len(wanted) > 0 {
		s.sources = append(s.sources, termSource(tx, wanted))
	}
	return nil
}

func termSource(tx *store.Tx, terms []int64) source {
	column, condition, args := tx.MatchTerms(tx.Project, terms)
	return source{table: "trace_terms", trace: column, where: store.Where(condition, args...), terms: true}
}

// isOnlyARange reports whether the selection keeps every trace between its bounds.
func (s *Selection) isOnlyARange() bool { return len(s.sources) == 0 && s.words == nil }

// startAfter narrows the range to the keys that follow one, in some direction.
func (s *Selection) startAfter(key int64, order Direction) {
	if order == OldestFirst {
		s.After = max(s.After, key)
	} else {
		s.Before = min(s.Before, key)
	}
}

// Keeps returns those of some of the project's traces that the selection keeps, newest first.
func Keeps(tx *store.Tx, selected *Selection, arrivals []int64) []int64 {
	if len(arrivals) == 0 {
		return nil
	}
	if len(arrivals) > db.MaxList {
		return keepsOfMany(tx, *selected, arrivals)
	}
	among := selected.amongKeys(tx, arrivals)
	among.sources[0].isGiven = true
	among.After = max(among.After, slices.Min(arrivals)-1)
	among.Before = min(among.Before, slices.Max(arrivals)+1)
	return Keys(tx, among, NewestFirst, len(arrivals))
}

// keepsOfMany lists all that is kept from the first of some traces to the last, and drops the others.
func keepsOfMany(tx *store.Tx, selected Selection, arrivals []int64) []int64 {
	if !slices.IsSorted(arrivals) {
		arrivals = slices.Sorted(slices.Values(arrivals))
	}
	selected.After = max(selected.After, arrivals[0]-1)
	selected.Before = min(selected.Before, arrivals[len(arrivals)-1]+1)
	selected.isRechecked = true
	kept := slices.DeleteFunc(Keys(tx, &selected, OldestFirst, noLimit), func(key int64) bool {
		for arrivals[0] < key {
			arrivals = arrivals[1:]
		}
		return arrivals[0] != key
	})
	slices.Reverse(kept)
	return kept
}

func (s Selection) amongKeys(tx *store.Tx, keys []int64) *Selection {
	rows := store.Where(`s.project = ? AND s.trace IN (?)`, tx.Project, db.In(keys))
	return s.Among("traces s", "traces_by_arrival", rows)
}

// Among narrows a copy of the selection to the traces of some rows, aliased s.
// The index, if one is named, yields those rows by trace.
func (s Selection) Among(table, index string, rows *store.Conditions) *Selection {
	s.sources = append([]source{{table: table, index: index, trace: "s.trace", where: rows}}, s.sources...)
	return &s
}
