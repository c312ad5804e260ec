package apitest_test

import (
	"fmt"
	"testing"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
)

func (w *world) agreement(query string) domain.Agreement {
	w.t.Helper()
	return dataOf[domain.Agreement](w.t, w.call(w.lead, "GET /api/audit/agreement?"+query, ""))
}

func sixPlaces(figure *float64) string {
	if figure == nil {
		return "null"
	}
	return fmt.Sprintf("%.6f", *figure)
}

// The worked example of Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
func TestAlphaGivesThePublishedAnswers(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		w.chats(1, 12)
		for i, answers := range []string{"123321412...", "1233224125.3", ".3332342251.", "12332441251.", "555555555555"} {
			by := w.as(
				AddKey(t, w.lead.Client, fmt.Sprint("Rater ", i), map[bool]string{true: "Reviewer", false: "Evaluator"}[i < 4]),
			)
			for unit, answer := range answers {
				if answer != '.' {
					w.score(by, uint64(unit+1), "stars", answer-'0')
				}
			}
		}
		for level, alpha := range map[string]string{"nominal": "0.743421", "ordinal": "0.815388", "interval": "0.849107", "": "0.849107"} {
			got := w.agreement("name=stars&level=" + level)
			equal(
				t,
				level,
				[]any{sixPlaces(got.Alpha), got.Items, got.Ratings, len(got.Pairs), len(got.Judges)},
				[]any{alpha, 11, 40, 6, 1},
			)
			equal(t, "the interval holds alpha", *got.AlphaLow <= *got.Alpha && *got.Alpha <= *got.AlphaHigh, true)
			equal(t, "kappa is null at the interval level", got.Pairs[0].Kappa == nil, got.Level == domain.Interval)
			equal(t, "asked again", w.agreement("name=stars&level="+level), got)
		}
		equal(t, "with a trace filter", w.agreement("name=stars&score=stars==4&score_by=people").Items, 2)
		equal(t, "with none left", w.agreement("name=stars&until=1h").Alpha, nil)
		equal(t, "an unused name", w.agreement("name=unused").Alpha, nil)
		equal(
			t,
			"names",
			Must(w.lead.NameUsages(ctx))(t).Names,
			[]domain.NameUsage{{Name: "stars", DataType: "numeric", People: 41, Machines: 12}},
		)
	})
}

func TestKappaGivesTheKnownAnswers(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		judge := w.judge("Judge")
		w.chats(1, 100)
		for name, c := range map[string]struct {
			table  [][]int
			second actor
			kappa  string
		}{
			"two": {[][]int{{20, 5}, {10, 15}}, b, "0.400000"}, "three": {[][]int{{0, 4, 1}, {0, 8, 0}, {0, 1, 5}}, b, "0.484163"},
			"lenient": {[][]int{{95, 0}, {5, 0}}, judge, "0.000000"}, "constant": {[][]int{{10}}, b, "null"},
		} {
			var trace uint64
			for row, counts := range c.table {
				for column, count := range counts {
					for range count {
						trace++
						w.score(a, trace, name, fmt.Sprint("label", row))
						w.score(c.second, trace, name, fmt.Sprint("label", column))
					}
				}
			}
			var got domain.Comparison
			if figures := w.agreement("name=" + name); c.second.Kind == domain.Machine {
				got = figures.Judges[0].Comparison
			} else {
				got = figures.Pairs[0].Comparison
			}
			equal(t, name, []any{sixPlaces(got.Kappa), got.Confusion.Counts}, []any{c.kappa, c.table})
		}
	})
}

func TestAQueuesFiguresUseFirstAnswers(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		judge := w.judge("Judge")
		queue := w.queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.chats(1, 3)[:2]...)
		for _, answer := range []bool{true, false} {
			item := w.claim(a, queue)
			w.pass(lease / 10)
			w.submit(a, queue, item, answer)
			w.submit(b, queue, item, !answer)
			w.submit(b, queue, item, answer) // having seen A's
		}
		for _, by := range []actor{a, b, judge} {
			w.score(by, 3, "correct", true)
		}
		w.score(judge, 1, "correct", true)
		inQueue := w.agreement("name=correct&queue=" + queue)
		overall := w.agreement("name=correct")
		equal(t, "in the queue", []any{inQueue.Items, *inQueue.Pairs[0].Agreement}, []any{2, 0.0})
		equal(t, "the judge against the labels that stand", inQueue.Judges[0].Agreement, new(1.0))
		scope := domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct", Queue: queue}}
		equal(
			t,
			"disputes that were amended away",
			Must(w.lead.Disputes(ctx, domain.DisputeQuery{AuditQuery: scope}))(t).Open,
			0,
		)
		equal(t, "overall", []any{overall.Items, *overall.Pairs[0].Agreement, overall.Judges[0].Items}, []any{3, 1.0, 2})
		first := Must(w.lead.Reviewers(ctx, domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct"}}))(t).Reviewers[0]
		equal(
			t,
			"A's work",
			[]any{first.Author, first.Scores, first.Reviews, *first.MedianSeconds},
			[]any{a.Author, 3, 2, 60.0},
		)
	})
}

