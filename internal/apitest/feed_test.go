package apitest_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func (w *world) changes(after int64) domain.ChangePage {
	w.t.Helper()
	return Must(w.lead.Changes(ctx, domain.ChangeQuery{After: after}))(w.t)
}

func TestTheFeed(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		equal(
			t,
			"an empty feed",
			string(w.call(w.lead, "GET /api/scores/changes", "").Body),
			`{"data":{"changes":[],"next":0}}`,
		)
		ids := w.chats(1, 4)
		set := Must(w.lead.SetScore(ctx, ids[0], domain.Judgement{Name: "a", Value: domain.Number(1), Comment: "why"}))(t)
		replaced := w.score(w.lead, 1, "a", 2)
		Must(w.lead.DeleteScore(ctx, ids[0], set.ID))(t)
		want := []domain.Change{
			{Seq: 1, Op: "score_upserted", TraceID: ids[0], ScoreID: &set.ID, Score: &set, At: Epoch},
			{Seq: 2, Op: "score_upserted", TraceID: ids[0], ScoreID: &set.ID, Score: &replaced, At: Epoch},
			{Seq: 3, Op: "score_deleted", TraceID: ids[0], ScoreID: &set.ID, At: Epoch},
		}
		equal(t, "changes", w.changes(0), domain.ChangePage{Changes: want, Next: 3})
		Must(w.lead.DeleteTrace(ctx, ids[0]))(t)
		set.Comment = nil
		equal(
			t,
			"once the trace has gone",
			w.changes(0).Changes,
			append(want, domain.Change{Seq: 4, Op: "trace_deleted", TraceID: ids[0], At: Epoch}),
		)

		w.score(w.lead, 2, "a", 1)
		w.pass(retention + time.Second)
		equal(
			t,
			"expiry, of the scored trace alone",
			w.changes(5).Changes,
			[]domain.Change{{Seq: 6, Op: "trace_expired", TraceID: ids[1], At: w.now()}},
		)
		refused(t, w.call(w.lead, "GET /api/scores/changes?after=7", ""), 410, domain.CursorExpired, "snapshot_seq")

		w.pass(feedRetention - retention)
		for _, after := range []string{"0", "4"} {
			refused(t, w.call(w.lead, "GET /api/scores/changes?after="+after, ""), 410, domain.CursorExpired)
		}
		equal(t, "from the last one dropped", len(w.changes(5).Changes), 1)
		w.pass(10 * feedRetention)
		equal(t, "a caught-up reader of a quiet org", w.changes(6), domain.ChangePage{Changes: []domain.Change{}, Next: 6})
		equal(t, "snapshot_seq", Must(w.lead.Scores(ctx, domain.ScoreQuery{}))(t).SnapshotSeq, 6)
	})
}

// churn sets, replaces and deletes scores, and sends, deletes and expires traces.
func churn(w *world, by actor, random *rand.Rand, newest *atomic.Uint64) (err error) {
	for step := 0; step < 150 && (err == nil || domain.HasCode(err, domain.NotFound)); step++ {
		trace := TraceID(newest.Load() - random.Uint64N(20))
		judgement := domain.Judgement{
			Name:    fmt.Sprint("s", random.IntN(3)),
			Value:   domain.Number(float64(step)),
			Comment: fmt.Sprint(step),
		}
		var score domain.Score
		switch action := random.IntN(30); {
		case action == 0:
			_, err = by.DeleteTrace(ctx, trace)
		case action < 5:
			w.elapsed.Add(int64(retention / 90)) // in all, less than the feed keeps
			_, err = w.Export(by.Secret, Request(Chat(newest.Add(1), "a", "b")))
		case action < 7:
			err = w.store.Sweep(ctx)
		case action < 11:
			score, err = by.SetScore(ctx, trace, judgement)
			if err == nil {
				_, err = by.DeleteScore(ctx, trace, score.ID)
			}
		default:
			_, err = by.SetScore(ctx, trace, judgement)
		}
	}
	if domain.HasCode(err, domain.NotFound) {
		return nil
	}
	return err
}

func TestPagingThenFollowingGivesTheStoredScores(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		var newest atomic.Uint64
		for range 2 { // the first of these expire while the writers work
			w.pass(retention * 8 / 10)
			w.chats(newest.Load()+1, newest.Load()+20)
			for range 20 {
				w.score(w.lead, newest.Add(1), "early", true)
			}
		}
		var writers errgroup.Group
		var writing atomic.Int64
		for i := range uint64(4) {
			by := w.judge(fmt.Sprint("Judge ", i))
			writing.Add(1)
			writers.Go(func() error {
				defer writing.Add(-1)
				return churn(w, by, rand.New(rand.NewPCG(7, i)), &newest)
			})
		}

		// Each reader starts at another moment, and all follow to the end.
		type reader struct {
			scores ScoreCopy
			seq    int64
		}
		var readers []*reader
		for last := false; !last; {
			last = writing.Load() == 0
			if len(readers) < 8 {
				page := Must(w.lead.Scores(ctx, domain.ScoreQuery{Limit: 3}))(t)
				r := &reader{ScoreCopy{}, page.SnapshotSeq}
				for ; ; page = Must(w.lead.Scores(ctx, domain.ScoreQuery{Limit: 3, After: *page.Next}))(t) {
					equal(t, "snapshot_seq", page.SnapshotSeq, r.seq)
					for _, score := range page.Scores {
						r.scores[score.ID] = score
					}
					if page.Next == nil {
						break
					}
				}
				readers = append(readers, r)
			}
			for _, r := range readers {
				for page := w.changes(r.seq); len(page.Changes) > 0; page = w.changes(r.seq) {
					equal(t, "seqs without a gap", page.Next, r.seq+int64(len(page.Changes)))
					for _, change := range slices.Concat(page.Changes, page.Changes) {
						r.scores.Apply(change)
					}
					r.seq = page.Next
					if !last {
						break
					}
				}
			}
		}
		Check(t, writers.Wait())

		stored := ScoreCopy{}
		for _, score := range w.allScores(domain.ScoreQuery{}) {
			stored[score.ID] = score
		}
		for _, r := range readers {
			equal(t, "a reader's copy", r.scores, stored)
		}
		equal(
			t,
			"the first traces have expired, and scores remain",
			[]any{codeOf(w.lead.WholeTrace(ctx, TraceID(1))), len(stored) > 50},
			[]any{domain.NotFound, true},
		)
		w.checkHistoryReplaysTo(stored)
	})
}
