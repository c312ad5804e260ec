package queues_test

import (
	"fmt"
	"strings"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// release is a trace in which every setting names its version.
func release(trace uint64, version, question, answer string) Span {
	span := Chat(trace, question, answer)
	span.Name = version
	span.Resource = Attributes{"service.version": version, "deployment.environment": version}
	span.Attributes["gen_ai.request.model"] = version
	span.Attributes["gen_ai.input.messages"] = Messages("system", "You are "+version, "user", question)
	return span
}

var releases = &domain.FilterPair{A: domain.Filter{Model: "release-old"}, B: domain.Filter{Model: "release-new"}}

func pairsIn(w *World, queue string) (pairs []domain.TracePair) {
	for _, item := range Must(w.Lead.Items(ctx, queue, domain.ItemQuery{}))(w.T).Items {
		pairs = append(pairs, *item.Pair)
	}
	return pairs
}

func TestTwoFiltersAreMatchedByTheirWholeInput(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		long := strings.Repeat("The same start. ", 1000)
		for _, span := range []Span{
			release(1, "release-old", "Asked twice", "older"),
			release(2, "release-old", "Asked twice", "newer"),
			release(3, "release-old", long+"one end", "yes"),
			release(4, "release-old", long+"another end", "yes"),
			release(5, "release-new", long+"another end", "yes"),
			release(6, "release-new", "Asked twice", "yes"),
			release(7, "release-new", "Only here", "yes"),
			release(8, "release-new", "", "yes"),
			release(9, "release-old", "", "yes"),
		} {
			w.SendSpans(span)
		}
		queue := w.PairQueue(domain.QueueChange{})
		left := &domain.Unmatched{A: 2, B: 2, Repeats: 1}
		add := func(items domain.NewItems) domain.Added { return Must(w.Lead.AddItems(ctx, queue, items))(t) }
		Equal(t, "a dry run", add(domain.NewItems{Compare: releases, DryRun: true}),
			domain.Added{Added: 2, Unmatched: left})
		Equal(t, "none of a sample", add(domain.NewItems{Compare: releases, Sample: new(0.0)}).Added, 0)
		Equal(t, "added", add(domain.NewItems{Compare: releases}), domain.Added{Added: 2, Unmatched: left})
		Equal(t, "pairs", pairsIn(w, queue), []domain.TracePair{PairOf(2, 6), PairOf(4, 5)})

		swapped := &domain.FilterPair{A: releases.B, B: releases.A}
		Equal(t, "the other way round", add(domain.NewItems{Compare: swapped}).Already, 2)
		same := &domain.FilterPair{A: releases.B, B: releases.B}
		Equal(t, "one filter twice", add(domain.NewItems{Compare: same}),
			domain.Added{Unmatched: &domain.Unmatched{InBoth: 4}})
		named := domain.NewItems{Pairs: []domain.TracePair{PairOf(7, 1), PairOf(1, 7), PairOf(6, 2)}}
		Equal(t, "by id", add(named), domain.Added{Added: 1, Already: 2})
	})
}

func TestPairsGoOnlyIntoAQueueOfPairs(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		ofPairs := "POST /api/queues/" + w.PairQueue(domain.QueueChange{}) + "/items"
		ofTraces := "POST /api/queues/" + w.Queue(domain.QueueChange{}) + "/items"
		pairs := func(a, b uint64) string { return `{"pairs":[` + AsJSON(PairOf(a, b)) + `]}` }
		for _, c := range [][2]string{
			{ofTraces, pairs(1, 2)},
			{ofTraces, `{"compare":{"a":{},"b":{}}}`},
			{ofPairs, `{"traces":["` + TraceID(1) + `"]}`},
			{ofPairs, `{"filter":{}}`},
			{ofPairs, `{"compare":{"a":{},"b":{}},"pairs":[]}`},
			{ofPairs, pairs(1, 1)},
			{"POST /api/queues", `{"name":"Q","kind":"pairs","criteria":["better"],"rule":{}}`},
		} {
			Refused(t, w.Call(w.Lead, c[0], c[1]), 422, domain.InvalidRequest)
		}
		Refused(t, w.Call(w.Lead, ofPairs, pairs(1, 9)), 404, domain.NotFound)
	})
}

