package operations_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const (
	raceItems      = 1000
	raceReviewers  = 32
	reviewsPerItem = 3
)

// race is what the reviewers of one queue saw.
type race struct {
	t     *testing.T
	queue string

	mu        sync.Mutex
	authors   map[string]int // by trace: how many submitted
	inLease   map[string]int // by trace: how many of those did so within their lease
	abandoned int
}

func TestRacingReviewersGiveEveryItemItsDifferentAuthors(t *testing.T) {
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		c := startCluster(t, map[testkit.Engine]int{testkit.SQLite: 1, testkit.PostgreSQL: 2}[engine],
			testkit.NewDatabase(t, engine))
		var spans []testkit.Span
		for trace := range uint64(raceItems) {
			spans = append(spans, testkit.Chat(trace+1, "question", "answer"))
		}
		c.site(0).Send(t, c.key, spans...)
		settings := domain.QueueChange{
			Name:           new("Race"),
			Criteria:       &[]string{"good"},
			ReviewsPerItem: new(reviewsPerItem),
			LeaseSeconds:   new(2),
		}
		r := &race{
			t:       t,
			queue:   testkit.Must(c.lead(0).CreateQueue(t.Context(), settings))(t).ID,
			authors: map[string]int{},
			inLease: map[string]int{},
		}
		testkit.Must(c.lead(0).AddItems(t.Context(), r.queue, domain.NewItems{Filter: &domain.Filter{}}))(t)

		together(t, raceReviewers, func(seat int) {
			key := testkit.AddKey(t, c.lead(seat), fmt.Sprint("Reviewer ", seat), "Reviewer").Secret
			r.review(seat, [2]*client.Client{c.site(seat).Client(key), c.site(seat + 1).Client(key)})
		})

		reviews := 0
		for id, trace := range allTraces(t, c.lead(0), domain.Filter{}) {
			// An author has one score of a name, so each score is another author's. Only a late submission may be one too many.
			reviews += len(trace.Scores)
			if len(trace.Scores) != r.authors[id] || r.authors[id] < reviewsPerItem || r.inLease[id] > reviewsPerItem {
				t.Errorf("trace %s has %d scores from %d submissions, %d of them within a lease", id, len(trace.Scores),
					r.authors[id], r.inLease[id])
			}
		}
		if got, want := testkit.Must(
			c.lead(1).Queue(t.Context(), r.queue),
		)(t).Counts, (domain.QueueCounts{Items: raceItems, Done: raceItems, Reviews: reviews}); got != want {
			t.Errorf("the queue counts %+v, want %+v", got, want)
		}
		t.Logf("%d reviews, and %d abandoned leases", reviews, r.abandoned)
		if r.abandoned == 0 {
			t.Error("no lease was abandoned")
		}
	})
}

// review works the queue until it is done, claiming on one server and submitting on the other. A quarter
// of the reviewers leave for good with an item in hand, and another quarter let one lease run out.
func (r *race) review(seat int, servers [2]*client.Client) {
	t := r.t
	reviewed := map[string]bool{}
	for turn := 1; !t.Failed(); turn++ {
		var claim domain.Claim
		testkit.Eventually(t, "an item is free or the queue is done", func() bool {
			claim = testkit.Must(servers[turn%2].Claim(t.Context(), r.queue))(t)
			if claim.Item == nil {
				time.Sleep(200 * time.Millisecond)
			}
			return claim.Item != nil || claim.Reason.Done == raceItems
		})
		item := claim.Item
		if item == nil {
			return
		}
		if reviewed[item.ID] {
			t.Errorf("reviewer %d was served item %s again", seat, item.ID)
		}
		if turn == seat+1 && seat%4 < 2 {
			r.count(func() { r.abandoned++ })
			if seat%4 == 0 {
				return
			}
			time.Sleep(time.Until(*item.LeaseUntil))
			continue
		}
		review := domain.Review{Scores: []domain.Answer{{Name: "good", Value: domain.Bool(turn%3 > 0)}}}
		stored := testkit.Must(servers[(turn+1)%2].Submit(t.Context(), r.queue, item.ID, review))(t).Scores[0]
		reviewed[item.ID] = true
		r.count(func() {
			r.authors[item.TraceID]++
			if stored.UpdatedAt.Before(*item.LeaseUntil) {
				r.inLease[item.TraceID]++
			}
		})
	}
}

func (r *race) count(update func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	update()
}
