package audit_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

func agreementOn(w *World, query string) domain.Agreement {
	w.T.Helper()
	return DataOf[domain.Agreement](w.T, w.Call(w.Lead, "GET /api/audit/agreement?"+query, ""))
}

func sixPlaces(figure *float64) string {
	if figure == nil {
		return "null"
	}
	return fmt.Sprintf("%.6f", *figure)
}

// The worked example of Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
func TestAlphaGivesThePublishedAnswers(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 12)
		for i, answers := range []string{"123321412...", "1233224125.3", ".3332342251.", "12332441251.", "555555555555"} {
			by := w.As(
				AddKey(t, w.Lead.Client, fmt.Sprint("Rater ", i), map[bool]string{true: "Reviewer", false: "Evaluator"}[i < 4]),
			)
			for unit, answer := range answers {
				if answer != '.' {
					w.Score(by, uint64(unit+1), "stars", answer-'0')
				}
			}
		}
		for level, alpha := range map[string]string{"nominal": "0.743421", "ordinal": "0.815388", "interval": "0.849107",
			"": "0.849107"} {
			got := agreementOn(w, "name=stars&level="+level)
			Equal(t, level, []any{sixPlaces(got.Alpha), got.Items, got.Ratings, len(got.Pairs), len(got.Judges)},
				[]any{alpha, 11, 40, 6, 1})
			Equal(t, "the interval holds alpha", *got.AlphaLow <= *got.Alpha && *got.Alpha <= *got.AlphaHigh, true)
			Equal(t, "kappa is null at the interval level", got.Pairs[0].Kappa == nil, got.Level == domain.Interval)
			Equal(t, "asked again", agreementOn(w, "name=stars&level="+level), got)
		}
		Equal(t, "with a trace filter", agreementOn(w, "name=stars&score=stars==4&score_by=people").Items, 2)
		Equal(t, "with none left", agreementOn(w, "name=stars&until=1h").Alpha, nil)
		Equal(t, "an unused name", agreementOn(w, "name=unused").Alpha, nil)
		Equal(t, "names", Must(w.Lead.NameUsages(ctx))(t).Names,
			[]domain.NameUsage{{Name: "stars", DataType: "numeric", People: 41, Machines: 12}})
	})
}

func TestKappaGivesTheKnownAnswers(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		judge := w.Judge("Judge")
		w.Chats(1, 100)
		for name, c := range map[string]struct {
			table  [][]int
			second Actor
			kappa  string
		}{
			"two": {[][]int{{20, 5}, {10, 15}}, b, "0.400000"}, "three": {[][]int{{0, 4, 1}, {0, 8, 0}, {0, 1, 5}}, b,
				"0.484163"},
			"lenient": {[][]int{{95, 0}, {5, 0}}, judge, "0.000000"}, "constant": {[][]int{{10}}, b, "null"},
		} {
			var trace uint64
			for row, counts := range c.table {
				for column, count := range counts {
					for range count {
						trace++
						w.Score(a, trace, name, fmt.Sprint("label", row))
						w.Score(c.second, trace, name, fmt.Sprint("label", column))
					}
				}
			}
			var got domain.Comparison
			if figures := agreementOn(w, "name="+name); c.second.Kind == domain.Machine {
				got = figures.Judges[0].Comparison
			} else {
				got = figures.Pairs[0].Comparison
			}
			Equal(t, name, []any{sixPlaces(got.Kappa), got.Confusion.Counts}, []any{c.kappa, c.table})
		}
	})
}

func TestAQueuesFiguresUseFirstAnswers(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		judge := w.Judge("Judge")
		queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.Chats(1, 3)[:2]...)
		for _, answer := range []bool{true, false} {
			item := w.Claim(a, queue)
			w.Pass(time.Minute)
			w.Submit(a, queue, item, answer)
			w.Submit(b, queue, item, !answer)
			w.Submit(b, queue, item, answer) // having seen A's
		}
		for _, by := range []Actor{a, b, judge} {
			w.Score(by, 3, "correct", true)
		}
		w.Score(judge, 1, "correct", true)
		inQueue := agreementOn(w, "name=correct&queue="+queue)
		overall := agreementOn(w, "name=correct")
		Equal(t, "in the queue", []any{inQueue.Items, *inQueue.Pairs[0].Agreement}, []any{2, 0.0})
		Equal(t, "the judge against the labels that stand", inQueue.Judges[0].Agreement, new(1.0))
		scope := domain.AuditQuery{AuditScope: domain.Filter{Queue: queue}.Scope("correct")}
		Equal(t, "disputes that were amended away",
			Must(w.Lead.Disputes(ctx, domain.DisputeQuery{AuditQuery: scope}))(t).Open, 0)
		Equal(t, "overall", []any{overall.Items, *overall.Pairs[0].Agreement, overall.Judges[0].Items}, []any{3, 1.0, 2})
		first := Must(w.Lead.Reviewers(ctx, domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct"}}))(t).Reviewers[0]
		Equal(t, "A's work", []any{first.Author, first.Scores, first.Reviews, *first.MedianSeconds},
			[]any{a.Author, 3, 2, 60.0})
	})
}

