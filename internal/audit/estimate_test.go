package audit_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/queues"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// judgeLeniently sends traces of which two in five are wrong, with errors. The judge notices half of those.
func judgeLeniently(w *World, judge Actor, first, last uint64) {
	var spans []Span
	for trace := first; trace <= last; trace++ {
		span := Chat(trace, "question", "answer")
		if !isRight(trace) {
			span.Error = "failed"
		}
		spans = append(spans, span)
	}
	w.SendSpans(spans...)
	for trace := first; trace <= last; trace++ {
		w.Score(judge, trace, "correct", trace%5 != 0)
	}
}

func isRight(trace uint64) bool { return trace%5 > 1 }

func TestLabelsOnEveryTraceAreNotCalledASample(t *testing.T) {
	w := NewWorld(t, SQLite)
	judge := w.Judge("grader")
	for trace := uint64(1); trace <= 40; trace++ {
		w.SendSpans(Chat(trace, fmt.Sprint("question ", trace), "answer"))
		w.Score(judge, trace, "correct", trace%5 != 0)
		w.Score(w.Lead, trace, "correct", isRight(trace))
	}
	w.Pass(time.Second)
	queue := w.Queue(domain.QueueChange{Criteria: &[]string{"correct"}})
	Must(w.Lead.AddItems(t.Context(), queue, domain.NewItems{Filter: &domain.Filter{}}))(t)
	got := DataOf[domain.Estimate](t, w.Call(w.Lead, "GET /api/audit/estimate?name=correct&judge=grader", ""))
	Contains(t, got.Reading, "People have labelled all 40 traces, and give 60.0%")
}

func TestOnlyARandomSampleCorrectsAJudge(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		const traces = 80
		judge := w.Judge("grader")
		judgeLeniently(w, judge, 1, traces)
		estimate := func(query string) domain.Estimate {
			return DataOf[domain.Estimate](t, w.Call(w.Lead, "GET /api/audit/estimate?name=correct&judge=grader&"+query, ""))
		}
		fill := func(items domain.NewItems) string {
			w.Pass(time.Second)
			queue := w.Queue(domain.QueueChange{Criteria: &[]string{"correct"}})
			Must(w.Lead.AddItems(t.Context(), queue, items))(t)
			return queue
		}
		label := func(queue string) (labelled int) {
			queued := w.List(w.Lead, domain.Filter{Queue: queue})
			for trace := uint64(1); trace <= traces; trace++ {
				if slices.Contains(queued, TraceID(trace)) {
					w.Score(w.Lead, trace, "correct", isRight(trace))
					labelled++
				}
			}
			return labelled
		}

		picked := fill(domain.NewItems{Traces: TraceIDs(1, 2, 3, 5)})
		errors := fill(domain.NewItems{Filter: &domain.Filter{Errors: true}, Sample: new(0.5)})
		label(picked)
		failures := label(errors)
		for _, queue := range []string{picked, errors, fill(domain.NewItems{Filter: &domain.Filter{}}), ""} {
			got := estimate("queue=" + queue)
			Equal(t, "with no random sample", AsJSON([]any{got.Estimate, got.Labelled, got.Unlabelled}), "[null,0,80]")
			checkFigures(t, "the judge alone", []*float64{got.JudgeOnly}, 0.8)
		}
		Equal(t, "errors are a sample of errors", estimate("errors=true&queue="+errors).Labelled, failures)

		random := fill(domain.NewItems{Filter: &domain.Filter{}, Sample: new(0.5), Seed: "1"})
		Equal(t, "labels that were chosen before the draw", estimate("queue="+random).Labelled, 0)
		drawn := label(random)
		Must(w.Lead.AddItems(t.Context(), random, domain.NewItems{Traces: TraceIDs(1, 2, 3, 5)}))(t)
		got := estimate("queue=" + random)
		Equal(t, "counts", []int{got.Labelled, got.Unlabelled, got.Waiting}, []int{drawn, traces - drawn, 0})
		if *got.Low > 0.6 || *got.High < 0.6 || *got.High-*got.Low >= *got.PeopleOnly.High-*got.PeopleOnly.Low {
			t.Errorf("the interval should hold 0.6, and be narrower than people's: %s", AsJSON(got))
		}
		Contains(t, got.Reading, "80.0% is too high")

		circular := estimate("score=correct==true&queue=" + random)
		Equal(t, "on traces that people's labels chose", circular.Estimate, nil)
		Contains(t, circular.Reading, "this same score")
		Equal(t, "on those that the judge chose", estimate("score=correct==true&score_by=grader").Estimate != nil, true)

		w.Pass(time.Hour)
		judgeLeniently(w, judge, traces+1, traces+10)
		later := estimate("")
		Equal(t, "later traces had no chance", []any{later.LeftOut, *later.Estimate}, []any{10, *got.Estimate})
	})
}

