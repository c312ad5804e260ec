package queues_test

import (
	"testing"
	"time"

	. "divergent/internal/testkit/apitest"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

const lease = 600 * time.Second

func nothingFor(w *World, by Actor, queue string, reason domain.NothingLeft) {
	w.T.Helper()
	claim := Must(by.Claim(ctx, queue))(w.T)
	Equal(w.T, "the item", claim.Item, nil)
	Equal(w.T, "the reason", claim.Reason, &reason)
}

func checkCounts(w *World, queue string, items, done, reviews int) {
	w.T.Helper()
	Equal(w.T, "counts", Must(w.Lead.Queue(ctx, queue))(w.T).Counts,
		domain.QueueCounts{Items: items, Done: done, Reviews: reviews})
}

func TestAnItemNeedsDifferentReviewers(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		c := w.Reviewer("Reviewer C")
		queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.Chats(1, 2)...)
		first := w.Claim(a, queue)
		Equal(t, "the second slot", w.Claim(b, queue).ID, first.ID)
		second := w.Claim(c, queue)
		Equal(t, "the next item", second.TraceID, TraceID(2))

		Equal(t, "the score's source", w.Submit(a, queue, first, true).Scores[0].Source, "human")
		w.Submit(a, queue, first, true)
		checkCounts(w, queue, 2, 0, 1)
		Equal(t, "done", w.Submit(b, queue, first, false).Item.Done, true)
		w.Submit(c, queue, second, true)
		nothingFor(w, c, queue, domain.NothingLeft{Items: 2, Done: 1, ReviewedByYou: 1})
		claim := Must(a.Claim(ctx, queue))(t)
		Equal(t, "what A has done", []any{claim.Reviewed, *claim.Previous}, []any{1, first.ID})
		nothingFor(w, b, queue, domain.NothingLeft{Items: 2, Done: 1, LeasedByOthers: 1})
		Equal(t, "left for C", *Must(c.Queues(ctx))(t).Queues[0].LeftForMe, 0)
		w.Submit(a, queue, second, true)
		checkCounts(w, queue, 2, 2, 4)

		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{ReviewsPerItem: new(3)}))(t)
		checkCounts(w, queue, 2, 0, 4)
		Equal(t, "a third review", w.Claim(c, queue).ID, first.ID)
		Must(w.Lead.DeleteTrace(ctx, TraceID(1)))(t)
		checkCounts(w, queue, 1, 0, 2)
		Equal(t, "submitting a deleted trace", CodeOf(c.Submit(ctx, queue, first.ID, Answering(true))), domain.NotFound)
		Equal(t, "A's count", Must(a.Claim(ctx, queue))(t).Reviewed, 1)
	})
}

func TestLeases(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		held := domain.NothingLeft{Items: 1, LeasedByOthers: 1}
		item := w.Claim(a, queue)
		w.Pass(lease - time.Second)
		Equal(t, "claiming again", *w.Claim(a, queue).LeaseUntil, w.Now().Add(lease))
		w.Pass(lease - time.Second)
		Equal(t, "renewing", *Must(a.Renew(ctx, queue, item.ID))(t).Item.LeaseUntil, w.Now().Add(lease))
		nothingFor(w, b, queue, held)

		w.Pass(lease)
		Equal(t, "the same person, once it has run out", w.Claim(a, queue).ID, item.ID)
		Equal(t, "released", Must(w.Lead.Release(ctx, queue, a.Name))(t).Released, 1)
		Equal(t, "renewing after release", Must(a.Renew(ctx, queue, item.ID))(t).Item.LeaseUntil, nil)
		w.Claim(b, queue)
		w.Pass(lease)
		w.Claim(a, queue)
		Equal(t, "renewing what another took", Must(b.Renew(ctx, queue, item.ID))(t).Item.LeaseUntil, nil)

		w.Submit(a, queue, item, true)
		w.Submit(b, queue, item, false) // late, and one too many
		checkCounts(w, queue, 1, 1, 2)
		Equal(t, "scores", len(w.AllScores(domain.ScoreQuery{})), 2)
	})
}