func TestARulingSettlesADisputeAndChangesNoScore(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		judge := w.Judge("Judge")
		ids := w.Chats(1, 3)
		for i, other := range []int{2, 5, 1} {
			w.Score(a, uint64(i+1), "stars", 1)
			w.Score(b, uint64(i+1), "stars", other)
			w.Score(judge, uint64(i+1), "stars", 4)
		}
		before := w.AllScores(domain.ScoreQuery{})
		disputes := func(ruled bool) (ids []string) {
			query := domain.DisputeQuery{
				AuditQuery: domain.AuditQuery{AuditScope: domain.AuditScope{Name: "stars"}},
				Ruled:      ruled,
				Limit:      1,
			}
			for {
				page := Must(w.Lead.Disputes(ctx, query))(t)
				for _, dispute := range page.Disputes {
					ids = append(ids, dispute.TraceID)
				}
				if page.Next == nil {
					return ids
				}
				query.After = *page.Next
			}
		}
		Equal(t, "widest first", disputes(false), TraceIDs(2, 1))

		rule := "PUT /api/traces/" + ids[1] + "/rulings"
		Equal(t, "a ruling", w.Call(w.Lead, rule, `{"name":"stars","value":3}`).Status, 201)
		Equal(t, "another", w.Call(w.Lead, rule, `{"name":"stars","value":4,"comment":"on reflection"}`).Status, 200)
		Equal(t, "open, ruled, and the filter",
			[][]string{disputes(false), disputes(true), w.List(w.Lead, domain.Filter{Disputed: true})},
			[][]string{ids[:1], ids[1:2], ids[:1]})
		Equal(t, "scores", w.AllScores(domain.ScoreQuery{}), before)
		Equal(t, "the judge against final labels", sixPlaces(agreementOn(w, "name=stars").Judges[0].Agreement), "0.333333")
		Equal(t, "the ruling's comment", Must(a.Annotations(ctx, ids[1]))(t).Rulings[0].Comment, new("on reflection"))

		Must(w.Lead.DeleteRuling(ctx, ids[1], "", "stars"))(t)
		Must(b.DeleteScore(ctx, ids[0], before[1].ID))(t)
		Equal(t, "disputed", w.List(w.Lead, domain.Filter{Disputed: true}), ids[1:2])
	})
}

func TestAQuestionAddedToAQueueGetsFirstAnswers(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		reviewers := []Actor{w.Reviewer("Reviewer A"), w.Reviewer("Reviewer B")}
		queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.Chats(1, 1)...)
		item := w.Claim(reviewers[0], queue)
		for _, by := range reviewers {
			w.Submit(by, queue, item, true)
		}
		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Criteria: &[]string{"correct", "polite"}}))(t)
		for i, by := range reviewers {
			answers := []domain.Answer{
				{Name: "correct", Value: domain.Bool(i == 0)},
				{Name: "polite", Value: domain.Bool(true)},
			}
			Must(by.Submit(ctx, queue, item.ID, domain.Review{Scores: answers}))(t)
		}
		for _, name := range []string{"correct", "polite"} {
			Equal(t, name, agreementOn(w, "queue="+queue+"&name="+name).Pairs[0].Agreement, new(1.0))
		}
	})
}

func TestABusyJudgeDoesNotChoosePeoplesType(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		judge := w.Judge("Judge")
		w.Chats(1, 5)
		for trace := uint64(1); trace <= 5; trace++ {
			w.Score(judge, trace, "correct", 1)
			if trace <= 2 {
				w.Score(a, trace, "correct", trace == 1)
				w.Score(b, trace, "correct", trace == 1)
			}
		}
		got := agreementOn(w, "name=correct")
		Equal(t, "agreement", []any{got.DataType, got.Alpha, got.OtherTypes},
			[]any{domain.Boolean, new(1.0), []domain.DataType{domain.Numeric}})
	})
}

func TestRulingOnAPageOfDisputesSkipsNoneOfTheNext(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := w.Reviewer("Reviewer A")
		b := w.Reviewer("Reviewer B")
		for i := range w.Chats(1, 5) {
			w.Score(a, uint64(i+1), "correct", true)
			w.Score(b, uint64(i+1), "correct", false)
		}
		var ruled []string
		query := domain.DisputeQuery{
			AuditQuery: domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct"}},
			Limit:      2,
		}
		for more := true; more; more = query.After != "" {
			page := Must(w.Lead.Disputes(ctx, query))(t)
			for _, dispute := range page.Disputes {
				Equal(t, "a ruling",
					w.Call(w.Lead, "PUT /api/traces/"+dispute.TraceID+"/rulings", `{"name":"correct","value":true}`).Status,
					201)
				ruled = append(ruled, dispute.TraceID)
			}
			query.After = domain.OrZero(page.Next)
		}
		Equal(t, "ruled", ruled, TraceIDs(5, 4, 3, 2, 1))
	})
}
