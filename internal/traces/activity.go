package traces

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/internal/store"
)

// These describe the newest traces only, so that they cost the same however many there are.
const (
	activityTraces   = 5000
	activityBuckets  = 60
	suggestionTraces = 1000
	suggestionValues = 25

	suggestionAttributes = 200
	valuesPerAttribute   = 8
)

var bucketWidths = []time.Duration{
	time.Second, 5 * time.Second, 15 * time.Second, time.Minute, 5 * time.Minute, 15 * time.Minute, 30 * time.Minute,
	time.Hour, 3 * time.Hour, 6 * time.Hour, 12 * time.Hour, 24 * time.Hour, 7 * 24 * time.Hour, 364 * 24 * time.Hour,
}

// Activity counts the traces that match a filter, and those with errors, over time.
func (s Service) Activity(
	ctx context.Context,
	caller domain.Caller,
	query domain.ActivityQuery,
) (domain.Activity, error) {
	if !query.By.IsByReceived() && query.By != domain.ByStarted {
		return domain.Activity{}, domain.Invalid("by", "must be received or started")
	}
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Activity, error) {
		selected, err := Select(tx, query.Filter)
		if err != nil {
			return domain.Activity{}, err
		}
		newest := lastReceived
		if query.By == domain.ByStarted {
			newest = lastStarted
		}
		all, partial := store.Page(newest(tx, selected, activityTraces+1), activityTraces)
		if len(all) == 0 {
			return domain.Activity{}, nil
		}
		query.Errors = true
		failing, err := Select(tx, query.Filter)
		if err != nil {
			return domain.Activity{}, err
		}
		failed := ranking{selected: failing}.keep(tx, all, nil)
		buckets := bucket(timesOf(all), timesOf(failed))
		return domain.Activity{Buckets: buckets, Traces: len(all), Errors: len(failed), Partial: partial}, nil
	})
}

// lastReceived lists the traces that were received last, each with that time in microseconds.
func lastReceived(tx *store.Tx, selected *Selection, limit int) (ranks []rank) {
	receivedAt := selected.ReceivedTimes(tx)
	for _, key := range Keys(tx, selected, NewestFirst, limit) {
		ranks = append(ranks, rank{receivedAt(key), key})
	}
	return ranks
}

// lastStarted lists the traces that started last, each with that time in microseconds.
func lastStarted(tx *store.Tx, selected *Selection, limit int) []rank {
	byStart := ranking{measure: measures[domain.ByStarted], selected: selected, order: NewestFirst}
	ranks := byStart.next(tx, topRank, limit)
	for i := range ranks {
		ranks[i].value /= int64(time.Microsecond)
	}
	return ranks
}

// timesOf leaves out traces that were sent without a time, which would stretch a chart back to 1970.
func timesOf(ranks []rank) (times []int64) {
	for _, at := range ranks {
		if at.value > 0 {
			times = append(times, at.value)
		}
	}
	return times
}

// bucket counts times in the narrowest round buckets that are few enough.
func bucket(all, failed []int64) (buckets []domain.ActivityBucket) {
	if len(all) == 0 {
		return nil
	}
	oldest := slices.Min(all)
	newest := slices.Max(all)
	width := bucketWidths[len(bucketWidths)-1].Microseconds()
	for _, candidate := range slices.Backward(bucketWidths) {
		if newest/candidate.Microseconds()-oldest/candidate.Microseconds() < activityBuckets {
			width = candidate.Microseconds()
		}
	}
	for start := oldest / width * width; start <= newest; start += width {
		buckets = append(buckets, domain.ActivityBucket{Since: store.TimeOf(start), Until: store.TimeOf(start + width)})
	}
	for _, at := range all {
		buckets[at/width-oldest/width].Traces++
	}
	for _, at := range failed {
		buckets[at/width-oldest/width].Errors++
	}
	return buckets
}

// Suggestions lists the values that the newest traces have for each filter. Reading
// them from the traces, and not from a table of their own, means they go when the traces do.
func (s Service) Suggestions(ctx context.Context, caller domain.Caller) (domain.Suggestions, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Suggestions, error) {
		counts := map[string]map[string]int{
			"name": {}, "session": {}, "user": {}, "environment": {}, "service": {}, "model": {},
			"version": {}, "tag": {}, "attr": {},
		}
		for _, trace := range db.All(tx, Scan, SelectRows+`WHERE project = ? ORDER BY trace DESC LIMIT ?`,
			tx.Project, suggestionTraces) {
			counts["name"][trace.Name.Value]++
			counts["session"][trace.Session.Value]++
			counts["user"][trace.User.Value]++
			counts["environment"][trace.Environment.Value]++
			for _, service := range trace.Services {
				counts["service"][service]++
			}
			for _, model := range trace.Models {
				counts["model"][model]++
			}
			for _, trait := range trace.Traits {
				filter, value := asFilter(trait)
				counts[filter][value]++
			}
		}
		suggestions := domain.Suggestions{}
		for filter, uses := range counts {
			delete(uses, "")
			suggestions[filter], _ = store.Page(mostUsed(uses), suggestionValues)
		}
		suggestions["attr"] = suggestedAttributes(mostUsed(counts["attr"]))
		return suggestions, nil
	})
}

// asFilter is the name and the value of the filter that finds a trait.
func asFilter(trait genai.Trait) (name, value string) {
	switch trait.Kind {
	case genai.Version:
		return "version", trait.Value
	case genai.Tag:
		return "tag", trait.Value
	default:
		return "attr", trait.Key + "=" + trait.Value
	}
}

// suggestedAttributes keeps a few values of each key, so that one with a value for every trace hides no other.
func suggestedAttributes(attributes []string) []string {
	kept := []string{}
	values := map[string]int{}
	for _, attribute := range attributes {
		key, _, _ := strings.Cut(attribute, "=")
		values[key]++
		if values[key] <= valuesPerAttribute && len(kept) < suggestionAttributes {
			kept = append(kept, attribute)
		}
	}
	return kept
}

func mostUsed[T cmp.Ordered](uses map[T]int) []T {
	return slices.SortedFunc(maps.Keys(uses), func(a, b T) int {
		return cmp.Or(cmp.Compare(uses[b], uses[a]), cmp.Compare(a, b))
	})
}
