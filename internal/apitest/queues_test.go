package apitest_test

import (
	"cmp"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

const lease = 600 * time.Second

// queue makes a queue that asks for "correct", unless the settings say otherwise, and fills it.
func (w *world) queue(settings domain.QueueChange, traces ...string) string {
	w.t.Helper()
	settings.Name = new("Queue")
	settings.Criteria = cmp.Or(settings.Criteria, &[]string{"correct"})
	id := Must(w.lead.CreateQueue(ctx, settings))(w.t).ID
	if len(traces) > 0 {
		Must(w.lead.AddItems(ctx, id, domain.NewItems{Traces: traces}))(w.t)
	}
	return id
}

func (w *world) claim(by actor, queue string) domain.Item {
	w.t.Helper()
	claim := Must(by.Claim(ctx, queue))(w.t)
	if claim.Item == nil {
		w.t.Fatalf("%s was given nothing: %+v", by.Name, claim.Reason)
	}
	return *claim.Item
}

func (w *world) nothingFor(by actor, queue string, reason domain.NothingLeft) {
	w.t.Helper()
	claim := Must(by.Claim(ctx, queue))(w.t)
	equal(w.t, "the item", claim.Item, nil)
	equal(w.t, "the reason", claim.Reason, &reason)
}

func review(correct any) domain.Review {
	return domain.Review{Scores: []domain.Answer{{Name: "correct", Value: valueOf(correct)}}}
}

func (w *world) submit(by actor, queue string, item domain.Item, correct any) domain.ItemResult {
	w.t.Helper()
	return Must(by.Submit(ctx, queue, item.ID, review(correct)))(w.t)
}

func (w *world) counts(queue string, items, done, reviews int) {
	w.t.Helper()
	equal(
		w.t,
		"counts",
		Must(w.lead.Queue(ctx, queue))(w.t).Counts,
		domain.QueueCounts{Items: items, Done: done, Reviews: reviews},
	)
}

func TestAnItemNeedsDifferentReviewers(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		c := w.reviewer("Reviewer C")
		queue := w.queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.chats(1, 2)...)
		first := w.claim(a, queue)
		equal(t, "the second slot", w.claim(b, queue).ID, first.ID)
		second := w.claim(c, queue)
		equal(t, "the next item", second.TraceID, TraceID(2))

		equal(t, "the score's source", w.submit(a, queue, first, true).Scores[0].Source, "human")
		w.submit(a, queue, first, true)
		w.counts(queue, 2, 0, 1)
		equal(t, "done", w.submit(b, queue, first, false).Item.Done, true)
		w.submit(c, queue, second, true)
		w.nothingFor(c, queue, domain.NothingLeft{Items: 2, Done: 1, ReviewedByYou: 1})
		claim := Must(a.Claim(ctx, queue))(t)
		equal(t, "what A has done", []any{claim.Reviewed, *claim.Previous}, []any{1, first.ID})
		w.nothingFor(b, queue, domain.NothingLeft{Items: 2, Done: 1, LeasedByOthers: 1})
		equal(t, "left for C", *Must(c.Queues(ctx))(t).Queues[0].LeftForMe, 0)
		w.submit(a, queue, second, true)
		w.counts(queue, 2, 2, 4)

		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{ReviewsPerItem: new(3)}))(t)
		w.counts(queue, 2, 0, 4)
		equal(t, "a third review", w.claim(c, queue).ID, first.ID)
		Must(w.lead.DeleteTrace(ctx, TraceID(1)))(t)
		w.counts(queue, 1, 0, 2)
		equal(t, "submitting a deleted trace", codeOf(c.Submit(ctx, queue, first.ID, review(true))), domain.NotFound)
		equal(t, "A's count", Must(a.Claim(ctx, queue))(t).Reviewed, 1)
	})
}

