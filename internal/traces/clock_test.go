package traces_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func TestAClockThatRanAheadOnceMisdatesNothingLater(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const year = 365 * Day
		other := w.NewOrg("other")
		rule := domain.Clearable[domain.QueueRule]{
			Given: true,
			Value: &domain.QueueRule{Filter: domain.Filter{Errors: true}},
		}
		queue := w.Queue(domain.QueueChange{Rule: rule})
		w.Pass(year)
		w.Chats(1, 1)
		w.Score(w.Lead, 1, "correct", true)
		w.Pass(time.Minute)
		w.Pass(-year)

		for _, each := range []*World{w, other} {
			each.Chats(2, 2)
			each.Pass(time.Hour)
			each.SendSpans(Span{Trace: 3, ID: 1, Error: "failed"})
			Equal(t, "received", each.Trace(3).Trace.ReceivedAt.Round(time.Second), each.Now())
			Equal(t, "until", each.List(each.Lead, domain.Filter{Until: "30m"}), TraceIDs(2))
			Equal(t, "between",
				each.List(each.Lead, domain.Filter{Since: "30m", Until: each.Now().Add(time.Minute).Format(time.RFC3339)}),
				TraceIDs(3))
		}
		Equal(t, "the order of arrival", w.List(w.Lead, domain.Filter{}), TraceIDs(3, 2, 1))
		activity := Must(other.Lead.Activity(ctx, domain.ActivityQuery{}))(t)
		Equal(t, "the chart ends now", activity.Buckets[len(activity.Buckets)-1].Since.After(w.Now()), false)

		w.Pass(time.Minute)
		Equal(t, "the rule took", w.List(w.Lead, domain.Filter{Queue: queue}), TraceIDs(3))
		w.SendSpans(Span{Trace: 2, ID: 2, Parent: 1, Error: "failed late"})
		w.Pass(time.Minute)
		Equal(t, "the rule took, after a late span", w.List(w.Lead, domain.Filter{Queue: queue}), TraceIDs(3, 2))

		w.Score(w.Lead, 3, "correct", false)
		events := Must(w.Lead.History(ctx, domain.HistoryQuery{Trace: TraceID(3)}))(t).Events
		Equal(t, "the time in history", events[0].At, w.Now())
	})
}
