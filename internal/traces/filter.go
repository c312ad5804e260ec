package traces

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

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
}

// source is a set of traces: the rows of a table, aliased s, that pass some conditions.
type source struct {
	table  string
	index  string // on SQLite, the index that yields the rows by trace
	trace  string // the column that holds the trace
	where  *store.Conditions
	sparse string // an index that finds the rows directly, though not in order
	terms  bool

	// instead, if any, are sources that a trace may be in, all of them, in place of this one.
	instead []source

	excluded bool    // a trace must not be in it
	rows     float64 // an estimate
	isFew    bool    // so few that the sparse index is used
}

func Select(tx *store.Tx, filter domain.Filter) (*Selection, error) {
	selected := &Selection{After: math.MinInt64, Before: math.MaxInt64}
	if err := selected.narrowByTime(tx, filter.Since, filter.Until); err != nil {
		return nil, err
	}
	if err := cmp.Or(selected.narrowByStart(tx, filter), selected.narrowBySize(tx, filter)); err != nil {
		return nil, err
	}
	if err := checkTraits(filter); err != nil {
		return nil, err
	}
	if filter.QIn != "" && filter.QIn != domain.OwnText {
		return nil, domain.Invalid("q_in", "must be own, or left out to search the whole trace")
	}
	if utf8.RuneCountInString(filter.Q) > domain.MaxQueryLength {
		return nil, domain.Invalid("q", "can be up to %d characters", domain.MaxQueryLength)
	}
	if terms := termsOfFilter(tx.Project, filter); len(terms) > 0 {
		matching := termSource(tx, terms)
		matching.instead = throughNotes(tx, filter)
		selected.sources = append(selected.sources, matching)
	}
	if filter.Mode != "" {
		selected.sources = append(selected.sources, modeSource(tx, filter.Mode, filter.ModeBy))
	}
	if len(filter.Score) > domain.MaxScoreFilters {
		return nil, domain.Invalid("score", "can be given up to %d times", domain.MaxScoreFilters)
	}
	for _, text := range filter.Score {
		test, err := readScoreTest(tx, text)
		if err != nil {
			return nil, err
		}
		selected.sources = append(selected.sources, scoreSource(tx, test, filter.ScoreBy))
	}
	if filter.ScoredBy != "" {
		selected.sources = append(selected.sources, scoredBy(tx, filter.ScoredBy))
	}
	if filter.UnscoredBy != "" {
		scored := scoredBy(tx, filter.UnscoredBy)
		scored.excluded = true
		selected.sources = append(selected.sources, scored)
	}
	if filter.Disputed {
		disputed := source{table: "disputed_traces s", trace: "s.trace", where: tx.InTheOpen()}
		selected.sources = append(selected.sources, disputed)
	}
	if err := selected.narrowByQueue(tx, filter.Queue, false); err != nil {
		return nil, err
	}
	if err := selected.narrowByQueue(tx, filter.NotInQueue, true); err != nil {
		return nil, err
	}
	return selected, nil
}

func termSource(tx *store.Tx, terms []int64) source {
	column, condition, args := tx.MatchTerms(tx.Project, terms)
	return source{table: "trace_terms", trace: column, where: store.Where(condition, args...), terms: true}
}

func termsOfFilter(project int64, filter domain.Filter) []int64 {
	terms := search.For(project)
	terms.AddQuery(filter.Q)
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
	return terms.List()
}

func scoredBy(tx *store.Tx, who string) source {
	return source{table: "scores s", index: "scores_by_author", trace: "s.trace", where: tx.Visible().And(`s.author = ?`,
		tx.AuthorID(who))}
}

// readScoreTest takes a bare yes or no for a boolean, as the dashboard shows one, unless the name has categories.
func readScoreTest(tx *store.Tx, text string) (domain.ScoreTest, error) {
	test, err := domain.ParseScoreTest(text)
	if err != nil || test.Value.Type != domain.Categorical || strings.ContainsAny(text, `"'`) {
		return test, err
	}
	truth, notBoolean := domain.ParseValue(test.Value.Text, domain.Boolean)
	categories := tx.Visible().And(`s.name = ? AND s.data_type = ?`, test.Name, string(domain.Categorical))
	if notBoolean == nil && !tx.Exists(`SELECT 1 FROM scores s `+tx.UsingIndex("scores_by_value")+`
		WHERE `+categories.SQL(), categories.Args...) {
		test.Value = truth
	}
	return test, nil
}

func scoreSource(tx *store.Tx, test domain.ScoreTest, by string) source {
	value := test.Value
	passing := source{
		table: "scores s", index: "scores_by_name", sparse: "scores_by_value", trace: "s.trace",
		where: tx.Visible().And(`s.name = ? AND s.data_type = ?`, test.Name, string(value.Type)),
	}
	switch {
	case test.Op == domain.OpType:
	case test.Op == "==":
		passing.where.And(`s.category = ? AND s.number = ?`, value.Text, value.Number)
		passing.index, passing.sparse = "scores_by_value", ""
	case test.Op == domain.OpRange:
		passing.where.And(`s.category = '' AND s.number >= ? AND s.number < ?`, value.Number, test.Below)
	case value.Type == domain.Categorical:
		passing.where.And(`s.category <> ?`, value.Text)
	case value.Type == domain.Boolean:
		return scoreSource(tx, domain.ScoreTest{Name: test.Name, Op: "==", Value: domain.Bool(value.Number == 0)}, by)
	default:
		passing.where.And(`s.category = '' AND s.number `+test.Op+` ?`, value.Number)
	}
	passing.where = ByAuthors(tx, passing.where, by)
	return passing
}

// Keeps returns those of some of the project's traces that the selection keeps, newest first.
func Keeps(tx *store.Tx, selected *Selection, arrivals []int64) []int64 {
	if len(arrivals) == 0 {
		return nil
	}
	if len(arrivals) > db.MaxList {
		return keepsOfMany(tx, *selected, arrivals)
	}
	among := allTraces(tx)
	among.where.And(`s.trace IN (?)`, db.In(arrivals))
	return Keys(tx, &Selection{
		After: max(selected.After, slices.Min(arrivals)-1), Before: min(selected.Before, slices.Max(arrivals)+1),
		sources: append([]source{among}, selected.sources...),
	}, NewestFirst, len(arrivals))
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

// Among narrows a copy of the selection to the traces of some rows, aliased s.
// The index, if one is named, yields those rows by trace.
func (s Selection) Among(table, index string, rows *store.Conditions) *Selection {
	s.sources = append([]source{{table: table, index: index, trace: "s.trace", where: rows}}, s.sources...)
	return &s
}
