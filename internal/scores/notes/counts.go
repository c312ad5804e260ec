package notes

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// tally is a mode being counted.
type tally struct {
	domain.Mode
	key    string
	traces map[int64]bool
}

func anyTrace(int64) bool { return true }

// countModes counts the modes of some tags, aliased s, on the traces in scope. It gives the commonest first.
// A mode that has been described is listed even if none has it.
func countModes(tx *store.Tx, tags *store.Conditions, inScope func(trace int64) bool) []*tally {
	byKey := map[string]*tally{}
	tallyOf := func(key, name string) *tally {
		if byKey[key] == nil {
			byKey[key] = &tally{Mode: domain.Mode{Name: name}, key: key, traces: map[int64]bool{}}
		}
		return byKey[key]
	}
	tx.Each(`SELECT mode, name, description FROM modes WHERE project = ?`, db.Args(tx.Project), func(row db.Row) error {
		var key, name, description string
		err := row.Scan(&key, &name, &description)
		tallyOf(key, name).Description = domain.Optional(description)
		return err
	})
	tx.Each(`SELECT s.mode, s.name, s.trace FROM note_modes s WHERE `+tags.SQL(), tags.Args, func(row db.Row) error {
		var key, name string
		var trace int64
		err := row.Scan(&key, &name, &trace)
		if inScope(trace) {
			mode := tallyOf(key, name)
			mode.traces[trace] = true
			mode.Traces = len(mode.traces)
			mode.Notes++
		}
		return err
	})
	return slices.SortedFunc(maps.Values(byKey), func(a, b *tally) int {
		return cmp.Or(cmp.Compare(b.Traces, a.Traces), cmp.Compare(b.Notes, a.Notes), cmp.Compare(a.key, b.key))
	})
}

func countOne(tx *store.Tx, name string) domain.Mode {
	key := traces.ModeKey(name)
	for _, mode := range countModes(tx, tx.Visible().And(`s.mode = ?`, key), anyTrace) {
		if mode.key == key {
			return mode.Mode
		}
	}
	return domain.Mode{Name: name}
}

// ModeNames lists the names of the modes, commonest first.
func (s Service) ModeNames(
	ctx context.Context,
	caller domain.Caller,
	viewpoint domain.Viewpoint,
) (domain.ModeNames, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.ModeNames, _ error) {
		if err := tx.SeeFrom(viewpoint); err != nil {
			return result, err
		}
		for _, mode := range countModes(tx, tx.Visible(), anyTrace) {
			result.Names = append(result.Names, mode.Name)
		}
		return result, nil
	})
}

// Modes counts the failure modes of the traces that a filter keeps.
func (s Service) Modes(ctx context.Context, caller domain.Caller, query domain.ModeQuery) (domain.Modes, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.Modes, _ error) {
		selected, err := traces.Select(tx, query.Filter)
		if err != nil {
			return result, err
		}
		inScope := traces.Membership(tx, selected)
		isOutside := func(trace int64) bool { return !inScope(trace) }
		modes := countModes(tx, traces.ByAuthors(tx, tx.Visible(), query.ModeBy), inScope)
		reviewed := slices.DeleteFunc(reviewedTraces(tx), isOutside)
		if query.Trend {
			result.Periods = addTrends(tx, modes, reviewed)
		}
		for _, mode := range modes {
			result.Modes = append(result.Modes, mode.Mode)
		}
		result.Reviewed = len(reviewed)

		untagged := traces.ByAuthors(tx, tx.Visible(), query.ModeBy).And(isUntagged)
		waiting := db.Column[int64](tx, `SELECT s.trace FROM notes s WHERE `+untagged.SQL(), untagged.Args...)
		result.Untagged = len(slices.DeleteFunc(waiting, isOutside))
		return result, nil
	})
}

// reviewedTraces lists the traces in which someone could have found a mode. A review that found none counts too.
func reviewedTraces(tx *store.Tx) []int64 {
	noted := tx.Visible()
	// The reason is written out, since a partial index can't serve a parameter.
	judged := tx.InTheOpen().And(`s.reason = '` + string(traces.Judged) + `'`)
	submitted := tx.InTheOpen().And(`s.reviews > 0`)
	return db.Column[int64](tx, `SELECT s.trace FROM notes s WHERE `+noted.SQL()+`
		UNION SELECT s.trace FROM holds s `+tx.UsingIndex("holds_by_lot")+` WHERE `+judged.SQL()+`
		UNION SELECT s.trace FROM queue_items s `+tx.UsingIndex("queue_items_reviewed")+` WHERE `+submitted.SQL(),
		slices.Concat(noted.Args, judged.Args, submitted.Args)...)
}

// trendPeriods lets a fortnight be shown day by day. With more, each would have too few reviewed traces to mean much.
const trendPeriods = 16

// addTrends counts each mode's traces by when they started, and returns the periods.
func addTrends(tx *store.Tx, modes []*tally, reviewed []int64) []domain.ModePeriod {
	starts := startsOf(tx, reviewed)
	if len(starts) == 0 {
		return nil
	}
	inOrder := slices.SortedFunc(maps.Values(starts), time.Time.Compare)
	bounds := domain.PeriodBounds(inOrder[0], inOrder[len(inOrder)-1], trendPeriods)
	periods := make([]domain.ModePeriod, len(bounds)-1)
	for i := range periods {
		periods[i] = domain.ModePeriod{Since: bounds[i], Until: bounds[i+1]}
	}
	periodOf := map[int64]int{}
	for trace, start := range starts {
		periodOf[trace] = sort.Search(len(periods), func(i int) bool { return periods[i].Until.After(start) })
		periods[periodOf[trace]].Reviewed++
	}
	for _, mode := range modes {
		mode.Trend = make([]int, len(periods))
		for trace := range mode.traces {
			mode.Trend[periodOf[trace]]++
		}
	}
	return periods
}

func startsOf(tx *store.Tx, keys []int64) map[int64]time.Time {
	starts := map[int64]time.Time{}
	for batch := range slices.Chunk(keys, db.MaxList) {
		tx.Each(`SELECT trace, start_ns FROM traces `+tx.UsingIndex("traces_by_arrival")+`
			WHERE project = ? AND trace IN (?)`, db.Args(tx.Project, db.In(batch)), func(row db.Row) error {
			var trace, start int64
			err := row.Scan(&trace, &start)
			starts[trace] = time.Unix(0, start)
			return err
		})
	}
	return starts
}
