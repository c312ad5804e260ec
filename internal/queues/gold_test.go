package queues_test

import (
	"math"
	"regexp"
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// addGold makes gold items whose right answer is false.
func addGold(w *World, queue string, practice bool, ids []string) {
	for _, id := range ids {
		answers := []domain.Answer{{Name: "correct", Value: domain.Bool(false), Comment: "the date is wrong"}}
		Must(w.Lead.SetGold(ctx, queue, domain.NewGold{Trace: id, Answers: answers, Practice: practice}))(w.T)
	}
}

func TestPracticeExplainsEachMissAndMustBePassed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 2)...)
		addGold(w, queue, true, w.Chats(3, 4))
		Equal(t, "going round it", CodeOf(a.Submit(ctx, queue, itemsIn(w, queue, "open")[0].ID, Answering(true))),
			domain.Conflict)
		answer := func(by Actor, value bool) *domain.Feedback {
			return w.Submit(by, queue, w.Claim(by, queue), value).Feedback
		}
		Equal(t, "a miss", answer(a, true).Misses,
			[]domain.Miss{{Name: "correct", Given: domain.Bool(true), Right: domain.Bool(false), Why: "the date is wrong"}})
		Equal(t, "the first try", *answer(a, false).Outcome, domain.PracticeOutcome{Right: 1, Answers: 2, TriesLeft: 2})
		answer(a, false)
		Equal(t, "the second", answer(a, false).Outcome.Passed, true)
		Equal(t, "then real work", w.Claim(a, queue).TraceID, TraceID(1))

		for range 2 * domain.PracticeTries {
			answer(b, true)
		}
		Equal(t, "after three tries", *Must(w.Lead.Waiting(ctx))(t).ToResolve[0].Reviewers[0].Paused, "practice")
		Equal(t, "scores", valuesOf(w), nil)
		checkCounts(w, queue, 2, 0, 0)
	})
}

var idsAndTimes = regexp.MustCompile(`[0-9a-f]{16,}|\d{4}-\d\d-\d\dT[\d:.]+Z`)

func TestGoldLooksLikeAnyItemAndPausesOnlyOnEvidence(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		queue := w.Queue(domain.QueueChange{GoldShare: new(0.5)})
		w.Chats(1, 90)
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}}))(t)
		gold := w.Chats(101, 115)
		addGold(w, queue, false, gold)

		looks := map[string]bool{}
		var reviewed, golden int
		left := *Must(a.Queues(ctx))(t).Queues[0].LeftForMe
		for golden < 10 {
			item := w.Claim(a, queue)
			w.Pass(time.Minute)
			result := w.Submit(a, queue, item, true)
			said := Must(a.Annotations(ctx, item.TraceID))(t)
			looks[idsAndTimes.ReplaceAllString(AsJSON([]any{item, result, said}), "")] = true
			reviewed++
			if slices.Contains(gold, item.TraceID) {
				golden++
			}
			if golden < 10 {
				Equal(t, "A's counts", Must(a.Queue(ctx, queue))(t).Counts,
					domain.QueueCounts{Items: left, Done: reviewed, Reviews: reviewed})
			}
		}
		Equal(t, "ways that an item looks", len(looks), 1)
		Equal(t, "paused", Must(a.Claim(ctx, queue))(t).Reason.Paused, true)

		ordinary := reviewed - golden
		checkCounts(w, queue, 90, ordinary, ordinary)
		progress := Must(w.Lead.Progress(ctx, queue))(t).Reviewers[0]
		Equal(t, "progress", []any{progress.Submitted, *progress.Paused}, []any{ordinary, domain.PausedForAccuracy})
		if wilson := 0.277533; math.Abs(progress.Accuracy.High-wilson) > 1e-6 {
			t.Errorf("none of 10 has the interval %+v, which should end at %v", progress.Accuracy, wilson)
		}
		query := domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct"}}
		counted := 0
		for _, each := range Must(w.Lead.Reviewers(ctx, query))(t).Reviewers {
			counted += each.Scores
		}
		Equal(t, "scores in the audit", counted, ordinary)

		Must(w.Lead.Resume(ctx, queue, a.ID))(t)
		w.Claim(a, queue)
		for _, id := range gold {
			Must(w.Lead.SetRuling(ctx, id, domain.Judgement{Name: "correct", Value: domain.Bool(true)}))(t)
		}
		Equal(t, "regraded", Must(w.Lead.Progress(ctx, queue))(t).Reviewers[0].Accuracy.Share, 1)
	})
}

func TestRushingIsNoticedAndCanPause(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("A")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 22)...)
		rush := func(items int) []domain.QueueToResolve {
			for range items {
				item := w.Claim(a, queue)
				w.Elapsed.Add(int64(654 * time.Millisecond))
				w.Submit(a, queue, item, true)
			}
			return Must(w.Lead.Waiting(ctx))(t).ToResolve
		}
		Equal(t, "on a small sample", len(rush(19)), 0)
		Equal(t, "noticed", rush(1)[0].Reviewers, []domain.Standing{{Author: a.Author, Rushing: true}})
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{PauseRushing: new(true)}))(t)
		Equal(t, "paused", *rush(1)[0].Reviewers[0].Paused, domain.PausedForSpeed)
		Equal(t, "in history", historyOps(w, a)[0], domain.OpReviewerPaused)
	})
}