func TestAPartlyLabelledSampleSpeaksOnlyForTheTracesThatItHasReached(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		judge := w.Judge("grader")
		afterReviews := func(queue string, reviews int) (labelledAndLeftOut []int) {
			for range reviews {
				w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), true)
			}
			got := DataOf[domain.Estimate](t, w.Call(w.Lead, "GET /api/audit/estimate?name=correct&queue="+queue, ""))
			return []int{got.Labelled, got.LeftOut}
		}
		drawn := w.Queue(domain.QueueChange{})
		for _, first := range []uint64{1, 11} {
			judgeLeniently(w, judge, first, first+9)
			w.Pass(time.Second)
			Must(w.Lead.AddItems(t.Context(), drawn, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(t)
			w.Pass(time.Second)
		}
		Equal(t, "within the first of two draws", afterReviews(drawn, 4), []int{4, 10})
		Equal(t, "with most of both", afterReviews(drawn, 12), []int{16, 0})

		judgeLeniently(w, judge, 21, 40)
		rule := domain.Clearable[domain.QueueRule]{Given: true, Value: &domain.QueueRule{Sample: new(1.0)}}
		ruled := w.Queue(domain.QueueChange{Rule: rule})
		w.Pass(2 * queues.QuietAfter)
		w.Pass(time.Second)
		reviewer := w.Reviewer("Reviewer A")
		for range 5 {
			w.Submit(reviewer, ruled, w.Claim(reviewer, ruled), true)
		}
		Equal(t, "a rule's oldest", afterReviews(ruled, 0), []int{5, 35})
	})
}

func TestFailuresThatWereLabelledFirstDoNotPassForASample(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		judgeLeniently(w, w.Judge("grader"), 1, 40)
		draw := func(queue string, filter domain.Filter) {
			w.Pass(time.Second)
			Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &filter, Sample: new(1.0)}))(t)
			w.Pass(time.Second)
		}
		labelled := func(queue string) int {
			return DataOf[domain.Estimate](
				t,
				w.Call(w.Lead, "GET /api/audit/estimate?name=correct&queue="+queue, ""),
			).Labelled
		}
		review := func(queue string, items int) {
			reviewer := w.Reviewer(queue)
			for range items {
				w.Submit(reviewer, queue, w.Claim(reviewer, queue), false)
			}
		}

		random := w.Queue(domain.QueueChange{})
		draw(random, domain.Filter{})
		for _, failure := range []uint64{1, 5, 6, 10, 11} {
			w.Score(w.Lead, failure, "correct", false)
		}
		Equal(t, "hunted down outside the queue", labelled(random), 0)

		errorsFirst := w.Queue(domain.QueueChange{})
		draw(errorsFirst, domain.Filter{Errors: true})
		draw(errorsFirst, domain.Filter{})
		review(errorsFirst, 5)
		Equal(t, "errors that the queue serves first", labelled(errorsFirst), 0)

		review(random, 3)
		Equal(t, "reviewed in the draw's order", labelled(random), 3)
	})
}