func TestEachReviewerHasTheirOwnSidesAndOnePreferenceIsStored(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const count = 24
		w.Chats(1, 2*count)
		var pairs []domain.TracePair
		for i := range uint64(count) {
			pairs = append(pairs, PairOf(i+1, i+1+count))
		}
		queue := w.PairQueue(domain.QueueChange{ReviewsPerItem: new(2)}, pairs...)
		var layouts []string
		for _, reviewer := range []Actor{w.Reviewer("Reviewer A"), w.Reviewer("Reviewer B")} {
			layout := ""
			for _, pair := range pairs {
				item := w.Claim(reviewer, queue)
				side := SideOf(*item.Pair, pair.B)
				layout += side
				Equal(t, "the item's trace", item.TraceID, item.Pair.A)
				shown := w.Choose(reviewer, queue, item, side).Item
				Equal(t, "the sides afterwards", shown.Pair, item.Pair)
				Equal(t, "the answer afterwards", shown.Answers[0].Value, domain.Category(side))
			}
			Contains(t, layout, "a", "b")
			layouts = append(layouts, layout)
		}
		Equal(t, "both had the same sides", layouts[0] == layouts[1], false)
		preferences := w.PreferencesOf(w.Lead, domain.PreferenceQuery{})
		Equal(t, "preferences", len(preferences), 2*count)
		for _, preference := range preferences {
			Equal(t, "the value stored", preference.Value, "b")
		}
		Equal(t, "done", Must(w.Lead.Queue(ctx, queue))(t).Counts.Done, count)
	})
}

func TestNothingTellsAnAnnotatorTheVersions(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(release(1, "release-old", "Why?", "Because."), release(2, "release-new", "Why?", "Why not?"))
		w.Chats(3, 3)
		queue := w.PairQueue(domain.QueueChange{})
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Compare: releases}))(t)
		annotator := w.Annotator("Annotator", queue)
		Equal(t, "before holding it", CodeOf(annotator.LinkedPair(ctx, PairOf(1, 2))), domain.NotFound)

		item := w.Claim(annotator, queue)
		content := Must(annotator.LinkedPair(ctx, PairOf(1, 2)))(t)
		CheckContent(t, content.Input, []string{"user"}, []string{"Why?"})
		CheckContent(t, content.A.Output, []string{"assistant"}, []string{"Because."})
		CheckContent(t, content.B.Output, []string{"assistant"}, []string{"Why not?"})
		Equal(t, "beside another trace", CodeOf(annotator.LinkedPair(ctx, PairOf(1, 3))), domain.NotFound)

		seen := AsJSON([]any{item, content, w.Choose(annotator, queue, item, "a"), Must(annotator.Queue(ctx, queue))(t)})
		for _, trace := range TraceIDs(1, 2) {
			for rest, status := range map[string]int{
				"": 200, "/conversation": 200,
				"/spans/" + SpanID(1): 404, "/find?q=release": 404, "/earlier": 404, "/annotations": 404,
			} {
				reply := w.Call(annotator, "GET /api/traces/"+trace+rest, "")
				Equal(t, "the status of "+rest, reply.Status, status)
				seen += string(reply.Body)
			}
		}
		Equal(t, "a version in "+seen, strings.Contains(seen, "release-"), false)
	})
}

func TestAPairKeepsBothTracesScoresBlind(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		reviewer := w.Reviewer("Reviewer A")
		queue := w.PairQueue(domain.QueueChange{}, PairOf(1, 2))
		w.Score(w.Lead, 1, "correct", true)
		w.Score(w.Lead, 2, "correct", true)
		scored := domain.Filter{Score: []string{"correct==true"}}
		Equal(t, "under review", w.List(reviewer, scored), nil)
		w.Choose(reviewer, queue, w.Claim(reviewer, queue), "tie")
		Equal(t, "afterwards", w.List(reviewer, scored), TraceIDs(2, 1))
	})
}

func TestPracticePairsAreExplainedTheWayRoundTheyWereShown(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		queue := w.PairQueue(domain.QueueChange{}, PairOf(1, 2))
		Must(w.Lead.SetGold(ctx, queue, domain.NewGold{
			Trace: TraceID(2), OtherTrace: TraceID(1), Practice: true,
			Answers: []domain.Answer{{Name: "better", Value: domain.Category("a")}},
		}))(t)
		for i := range 8 {
			reviewer := w.Reviewer(fmt.Sprint("Reviewer ", i))
			item := w.Claim(reviewer, queue)
			wrong := SideOf(*item.Pair, TraceID(1))
			right := SideOf(*item.Pair, TraceID(2))
			miss := domain.Miss{Name: "better", Given: domain.Category(wrong), Right: domain.Category(right)}
			Equal(t, "misses", w.Choose(reviewer, queue, item, wrong).Feedback.Misses, []domain.Miss{miss})
		}
	})
}

func TestPreferencesAreSetAsideAndBroughtBack(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 2)
		reviewer := w.Reviewer("Reviewer A")
		queue := w.PairQueue(domain.QueueChange{}, PairOf(1, 2))
		w.Choose(reviewer, queue, w.Claim(reviewer, queue), "a")
		before := w.PreferencesOf(w.Lead, domain.PreferenceQuery{})
		Must(w.Lead.SetAside(ctx, queue, reviewer.ID))(t)
		Equal(t, "set aside", w.PreferencesOf(w.Lead, domain.PreferenceQuery{}), nil)
		Must(w.Lead.Restore(ctx, queue, reviewer.ID))(t)
		Equal(t, "brought back", w.PreferencesOf(w.Lead, domain.PreferenceQuery{}), before)
		Equal(t, "scores", w.AllScores(domain.ScoreQuery{}), nil)
	})
}