func TestALeaseEndsWhenItsHolderMovesOn(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 2)...)
		item := w.Claim(a, queue)
		w.Submit(b, queue, item, true)
		Equal(t, "A's next", w.Claim(a, queue).TraceID, TraceID(2))
		Must(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{}))(t)
		Equal(t, "the item sent back", w.Claim(b, queue).ID, item.ID)
	})
}

func TestSubmitIsAllOrNothingAndCanBeAmended(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		queue := w.Queue(domain.QueueChange{Criteria: &[]string{"correct", "stars"}}, w.Chats(1, 1)...)
		early := w.Score(a, 1, "stars", 9)
		Must(w.Lead.SetCriterion(ctx, "stars", domain.CriterionRule{DataType: domain.Numeric, Max: new(5.0)}))(t)
		item := w.Claim(a, queue)
		submit := "POST /api/queues/" + queue + "/items/" + item.ID + "/submit"
		for answers, words := range map[string]string{
			``:                            "needs an answer for stars",
			`,{"name":"tone","value":1}`:  "tone",
			`,{"name":"stars","value":6}`: "up to 5",
			`,{"name":"stars","value":9}`: "up to 5", // though it is the score that stands
			`,{"name":"stars","value":1},{"name":"stars","value":2}`: "twice",
		} {
			Refused(t, w.Call(a, submit, `{"scores":[{"name":"correct","value":true}`+answers+`]}`), 422,
				domain.InvalidRequest, words)
		}
		Equal(t, "scores", w.AllScores(domain.ScoreQuery{}), []domain.Score{early})
		checkCounts(w, queue, 1, 0, 0)

		Equal(t, "status",
			w.Call(a, submit, `{"scores":[{"name":"correct","value":true},{"name":"stars","value":4}]}`).Status, 200)
		Equal(
			t,
			"status",
			w.Call(a, submit,
				`{"scores":[{"name":"correct","value":null},{"name":"stars","value":3,"comment":"hm"}]}`).Status,
			200,
		)
		scores := w.AllScores(domain.ScoreQuery{})
		Equal(t, "after can't judge", []any{len(scores), scores[0].ID, scores[0].Value.Number, *scores[0].Comment},
			[]any{1, early.ID, 3.0, "hm"})
		Equal(t, "answers", Must(a.Item(ctx, queue, item.ID))(t).Item.Answers,
			[]domain.Answer{{Name: "correct"}, {Name: "stars", Value: domain.Number(3), Comment: "hm"}})
		checkCounts(w, queue, 1, 1, 1)
	})
}

func TestSkipFlagAndReopen(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 2)...)
		inState := func(state string) []domain.ItemStatus {
			return Must(w.Lead.Items(ctx, queue, domain.ItemQuery{State: state}))(t).Items
		}
		skipped := Must(a.Skip(ctx, queue, w.Claim(a, queue).ID, "not my field"))(t).Item
		flagged := Must(a.Flag(ctx, queue, w.Claim(a, queue).ID, "garbled"))(t).Item
		w.Pass(lease)
		nothingFor(w, a, queue, domain.NothingLeft{Items: 2, SkippedByYou: 2})
		Equal(
			t,
			"flagged",
			inState("flagged")[0].Work,
			[]domain.Work{
				{
					Author:  a.Author,
					State:   domain.Skipped,
					Flagged: true,
					Reason:  new("garbled"),
					Answers: []domain.Answer{},
					Missed:  []string{},
				},
			},
		)
		progress := Must(w.Lead.Progress(ctx, queue))(t)
		Equal(
			t,
			"progress",
			progress,
			domain.Progress{
				Flagged:     1,
				ReviewsLeft: 2,
				Reviewers: []domain.ReviewerProgress{
					{Standing: domain.Standing{Author: a.Author}, Skipped: 1, Flagged: 1, LastAt: Epoch},
				},
			},
		)
		Must(w.Lead.ClearFlags(ctx, queue, flagged.ID))(t)
		Equal(t, "flagged", len(inState("flagged")), 0)

		w.Submit(b, queue, w.Claim(b, queue), true)
		Equal(t, "open and done", []string{inState("open")[0].ID, inState("done")[0].ID}, []string{flagged.ID, skipped.ID})
		Must(w.Lead.Reopen(ctx, queue, skipped.ID, domain.Reason{Reason: "look again", Author: b.ID}))(t)
		checkCounts(w, queue, 2, 0, 0)
		Equal(t, "scores kept", len(w.AllScores(domain.ScoreQuery{})), 1)
		nothingFor(w, a, queue, domain.NothingLeft{Items: 2, SkippedByYou: 2})
		Equal(t, "the note", w.Claim(b, queue).Note, new("look again"))
		w.Submit(b, queue, skipped, false)
		checkCounts(w, queue, 2, 1, 1)

		Must(w.Lead.Reopen(ctx, queue, flagged.ID, domain.Reason{}))(t)
		Equal(t, "reopened for who skipped it", w.Claim(a, queue).ID, flagged.ID)
	})
}

