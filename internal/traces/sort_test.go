package traces_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

var sorts = []domain.Sort{domain.ByStarted, domain.ByDuration, domain.ByTokens}

func sized(trace uint64, start, took time.Duration, tokens int, more Attributes) Span {
	more["gen_ai.usage.input_tokens"] = tokens - tokens/3
	more["gen_ai.usage.output_tokens"] = tokens / 3
	return Span{Trace: trace, ID: 1, Start: start, End: start + took, Attributes: more}
}

func allPages(w *World, query domain.TraceQuery) (all []domain.Trace) {
	for {
		page := Must(w.Lead.Traces(ctx, query))(w.T)
		for _, listed := range page.Traces {
			all = append(all, listed.Trace)
		}
		if page.Older == nil {
			return all
		}
		query.Before = *page.Older
	}
}

func idsOf(traces []domain.Trace) (ids []string) {
	for _, trace := range traces {
		ids = append(ids, trace.ID)
	}
	return ids
}

// The filters are dense, sparse and absent, and the user "small" has more traces than can be sorted at once, all at
// the far end of every order. So each way of sorting is taken.
func TestASortedListIsTheFilteredListInOrder(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		random := rand.New(rand.NewPCG(1, 2))
		var spans []Span
		for trace := range uint64(4800) {
			user, least := "small", 0
			if trace%8 == 0 {
				user, least = fmt.Sprint("large", random.IntN(3)*random.IntN(3)), 9
			}
			draw := func() int { return least + random.IntN(9) } // with many ties
			start, took := time.Duration(draw())*time.Minute, time.Duration(draw())*time.Second
			spans = append(spans, sized(trace+1, start, took, 100*draw(), Attributes{"user.id": user}))
		}
		w.SendSpans(spans[:4500]...)
		w.Pass(time.Hour)
		w.SendSpans(spans[4500:]...)

		for _, filter := range []domain.Filter{
			{Since: "30m"}, {User: "small"}, {User: "large0"}, {User: "large4", Until: "30m"}, {User: "nobody"},
			{StartedSince: "2027-01-02T12:10:00Z", StartedUntil: "2027-01-02T12:13:00Z"},
			{MinDuration: "16s"}, {MinTokens: "1.5k", MinDuration: "10 sec"},
		} {
			want := allPages(w, domain.TraceQuery{Filter: filter, Limit: 200})
			for _, sort := range sorts {
				slices.SortFunc(want, sort.Compare)
				what := fmt.Sprint(sort, AsJSON(filter))
				query := domain.TraceQuery{Filter: filter, Sort: sort, Limit: min(200, len(want)/3+1)}
				Equal(t, what, idsOf(allPages(w, query)), idsOf(want))
				if len(want) == 0 {
					continue
				}
				at := 1 + random.IntN(len(want)-2)
				list := domain.SortedFilter{Filter: filter, Sort: sort}
				Equal(t, "neighbours by "+what, Must(w.Lead.Neighbours(ctx, want[at].ID, list))(t),
					domain.Neighbours{Newer: &want[at-1].ID, Older: &want[at+1].ID})
				query.Before, query.Limit = want[at].ID, 1
				Equal(t, "after an id by "+what, IDsOf(Must(w.Lead.Traces(ctx, query))(t)), []string{want[at+1].ID})
			}
		}
	})
}

func TestSizesAreReadAsPeopleWriteThem(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(sized(1, 0, 1999*time.Millisecond, 1499, Attributes{}), sized(2, 0, 2*time.Second, 1500, Attributes{}))
		for _, least := range []string{"2s", " 2 S", "2000ms", "2 seconds", "0.03333 min"} {
			Equal(t, least, w.List(w.Lead, domain.Filter{MinDuration: least}), TraceIDs(2))
		}
		for _, least := range []domain.Count{"1500", "1,500", "1 500", "1.5K", "0.0015M"} {
			Equal(t, string(least), w.List(w.Lead, domain.Filter{MinTokens: least}), TraceIDs(2))
		}
		Equal(t, "zero", w.List(w.Lead, domain.Filter{MinTokens: "0", MinDuration: "0"}), TraceIDs(2, 1))
		Equal(t, "huge", w.List(w.Lead, domain.Filter{MinTokens: "99999999999999999999999"}), nil)

		byTokens := Must(w.Lead.Traces(ctx, domain.TraceQuery{Sort: domain.ByTokens, Limit: 1}))(t)
		for query, field := range map[string]string{
			"min_duration=2": "min_duration", "min_duration=-1s": "min_duration", "min_tokens=-1": "min_tokens",
			"min_tokens=1,5k": "min_tokens", "sort=cost": "sort", "q_in=all": "q_in",
			"sort=duration&before=" + *byTokens.Older: "before", "before=" + *byTokens.Older: "before",
		} {
			Refused(t, w.Call(w.Lead, "GET /api/traces?"+query, ""), 422, domain.InvalidRequest, field)
		}

		rule := `{"name":"large","criteria":["a"],"rule":{"filter":{"min_tokens":1500}}}`
		Contains(t, string(w.Call(w.Lead, "POST /api/queues", rule).Body), `"min_tokens":1500`)
	})
}

func TestSessionsAreSortedByAllTheirTurns(t *testing.T) {
	values := map[domain.Sort]func(domain.ListedSession) int64{
		domain.ByStarted:  func(s domain.ListedSession) int64 { return s.StartedAt.UnixNano() },
		domain.ByDuration: func(s domain.ListedSession) int64 { return int64(s.EndedAt.Sub(s.StartedAt)) },
		domain.ByTokens:   func(s domain.ListedSession) int64 { return s.InputTokens + s.OutputTokens },
	}
	InWorlds(t, func(t *testing.T, w *World) {
		random := rand.New(rand.NewPCG(3, 4))
		var spans []Span
		for trace := range uint64(2400) {
			who := Attributes{"session.id": fmt.Sprint("s", random.IntN(150)), "user.id": skewed(random)}
			spans = append(
				spans,
				sized(trace+1, time.Duration(random.IntN(60))*time.Minute, time.Second, random.IntN(9), who),
			)
		}
		w.SendSpans(spans...)
		for _, filter := range []domain.Filter{{}, {MinDuration: "1s"}, {User: "x5"}, {User: "nobody"}} {
			unsorted := Must(w.Lead.Sessions(ctx, domain.SessionQuery{Filter: filter, Limit: 200}))(t).Sessions
			for sort, value := range values {
				var got []domain.ListedSession
				for query := (domain.SessionQuery{Filter: filter, Sort: sort, Limit: 31}); ; {
					page := Must(w.Lead.Sessions(ctx, query))(t)
					got = append(got, page.Sessions...)
					if page.Older == nil {
						break
					}
					query.Before = *page.Older
				}
				largestFirst := func(a, b domain.ListedSession) int { return cmp.Compare(value(b), value(a)) }
				Equal(t, "in order of "+string(sort), slices.IsSortedFunc(got, largestFirst), true)
				byID := func(a, b domain.ListedSession) int { return cmp.Compare(a.ID, b.ID) }
				Equal(t, "each once", slices.SortedFunc(slices.Values(got), byID),
					slices.SortedFunc(slices.Values(unsorted), byID))
			}
		}
	})
}
