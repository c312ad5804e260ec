package audit_test

import (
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
		for trace := uint64(1); trace <= 5; trace++ {
			w.Score(w.Reviewer(TraceID(trace)), trace, "correct", true)
		}
		Equal(t, "a rule's oldest", afterReviews(ruled, 0), []int{5, 35})
	})
}
