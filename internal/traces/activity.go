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
func (s Service) Activity(ctx context.Context, caller domain.Caller, filter domain.Filter) (domain.Activity, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Activity, error) {
		selected, err := Select(tx, filter)
		if err != nil {
			return domain.Activity{}, err
		}
		all, partial := store.Page(Keys(tx, selected, NewestFirst, activityTraces+1), activityTraces)
		if len(all) == 0 {
			return domain.Activity{}, nil
		}
		filter.Errors = true
		failing, err := Select(tx, filter)
		if err != nil {
			return domain.Activity{}, err
		}
		failing.After = slices.Min(all) - 1
		failed := Keys(tx, failing, NewestFirst, activityTraces)

		receivedAt := failing.ReceivedTimes(tx)
		for _, keys := range [][]int64{all, failed} {
			for i, key := range keys {
				keys[i] = receivedAt(key)
			}
		}
		return domain.Activity{Buckets: bucket(all, failed), Traces: len(all), Errors: len(failed), Partial: partial}, nil
	})
}

// bucket counts times in the narrowest round buckets that are few enough.
func bucket(all, failed []int64) (buckets []domain.ActivityBucket) {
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
