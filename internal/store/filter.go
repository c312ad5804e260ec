package store

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/traces/search"
)

// selection is a filter, ready to run: a range of arrivals, and the sets that a trace must be in.
type selection struct {
	after, before int64
	sources       []source
}

// source is a set of traces: the rows of a table, aliased s, that pass some conditions.
type source struct {
	table  string
	index  string // on SQLite, the index that yields the rows by trace
	trace  string // the column that holds the trace
	where  *conditions
	sparse string // an index that finds the rows directly, though not in order
	terms  bool

	excluded bool    // a trace must not be in it
	rows     float64 // an estimate
}

func (tx *tx) selectTraces(filter domain.Filter) (*selection, error) {
	selected := &selection{after: math.MinInt64, before: math.MaxInt64}
	if err := tx.timeRange(filter.Since, filter.Until, &selected.after, &selected.before); err != nil {
		return nil, err
	}
	if utf8.RuneCountInString(filter.Q) > domain.MaxQueryLength {
		return nil, domain.Invalid("q", "can be up to %d characters", domain.MaxQueryLength)
	}
	if terms := termsOfFilter(tx.org, filter); len(terms) > 0 {
		column, condition, args := tx.MatchTerms(tx.org, terms)
		selected.sources = append(selected.sources, source{table: "trace_terms", trace: column, where: where(condition, args...), terms: true})
	}
	if len(filter.Score) > domain.MaxScoreFilters {
		return nil, domain.Invalid("score", "can be given up to %d times", domain.MaxScoreFilters)
	}
	for _, text := range filter.Score {
		test, err := domain.ParseScoreTest(text)
		if err != nil {
			return nil, err
		}
		selected.sources = append(selected.sources, tx.passing(test, filter.ScoreBy))
	}
	if filter.ScoredBy != "" {
		selected.sources = append(selected.sources, tx.scoredBy(filter.ScoredBy))
	}
	if filter.UnscoredBy != "" {
		scored := tx.scoredBy(filter.UnscoredBy)
		scored.excluded = true
		selected.sources = append(selected.sources, scored)
	}
	if filter.Disputed {
		disputed := source{table: "disputed_traces s", trace: "s.trace", where: where(`s.org = ?`, tx.org)}
		if tx.blinded() {
			disputed.where.and(`NOT ` + tx.underBlindReview())
		}
		selected.sources = append(selected.sources, disputed)
	}
	if filter.Queue != "" {
		if _, err := tx.queue(filter.Queue); err != nil {
			return nil, err
		}
		selected.sources = append(selected.sources, source{
			table: "queue_items s", index: "queue_items_by_queue", trace: "s.trace", where: where(`s.org = ? AND s.queue = ?`, tx.org, filter.Queue),
		})
	}
	return selected, nil
}

// timeRange narrows two exclusive bounds to since (inclusive) and until.
func (tx *tx) timeRange(since, until string, after, before *int64) error {
	from, err := domain.ParseTime("since", since, timeOf(tx.now))
	if err != nil {
		return err
	}
	to, err := domain.ParseTime("until", until, timeOf(tx.now))
	if strings.TrimSpace(since) != "" {
		*after = max(*after, from.UnixMicro()-1)
	}
	if strings.TrimSpace(until) != "" {
		*before = min(*before, to.UnixMicro())
	}
	return err
}

func termsOfFilter(org int64, filter domain.Filter) []int64 {
	terms := search.For(org)
	terms.AddQuery(filter.Q)
	for field, value := range map[search.Field]string{
		search.Name: filter.Name, search.Session: filter.Session, search.User: filter.User,
		search.Environment: filter.Environment, search.Service: filter.Service, search.Model: filter.Model,
	} {
		terms.Add(field, domain.Label(value))
	}
	if filter.Errors {
		terms.Add(search.Errors, "true")
	}
	return terms.List()
}

func (tx *tx) scoredBy(who string) source {
	return source{table: "scores s", index: "scores_by_author", trace: "s.trace", where: tx.visible().and(`s.author = ?`, tx.authorID(who))}
}

func (tx *tx) passing(test domain.ScoreTest, by string) source {
	value := test.Value
	passing := source{
		table: "scores s", index: "scores_by_name", sparse: "scores_by_value", trace: "s.trace",
		where: tx.visible().and(`s.name = ? AND s.data_type = ?`, test.Name, string(value.Type)),
	}
	switch {
	case test.Op == domain.OpType:
	case test.Op == "==":
		passing.where.and(`s.category = ? AND s.number = ?`, value.Text, value.Number)
		passing.index, passing.sparse = "scores_by_value", ""
	case test.Op == domain.OpRange:
		passing.where.and(`s.category = '' AND s.number >= ? AND s.number < ?`, value.Number, test.Below)
	case value.Type == domain.Categorical:
		passing.where.and(`s.category <> ?`, value.Text)
	case value.Type == domain.Boolean:
		return tx.passing(domain.ScoreTest{Name: test.Name, Op: "==", Value: domain.Bool(value.Number == 0)}, by)
	default:
		passing.where.and(`s.category = '' AND s.number `+test.Op+` ?`, value.Number)
	}
	switch kind := map[string]domain.AuthorKind{domain.People: domain.Person, domain.Machines: domain.Machine}[strings.ToLower(by)]; {
	case kind != "":
		passing.where.and(`(SELECT kind FROM api_keys WHERE id = s.author) = ?`, string(kind))
	case by != "":
		passing.where.and(`s.author = ?`, tx.authorID(by))
	}
	return passing
}

// keeps returns those of some traces that the selection keeps.
func (tx *tx) keeps(selected *selection, arrivals []int64) []int64 {
	if len(arrivals) == 0 {
		return nil
	}
	among := tx.allTraces()
	among.where.and(`s.trace IN (?)`, db.In(arrivals))
	return tx.arrivals(&selection{
		after: max(selected.after, slices.Min(arrivals)-1), before: min(selected.before, slices.Max(arrivals)+1),
		sources: append([]source{among}, selected.sources...),
	}, newestFirst, len(arrivals))
}