func TestQueueSettingsAndArchive(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		Contains(t, string(w.Call(w.Lead, "GET /api/queues/"+queue, "").Body),
			`"instructions":null`, `"criteria":["correct"]`, `"reviews_per_item":1`, `"blind":true`,
			`"lease_seconds":600`, `"reviewers":[]`, `"rule":null`, `"archived":false`)
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Reviewers: &[]string{a.ID}}))(t)
		item := w.Claim(a, queue)
		Equal(t, "an outsider's claim", CodeOf(b.Claim(ctx, queue)), domain.Forbidden)
		Equal(t, "an outsider's review", CodeOf(b.Submit(ctx, queue, item.ID, Answering(true))), domain.Forbidden)
		Equal(t, "another queue's item", CodeOf(a.Submit(ctx, w.Queue(domain.QueueChange{}), item.ID, Answering(true))),
			domain.NotFound)

		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Archived: new(true)}))(t)
		Equal(t, "a claim", CodeOf(a.Claim(ctx, queue)), domain.Conflict)
		Equal(t, "adding", CodeOf(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}})), domain.Conflict)
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Archived: new(false)}))(t)
		Equal(t, "brought back", w.Claim(a, queue).ID, item.ID)
	})
}

func TestAnItemSentBackReachesItsRecipientAlone(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		c := w.Reviewer("Reviewer C")
		queue := w.Queue(domain.QueueChange{}, w.Chats(1, 1)...)
		item := Must(a.Flag(ctx, queue, w.Claim(a, queue).ID, "garbled"))(t).Item
		w.Submit(b, queue, w.Claim(b, queue), true)
		Equal(t, "to one whose review isn't needed",
			CodeOf(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{Author: a.ID})), domain.Conflict)
		Equal(t, "flags kept", Must(w.Lead.Progress(ctx, queue))(t).Flagged, 1)

		note := "You said true, and I ruled false."
		Must(w.Lead.Reopen(ctx, queue, item.ID, domain.Reason{Author: b.ID, Reason: note}))(t)
		Equal(t, "for another", Must(c.Item(ctx, queue, item.ID))(t).Item.Note, nil)
		w.Pass(lease)
		Equal(t, "for its recipient", w.Claim(b, queue).Note, &note)
		work := Must(w.Lead.Items(ctx, queue, domain.ItemQuery{}))(t).Items[0].Work
		Equal(t, "for the lead", work[len(work)-1].Note, &note)
	})
}

func TestCantJudgeKeepsAScoreMadeElsewhere(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		ids := w.Chats(1, 1)
		first := w.Queue(domain.QueueChange{}, ids...)
		second := w.Queue(domain.QueueChange{}, ids...)
		given := w.Submit(a, first, w.Claim(a, first), true).Scores
		Must(a.Submit(ctx, second, w.Claim(a, second).ID, domain.Review{Scores: []domain.Answer{{Name: "correct"}}}))(t)
		Equal(t, "scores", w.AllScores(domain.ScoreQuery{}), given)
	})
}