func TestASampleWhosePassesAreSkippedGivesNoRate(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		sendHappened(w, 1, 40, time.Hour)
		judge := w.Judge("grader")
		for trace := range uint64(40) {
			w.Score(judge, trace+1, "correct", true)
		}
		queue := w.Queue(domain.QueueChange{})
		w.Pass(time.Second)
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(t)
		labelled := func() int {
			return DataOf[domain.Estimate](t, w.Call(w.Lead, "GET /api/audit/estimate?name=correct", "")).Labelled
		}
		skipAndReview := func(skips, reviews int) {
			for range skips {
				Must(w.Lead.Skip(ctx, queue, w.Claim(w.Lead, queue).ID, ""))(t)
			}
			for range reviews {
				w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), false)
			}
		}
		skipAndReview(1, 9)
		Equal(t, "with one skip in ten", []any{labelled(), peoplesItems(w)}, []any{9, []int{9, 0}})
		skipAndReview(10, 1)
		Equal(t, "with half skipped", []int{labelled(), len(peoplesItems(w))}, []int{0, 0})
	})
}

// One click draws whatever the judge scored: here two-turn sessions, or two spans of each trace.
func TestTheCorrectedRateCoversSessionsAndSpans(t *testing.T) {
	const items = 120
	for kind, send := range map[domain.PartKind]func(w *World, judge Actor){
		domain.OfSession: func(w *World, judge Actor) {
			var turns []Span
			for n := range uint64(items) {
				turns = append(turns, turnOf(fmt.Sprint("s", n), 2*n+1), turnOf(fmt.Sprint("s", n), 2*n+2))
			}
			w.SendSpans(turns...)
			for n := range items {
				score := domain.SessionJudgement{Session: fmt.Sprint("s", n), Name: "correct", Value: domain.Bool(n%5 > 0)}
				Must(judge.SetSessionScore(ctx, score))(w.T)
			}
		},
		domain.OfSpan: func(w *World, judge Actor) {
			for n := range uint64(items) {
				w.SendSpans(Span{Trace: n/2 + 1, ID: n%2 + 1})
				score := domain.Judgement{Name: "correct", SpanID: SpanID(n%2 + 1), Value: domain.Bool(n%5 > 0)}
				Must(judge.SetScore(ctx, TraceID(n/2+1), score))(w.T)
			}
		},
	} {
		t.Run(string(kind), func(t *testing.T) {
			InWorlds(t, func(t *testing.T, w *World) {
				send(w, w.Judge("grader"))
				w.Pass(time.Hour)
				estimate := func() domain.Estimate {
					return DataOf[domain.Estimate](t, w.Call(w.Lead, "GET /api/audit/estimate?name=correct", ""))
				}
				before := estimate()
				Equal(t, "with no sample", []any{before.Of, before.Unlabelled, before.Queue == nil}, []any{kind, items, true})

				cookie := w.SignIn(t, w.Lead.Secret)
				Must(w.Try("POST", inProject+"/audit/estimate/draw?name=correct", "", nil, "Cookie", cookie))(t)
				queue := Must(w.Lead.Queues(ctx))(t).Queues[0]
				Equal(t, "about 100 are drawn", queue.Counts.Items > 80 && queue.Counts.Items < items, true)
				w.Pass(time.Second)
				for i := range 10 {
					w.Submit(w.Lead, queue.ID, w.Claim(w.Lead, queue.ID), i%2 == 0)
				}
				got := estimate()
				Equal(t, "counts", []int{got.Labelled, got.Unlabelled, got.Waiting, got.LeftOut},
					[]int{10, items - 10, queue.Counts.Items - 10, 0})
				checkFigures(t, "each alone", []*float64{got.JudgeOnly, got.PeopleOnly.Mean}, 0.8, 0.5)
				Contains(t, got.Reading, "If people labelled all 120 "+string(kind)+"s", "too little to go on")
				Equal(t, "on Home", peoplesItems(w), []int{10, 0})
			})
		})
	}
}