func TestLeases(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		queue := w.queue(domain.QueueChange{}, w.chats(1, 1)...)
		held := domain.NothingLeft{Items: 1, LeasedByOthers: 1}
		item := w.claim(a, queue)
		w.pass(lease - time.Second)
		equal(t, "claiming again", *w.claim(a, queue).LeaseUntil, w.now().Add(lease))
		w.pass(lease - time.Second)
		equal(t, "renewing", *Must(a.Renew(ctx, queue, item.ID))(t).Item.LeaseUntil, w.now().Add(lease))
		w.nothingFor(b, queue, held)

		w.pass(lease)
		equal(t, "the same person, once it has run out", w.claim(a, queue).ID, item.ID)
		equal(t, "released", Must(w.lead.Release(ctx, queue, a.Name))(t).Released, 1)
		equal(t, "renewing after release", Must(a.Renew(ctx, queue, item.ID))(t).Item.LeaseUntil, nil)
		w.claim(b, queue)
		w.pass(lease)
		w.claim(a, queue)
		equal(t, "renewing what another took", Must(b.Renew(ctx, queue, item.ID))(t).Item.LeaseUntil, nil)

		w.submit(a, queue, item, true)
		w.submit(b, queue, item, false) // late, and one too many
		w.counts(queue, 1, 1, 2)
		equal(t, "scores", len(w.allScores(domain.ScoreQuery{})), 2)
	})
}

func TestALeaseEndsWhenItsHolderMovesOn(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		queue := w.queue(domain.QueueChange{}, w.chats(1, 2)...)
		item := w.claim(a, queue)
		w.submit(b, queue, item, true)
		equal(t, "A's next", w.claim(a, queue).TraceID, TraceID(2))
		Must(w.lead.Reopen(ctx, queue, item.ID, domain.Reason{}))(t)
		equal(t, "the item sent back", w.claim(b, queue).ID, item.ID)
	})
}

func TestSubmitIsAllOrNothingAndCanBeAmended(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		queue := w.queue(domain.QueueChange{Criteria: &[]string{"correct", "stars"}}, w.chats(1, 1)...)
		early := w.score(a, 1, "stars", 9)
		Must(w.lead.SetCriterion(ctx, "stars", domain.CriterionRule{DataType: domain.Numeric, Max: new(5.0)}))(t)
		item := w.claim(a, queue)
		submit := "POST /api/queues/" + queue + "/items/" + item.ID + "/submit"
		for answers, words := range map[string]string{
			``:                            "needs an answer for stars",
			`,{"name":"tone","value":1}`:  "tone",
			`,{"name":"stars","value":6}`: "up to 5",
			`,{"name":"stars","value":9}`: "up to 5", // though it is the score that stands
			`,{"name":"stars","value":1},{"name":"stars","value":2}`: "twice",
		} {
			refused(
				t,
				w.call(a, submit, `{"scores":[{"name":"correct","value":true}`+answers+`]}`),
				422,
				domain.InvalidRequest,
				words,
			)
		}
		equal(t, "scores", w.allScores(domain.ScoreQuery{}), []domain.Score{early})
		w.counts(queue, 1, 0, 0)

		equal(
			t,
			"status",
			w.call(a, submit, `{"scores":[{"name":"correct","value":true},{"name":"stars","value":4}]}`).Status,
			200,
		)
		equal(
			t,
			"status",
			w.call(
				a,
				submit,
				`{"scores":[{"name":"correct","value":null},{"name":"stars","value":3,"comment":"hm"}]}`,
			).Status,
			200,
		)
		scores := w.allScores(domain.ScoreQuery{})
		equal(
			t,
			"after can't judge",
			[]any{len(scores), scores[0].ID, scores[0].Value.Number, *scores[0].Comment},
			[]any{1, early.ID, 3.0, "hm"},
		)
		equal(
			t,
			"answers",
			Must(a.Item(ctx, queue, item.ID))(t).Item.Answers,
			[]domain.Answer{{Name: "correct"}, {Name: "stars", Value: domain.Number(3), Comment: "hm"}},
		)
		w.counts(queue, 1, 1, 1)
	})
}

