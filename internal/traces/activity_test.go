package traces_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestHistoryIsChartedByWhenItHappened(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const day = 24 * time.Hour
		never := time.Unix(0, 0).Sub(Epoch)
		w.SendSpans(
			Span{Trace: 1, ID: 1, Name: "old", Start: -40 * day, End: -40 * day, Error: "failed"},
			Span{Trace: 2, ID: 1, Name: "old", Start: -day, End: -day},
			Span{Trace: 3, ID: 1, Name: "old", Start: never, End: never},
			Span{Trace: 4, ID: 1, Name: "other", Start: -90 * day, End: -90 * day},
		)
		query := domain.ActivityQuery{Filter: domain.Filter{Name: "old"}, By: domain.ByStarted}
		got := Must(w.Lead.Activity(ctx, query))(t)
		Equal(t, "traces, errors and days", []int{got.Traces, got.Errors, len(got.Buckets)}, []int{3, 1, 40})
		first := Epoch.Add(-40 * day).Truncate(day)
		Equal(t, "the first day", got.Buckets[0],
			domain.ActivityBucket{Since: first, Until: first.Add(day), Traces: 1, Errors: 1})

		query.By = ""
		Equal(t, "bars by arrival", len(Must(w.Lead.Activity(ctx, query))(t).Buckets), 1)
		query.By = domain.ByTokens
		_, err := w.Lead.Activity(ctx, query)
		Contains(t, err.Error(), "received", "started")
	})
}