func TestARulingSettlesADisputeAndChangesNoScore(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		judge := w.judge("Judge")
		ids := w.chats(1, 3)
		for i, other := range []int{2, 5, 1} {
			w.score(a, uint64(i+1), "stars", 1)
			w.score(b, uint64(i+1), "stars", other)
			w.score(judge, uint64(i+1), "stars", 4)
		}
		before := w.allScores(domain.ScoreQuery{})
		disputes := func(ruled bool) (ids []string) {
			query := domain.DisputeQuery{
				AuditQuery: domain.AuditQuery{AuditScope: domain.AuditScope{Name: "stars"}},
				Ruled:      ruled,
				Limit:      1,
			}
			for {
				page := Must(w.lead.Disputes(ctx, query))(t)
				for _, dispute := range page.Disputes {
					ids = append(ids, dispute.TraceID)
				}
				if page.Next == nil {
					return ids
				}
				query.After = *page.Next
			}
		}
		equal(t, "widest first", disputes(false), traceIDs(2, 1))

		rule := "PUT /api/traces/" + ids[1] + "/rulings"
		equal(t, "a ruling", w.call(w.lead, rule, `{"name":"stars","value":3}`).Status, 201)
		equal(t, "another", w.call(w.lead, rule, `{"name":"stars","value":4,"comment":"on reflection"}`).Status, 200)
		equal(
			t,
			"open, ruled, and the filter",
			[][]string{disputes(false), disputes(true), w.list(w.lead, domain.Filter{Disputed: true})},
			[][]string{ids[:1], ids[1:2], ids[:1]},
		)
		equal(t, "scores", w.allScores(domain.ScoreQuery{}), before)
		equal(t, "the judge against final labels", sixPlaces(w.agreement("name=stars").Judges[0].Agreement), "0.333333")
		equal(t, "the ruling's comment", Must(a.Annotations(ctx, ids[1]))(t).Rulings[0].Comment, new("on reflection"))

		Must(w.lead.DeleteRuling(ctx, ids[1], "", "stars"))(t)
		Must(b.DeleteScore(ctx, ids[0], before[1].ID))(t)
		equal(t, "disputed", w.list(w.lead, domain.Filter{Disputed: true}), ids[1:2])
	})
}

func TestAQuestionAddedToAQueueGetsFirstAnswers(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		reviewers := []actor{w.reviewer("Reviewer A"), w.reviewer("Reviewer B")}
		queue := w.queue(domain.QueueChange{ReviewsPerItem: new(2)}, w.chats(1, 1)...)
		item := w.claim(reviewers[0], queue)
		for _, by := range reviewers {
			w.submit(by, queue, item, true)
		}
		Must(w.lead.UpdateQueue(ctx, queue, domain.QueueChange{Criteria: &[]string{"correct", "polite"}}))(t)
		for i, by := range reviewers {
			answers := []domain.Answer{
				{Name: "correct", Value: domain.Bool(i == 0)},
				{Name: "polite", Value: domain.Bool(true)},
			}
			Must(by.Submit(ctx, queue, item.ID, domain.Review{Scores: answers}))(t)
		}
		for _, name := range []string{"correct", "polite"} {
			equal(t, name, w.agreement("queue=" + queue + "&name=" + name).Pairs[0].Agreement, new(1.0))
		}
	})
}

func TestABusyJudgeDoesNotChoosePeoplesType(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		judge := w.judge("Judge")
		w.chats(1, 5)
		for trace := uint64(1); trace <= 5; trace++ {
			w.score(judge, trace, "correct", 1)
			if trace <= 2 {
				w.score(a, trace, "correct", trace == 1)
				w.score(b, trace, "correct", trace == 1)
			}
		}
		got := w.agreement("name=correct")
		equal(
			t,
			"agreement",
			[]any{got.DataType, got.Alpha, got.OtherTypes},
			[]any{domain.Boolean, new(1.0), []domain.DataType{domain.Numeric}},
		)
	})
}

func TestRulingOnAPageOfDisputesSkipsNoneOfTheNext(t *testing.T) {
	inWorlds(t, func(t *testing.T, w *world) {
		a := w.reviewer("Reviewer A")
		b := w.reviewer("Reviewer B")
		for i := range w.chats(1, 5) {
			w.score(a, uint64(i+1), "correct", true)
			w.score(b, uint64(i+1), "correct", false)
		}
		var ruled []string
		query := domain.DisputeQuery{
			AuditQuery: domain.AuditQuery{AuditScope: domain.AuditScope{Name: "correct"}},
			Limit:      2,
		}
		for more := true; more; more = query.After != "" {
			page := Must(w.lead.Disputes(ctx, query))(t)
			for _, dispute := range page.Disputes {
				equal(
					t,
					"a ruling",
					w.call(w.lead, "PUT /api/traces/"+dispute.TraceID+"/rulings", `{"name":"correct","value":true}`).Status,
					201,
				)
				ruled = append(ruled, dispute.TraceID)
			}
			query.After = domain.OrZero(page.Next)
		}
		equal(t, "ruled", ruled, traceIDs(5, 4, 3, 2, 1))
	})
}
