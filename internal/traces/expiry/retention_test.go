package expiry_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
	"divergent/internal/traces/expiry"
)

// turn is a trace in a session, which starts as many minutes in as its number.
func turn(number uint64, session string) Span {
	span := Chat(number, "question", "answer")
	span.Start = time.Duration(number) * time.Minute
	span.End = span.Start + time.Second
	span.Attributes["session.id"] = session
	return span
}

func stored(w *World) []string { return slices.Sorted(slices.Values(w.List(w.Lead, domain.Filter{}))) }

func sorted(numbers ...uint64) []string { return slices.Sorted(slices.Values(TraceIDs(numbers...))) }

func TestWhatAPersonHasJudgedIsKeptForGood(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Store.Options.ReviewedRetention = 0
		w.Chats(1, 6)
		score := w.Score(w.Lead, 1, "correct", true)
		Must(w.Lead.SetCorrection(ctx, TraceID(2), domain.NewCorrection{Text: "better"}))(t)
		Must(w.Lead.SetRuling(ctx, TraceID(3), domain.Judgement{Name: "correct", Value: domain.Bool(true)}))(t)
		w.Score(w.Judge("Judge"), 4, "correct", true)
		Must(w.Lead.DeleteScore(ctx, TraceID(5), w.Score(w.Lead, 5, "correct", true).ID))(t)
		for number := range uint64(6) {
			Equal(t, fmt.Sprint("whether trace ", number+1, " expires"), w.Trace(number+1).Trace.ExpiresAt != nil,
				number >= 3)
		}
		w.Pass(10 * Retention)
		Equal(t, "left", stored(w), sorted(1, 2, 3))

		// A score deleted by mistake doesn't take its trace with it at once.
		Must(w.Lead.DeleteScore(ctx, TraceID(1), score.ID))(t)
		w.Pass(0)
		Equal(t, "when it expires", *w.Trace(1).Trace.ExpiresAt, w.Now().Add(Retention))
		w.Pass(Retention)
		Equal(t, "left in the end", stored(w), sorted(2, 3))
	})
}

func TestAHeldTurnHoldsTheEarlierOnes(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Store.Options.ReviewedRetention = 0
		w.SendSpans(turn(3, "judged"), turn(4, "judged"), turn(5, "queued"), turn(6, "queued"), turn(7, "queued"))
		w.SendSpans(Span{Trace: 9, ID: 2, Parent: 1, Start: time.Hour}, turn(8, "rootless"))
		w.Score(w.Lead, 3, "correct", true)
		w.Score(w.Lead, 9, "correct", true)
		queue := w.Queue(domain.QueueChange{}, TraceID(6))
		w.SendSpans(turn(2, "judged"), turn(9, "rootless")) // an earlier turn, and the root that names a session, come late
		Equal(t, "an earlier turn expires", w.Trace(5).Trace.ExpiresAt, nil)
		w.Pass(2 * Retention)
		Equal(t, "left", stored(w), sorted(2, 3, 5, 6, 8, 9))

		Must(w.Lead.DeleteQueue(ctx, queue))(t)
		Must(w.Lead.DeleteTrace(ctx, TraceID(3)))(t)
		w.Pass(Retention - time.Second)
		Equal(t, "left while retention runs again", stored(w), sorted(2, 5, 6, 8, 9))
		w.Pass(time.Second)
		Equal(t, "left in the end", stored(w), sorted(8, 9))
	})
}

func TestEveryTraceGoesJustWhenItSaysItWill(t *testing.T) {
	for seed, retentions := range [][2]time.Duration{{4, 0}, {4, 4}, {4, 9}, {9, 4}, {0, 4}} {
		t.Run(fmt.Sprint(retentions[0].Nanoseconds(), " and ", retentions[1].Nanoseconds(), " days"), func(t *testing.T) {
			InWorlds(t, func(t *testing.T, w *World) {
				w.Store.Options.Retention = retentions[0] * Day
				w.Store.Options.ReviewedRetention = retentions[1] * Day
				checkExpiryAgainstPromises(w, rand.New(rand.NewPCG(uint64(seed), 1)))
			})
		})
	}
}

func checkExpiryAgainstPromises(w *World, random *rand.Rand) {
	queue := w.Queue(domain.QueueChange{})
	for day := range uint64(24) {
		w.SendSpans(turn(day+1, fmt.Sprint("session ", random.IntN(4))))
		ids := stored(w)
		switch id := ids[random.IntN(len(ids))]; random.IntN(6) {
		case 0, 1:
			Must(w.Lead.SetScore(ctx, id, domain.Judgement{Name: "correct", Value: domain.Bool(true)}))(w.T)
		case 2:
			Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Traces: []string{id}}))(w.T)
		case 3:
			Must(w.Lead.DeleteQueue(ctx, queue))(w.T)
			queue = w.Queue(domain.QueueChange{})
		}
		const step = Day + time.Second
		var promised []string
		for _, trace := range Must(w.Lead.Traces(ctx, domain.TraceQuery{}))(w.T).Traces {
			if trace.ExpiresAt == nil || trace.ExpiresAt.After(w.Now().Add(step)) {
				promised = append(promised, trace.ID)
			}
		}
		w.Pass(step)
		Equal(w.T, fmt.Sprint("left after day ", day), w.List(w.Lead, domain.Filter{}), promised)
	}
}

func TestAShorterRetentionThatWouldDeleteWorkNeedsConfirming(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		start := func(reviewed time.Duration, confirmed bool) error {
			w.Store.Options.ReviewedRetention = reviewed
			return expiry.Service{Store: w.Store}.AdoptRetention(ctx, confirmed)
		}
		Check(t, start(0, false))
		w.Chats(1, 3)
		w.Score(w.Lead, 1, "correct", true)
		w.Score(w.Lead, 1, "tone", "warm")
		w.Score(w.Lead, 2, "correct", true)
		w.Queue(domain.QueueChange{}, TraceID(2))
		w.Pass(10 * Day)

		Check(t, start(20*Day, false))
		for range 2 { // being refused doesn't make it the retention in force
			Contains(t, fmt.Sprint(start(Day, false)), "1 trace ", "2 scores", "--expire-reviewed")
		}
		Check(t, start(Day, true))
		Check(t, start(Day, false)) // as after a server has been down for a while
	})
}