func TestSkipFlagAndReopen(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		queue := w.queue(domain.QueueChange{}, w.chats(1, 2)...)
		inState := func(state string) []domain.ItemStatus {
			return Must(w.lead.Items(ctx, queue, domain.ItemQuery{State: state}))(t).Items
		}
		skipped := Must(a.Skip(ctx, queue, w.claim(a, queue).ID, "not my field"))(t).Item
		flagged := Must(a.Flag(ctx, queue, w.claim(a, queue).ID, "garbled"))(t).Item
		w.pass(lease)
		w.nothingFor(a, queue, domain.NothingLeft{Items: 2, SkippedByYou: 2})
		equal(
			t,
			"flagged",
			inState("flagged")[0].Work,
			[]domain.Work{{Author: a.Author, State: domain.Skipped, Flagged: true, Reason: new("garbled")}},
		)
		progress := Must(w.lead.Progress(ctx, queue))(t)
		equal(
			t,
			"progress",
			progress,
			domain.Progress{
				Flagged:   1,
				Reviewers: []domain.ReviewerProgress{{Author: a.Author, Skipped: 2, Flagged: 1, LastAt: Epoch}},
			},
		)
		Must(w.lead.ClearFlags(ctx, queue, flagged.ID))(t)
		equal(t, "flagged", len(inState("flagged")), 0)

		w.submit(b, queue, w.claim(b, queue), true)
		equal(t, "open and done", []string{inState("open")[0].ID, inState("done")[0].ID}, []string{flagged.ID, skipped.ID})
		Must(w.lead.Reopen(ctx, queue, skipped.ID, domain.Reason{Reason: "look again", Author: b.ID}))(t)
		w.counts(queue, 2, 0, 0)
		equal(t, "scores kept", len(w.allScores(domain.ScoreQuery{})), 1)
		w.nothingFor(a, queue, domain.NothingLeft{Items: 2, SkippedByYou: 2})
		equal(t, "the note", w.claim(b, queue).Note, new("look again"))
		w.submit(b, queue, skipped, false)
		w.counts(queue, 2, 1, 1)

		Must(w.lead.Reopen(ctx, queue, flagged.ID, domain.Reason{}))(t)
		equal(t, "reopened for who skipped it", w.claim(a, queue).ID, flagged.ID)
	})
}

func TestQueueSettingsAndArchive(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		queue := w.queue(domain.QueueChange{}, w.chats(1, 1)...)
		contains(
			t,
			string(w.call(w.lead, "GET /api/queues/"+queue, "").Body),
			`"instructions":null,"criteria":["correct"],"reviews_per_item":1,"blind":true,"lease_seconds":600,"reviewers":[],"rule":null,"archived":false`,
		)
		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{Reviewers: &[]string{a.ID}}))(t)
		item := w.claim(a, queue)
		equal(t, "an outsider's claim", codeOf(b.Claim(ctx, queue)), domain.Forbidden)
		equal(t, "an outsider's review", codeOf(b.Submit(ctx, queue, item.ID, review(true))), domain.Forbidden)
		equal(
			t,
			"another queue's item",
			codeOf(a.Submit(ctx, w.queue(domain.QueueChange{}), item.ID, review(true))),
			domain.NotFound,
		)

		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{Archived: new(true)}))(t)
		equal(t, "a claim", codeOf(a.Claim(ctx, queue)), domain.Conflict)
		equal(t, "adding", codeOf(w.lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}})), domain.Conflict)
		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{Archived: new(false)}))(t)
		equal(t, "brought back", w.claim(a, queue).ID, item.ID)
	})
}

func TestAnItemSentBackReachesItsRecipientAlone(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		c := w.reviewer("Reviewer C")
		queue := w.queue(domain.QueueChange{}, w.chats(1, 1)...)
		item := Must(a.Flag(ctx, queue, w.claim(a, queue).ID, "garbled"))(t).Item
		w.submit(b, queue, w.claim(b, queue), true)
		equal(
			t,
			"to one whose review isn't needed",
			codeOf(w.lead.Reopen(ctx, queue, item.ID, domain.Reason{Author: a.ID})),
			domain.Conflict,
		)
		equal(t, "flags kept", Must(w.lead.Progress(ctx, queue))(t).Flagged, 1)

		note := "You said true, and I ruled false."
		Must(w.lead.Reopen(ctx, queue, item.ID, domain.Reason{Author: b.ID, Reason: note}))(t)
		equal(t, "for another", w.claim(c, queue).Note, nil)
		w.pass(lease)
		equal(t, "for its recipient", w.claim(b, queue).Note, &note)
		work := Must(w.lead.Items(ctx, queue, domain.ItemQuery{}))(t).Items[0].Work
		equal(t, "for the lead", work[len(work)-1].Note, &note)
	})
}

func TestCantJudgeKeepsAScoreMadeElsewhere(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		ids := w.chats(1, 1)
		first := w.queue(domain.QueueChange{}, ids...)
		second := w.queue(domain.QueueChange{}, ids...)
		given := w.submit(a, first, w.claim(a, first), true).Scores
		Must(a.Submit(ctx, second, w.claim(a, second).ID, domain.Review{Scores: []domain.Answer{{Name: "correct"}}}))(t)
		equal(t, "scores", w.allScores(domain.ScoreQuery{}), given)
	})
}
