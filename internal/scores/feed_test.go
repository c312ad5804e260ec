package scores_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"
	"divergent/internal/traces/expiry"

	"golang.org/x/sync/errgroup"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func changesAfter(w *World, after int64) domain.ChangePage {
	w.T.Helper()
	return Must(w.Lead.Changes(ctx, domain.ChangeQuery{After: after}))(w.T)
}

func TestTheFeed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		Equal(t, "an empty feed", string(w.Call(w.Lead, "GET /api/scores/changes", "").Body),
			`{"data":{"changes":[],"next":0}}`)
		ids := w.Chats(1, 4)
		set := Must(w.Lead.SetScore(ctx, ids[0], domain.Judgement{Name: "a", Value: domain.Number(1), Comment: "why"}))(t)
		replaced := w.Score(w.Lead, 1, "a", 2)
		Must(w.Lead.DeleteScore(ctx, ids[0], set.ID))(t)
		want := []domain.Change{
			{Seq: 1, Op: "score_upserted", TraceID: ids[0], ScoreID: &set.ID, Score: &set, At: Epoch},
			{Seq: 2, Op: "score_upserted", TraceID: ids[0], ScoreID: &set.ID, Score: &replaced, At: Epoch},
			{Seq: 3, Op: "score_deleted", TraceID: ids[0], ScoreID: &set.ID, At: Epoch},
		}
		Equal(t, "changes", changesAfter(w, 0), domain.ChangePage{Changes: want, Next: 3})
		Must(w.Lead.DeleteTrace(ctx, ids[0]))(t)
		set.Comment = nil
		Equal(t, "once the trace has gone", changesAfter(w, 0).Changes,
			append(want, domain.Change{Seq: 4, Op: "trace_deleted", TraceID: ids[0], At: Epoch}))

		w.Score(w.Lead, 2, "a", 1)
		w.Pass(Retention + time.Second)
		Equal(t, "expiry, of the scored trace alone", changesAfter(w, 5).Changes,
			[]domain.Change{{Seq: 6, Op: "trace_expired", TraceID: ids[1], At: w.Now()}})
		Refused(t, w.Call(w.Lead, "GET /api/scores/changes?after=7", ""), 410, domain.CursorExpired, "snapshot_seq")

		w.Pass(FeedRetention - Retention)
		for _, after := range []string{"0", "4"} {
			Refused(t, w.Call(w.Lead, "GET /api/scores/changes?after="+after, ""), 410, domain.CursorExpired)
		}
		Equal(t, "from the last one dropped", len(changesAfter(w, 5).Changes), 1)
		w.Pass(10 * FeedRetention)
		Equal(t, "a caught-up reader of a quiet org", changesAfter(w, 6),
			domain.ChangePage{Changes: []domain.Change{}, Next: 6})
		Equal(t, "snapshot_seq", Must(w.Lead.Scores(ctx, domain.ScoreQuery{}))(t).SnapshotSeq, 6)
	})
}

// churn sets, replaces and deletes scores, and sends, deletes and expires traces.
func churn(w *World, by Actor, random *rand.Rand, newest *atomic.Uint64) (err error) {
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
			w.Elapsed.Add(int64(Retention / 90)) // in all, less than the feed keeps
			_, err = w.Export(by.Secret, Request(Chat(newest.Add(1), "a", "b")))
		case action < 7:
			err = expiry.Service{Store: w.Store}.Sweep(ctx)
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
	InWorlds(t, func(t *testing.T, w *World) {
		var newest atomic.Uint64
		for range 2 { // the first of these expire while the writers work
			w.Pass(Retention * 8 / 10)
			w.Chats(newest.Load()+1, newest.Load()+20)
			for range 20 {
				w.Score(w.Lead, newest.Add(1), "early", true)
			}
		}
		var writers errgroup.Group
		var writing atomic.Int64
		for i := range uint64(4) {
			by := w.Writer(fmt.Sprint("Script ", i))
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
				page := Must(w.Lead.Scores(ctx, domain.ScoreQuery{Limit: 3}))(t)
				r := &reader{ScoreCopy{}, page.SnapshotSeq}
				for ; ; page = Must(w.Lead.Scores(ctx, domain.ScoreQuery{Limit: 3, After: *page.Next}))(t) {
					Equal(t, "snapshot_seq", page.SnapshotSeq, r.seq)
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
				for page := changesAfter(w, r.seq); len(page.Changes) > 0; page = changesAfter(w, r.seq) {
					Equal(t, "seqs without a gap", page.Next, r.seq+int64(len(page.Changes)))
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
		for _, score := range w.AllScores(domain.ScoreQuery{}) {
			stored[score.ID] = score
		}
		for _, r := range readers {
			Equal(t, "a reader's copy", r.scores, stored)
		}
		Equal(t, "the first traces have expired, and scores remain",
			[]any{CodeOf(w.Lead.WholeTrace(ctx, TraceID(1))), len(stored) > 50}, []any{domain.NotFound, true})
		checkHistoryReplaysTo(w, stored)
	})
}
