package sample

import (
	"time"

	"divergent/internal/domain"
)

const (
	reviewsPerItem = 2
	// openItems is how many of the queue's newest items are left for the visitor.
	openItems = 15
)

// judgeAll fills the queue, and adds what the generated authors made of each exchange.
func judgeAll(exchanges []exchange, plot dice) {
	waiting := fillQueue(exchanges)
	disputes := 0
	for i := range exchanges {
		e := &exchanges[i]
		reviewers := shuffled(plot, []int{carefulReviewer, harshReviewer, hastyReviewer})
		if e.turn.Reply.Answer != "" {
			e.Scores = judgeScores(e.turn.Reply, plot)
		}
		for _, fault := range e.faults {
			e.Scores = append(e.Scores, Score{carefulReviewer, domain.Judgement{
				Name: correct, Value: domain.Bool(false), SpanID: fault.spanID, Comment: fault.reason,
			}})
		}
		switch {
		case e.Queued && waiting > openItems:
			e.review(reviewers, reviewsPerItem, plot)
		case e.Queued:
			e.review(reviewers, waiting%2, plot)
		case e.turn.Reply.Answer != "" && plot.chance(0.4):
			e.spotCheck(reviewers[0], plot)
		}
		if e.Queued {
			waiting--
		}
		// The lead has settled every other dispute, which leaves some for the visitor.
		if e.disputed(correct) {
			disputes++
			if disputes%2 == 0 {
				e.rule()
			}
		}
	}
}

// fillQueue takes every other trace, and the first playing of each that calls for a flag.
func fillQueue(exchanges []exchange) (items int) {
	flagged := map[string]bool{}
	for i := range exchanges {
		e := &exchanges[i]
		if e.turn.Flag == "" {
			e.Queued = (len(exchanges)-i)%2 == 0
		} else {
			e.Queued, flagged[e.turn.Flag] = !flagged[e.turn.Flag], true
		}
		if e.Queued {
			items++
		}
	}
	return items
}

// review offers the item to each reviewer in turn, until enough have answered.
func (e *exchange) review(reviewers []int, wanted int, plot dice) {
	seat := 0
	for turn, reviewer := range reviewers {
		if seat == wanted {
			return
		}
		pace := temperOf(reviewer).pace
		review := Review{Author: reviewer, Took: plot.between(pace/2, 2*pace).Round(100 * time.Millisecond)}
		switch {
		case e.turn.Flag != "" && turn == 0:
			review.Flag = e.turn.Flag
		case e.turn.Reply.Answer == "":
			return
		case e.turn.Hard && reviewer == hastyReviewer:
			review.Skip, review.Took = true, review.Took/4
		default:
			review.Answers = opinion(reviewer, seat, e.turn.Reply, plot)
			e.correctIfRejected(reviewer, review.Answers[0])
			seat++
		}
		e.Reviews = append(e.Reviews, review)
	}
}

// spotCheck is a reviewer scoring a trace that they came across outside the queue.
func (e *exchange) spotCheck(reviewer int, plot dice) {
	if e.turn.Hard && reviewer == hastyReviewer {
		return
	}
	answers := opinion(reviewer, 0, e.turn.Reply, plot)
	for _, answer := range answers[:2] {
		e.Scores = append(e.Scores,
			Score{reviewer, domain.Judgement{Name: answer.Name, Value: answer.Value, Comment: answer.Comment}})
	}
	e.correctIfRejected(reviewer, answers[0])
}

func (e *exchange) correctIfRejected(reviewer int, verdict domain.Answer) {
	if verdict.Value == domain.Bool(false) && e.turn.Reply.Expected != "" && len(e.Corrections) == 0 {
		e.Corrections = []Correction{{reviewer, domain.NewCorrection{Text: e.turn.Reply.Expected}}}
	}
}

// disputed reports whether the queue's reviewers differ on a criterion.
func (e *exchange) disputed(name string) bool {
	given := map[domain.Value]bool{}
	for _, review := range e.Reviews {
		for _, answer := range review.Answers {
			if answer.Name == name {
				given[answer.Value] = true
			}
		}
	}
	return len(given) > 1
}

func (e *exchange) rule() {
	truth := e.turn.Reply
	comment := "Correct is about facts, and none here is wrong. Take the rest off helpfulness."
	if truth.Wrong {
		comment = "It reads well, but anyone who relied on it would be misled. That counts as incorrect."
	}
	e.Rulings = []Score{{lead, domain.Judgement{Name: correct, Value: domain.Bool(!truth.Wrong), Comment: comment}}}
	if e.disputed(helpfulness) {
		e.Rulings = append(e.Rulings, Score{lead, domain.Judgement{Name: helpfulness, Value: onScale(truth.Helpful)}})
	}
}
