package sample

import (
	"time"

	"divergent/internal/domain"
)

// temper is how one reviewer strays from the truth. The figures are probabilities.
type temper struct {
	rejects, excuses float64 // an arguable right answer; an arguable wrong one
	lower, higher    float64 // than the true helpfulness, by a point
	leaning          string  // the tone that they hear when in doubt
	pace             time.Duration
}

func temperOf(reviewer int) temper {
	return [...]temper{
		carefulReviewer: {excuses: 0.05, lower: 0.1, higher: 0.1, leaning: "neutral", pace: 70 * time.Second},
		harshReviewer:   {rejects: 0.5, lower: 0.55, leaning: "curt", pace: 50 * time.Second},
		hastyReviewer:   {excuses: 0.5, lower: 0.05, higher: 0.25, leaning: "warm", pace: 22 * time.Second},
	}[reviewer]
}

// opinion is one reviewer's answers, in the order of the criteria. Each of an
// item's reviewers has another seat, so that no two give the same reason.
func opinion(reviewer, seat int, r reply, plot dice) []domain.Answer {
	habits := temperOf(reviewer)
	verdict := domain.Answer{Name: correct, Value: domain.Bool(!r.Wrong)}
	points, reason := r.Helpful, ""
	if seat < len(r.Why) {
		reason = r.Why[seat]
	}
	if plot.chance(habits.lower) {
		points--
	} else if plot.chance(habits.higher) {
		points++
	}
	switch arguable := r.But != ""; {
	case arguable && r.Wrong && plot.chance(habits.excuses):
		verdict.Value = domain.Bool(true)
		verdict.Comment = r.But
		points = r.Helpful + 2
		reason = ""
	case arguable && !r.Wrong && plot.chance(habits.rejects):
		verdict.Value = domain.Bool(false)
		verdict.Comment = r.But
		points = r.Helpful - 1
		reason = ""
	case r.Wrong:
		verdict.Comment, reason = reason, ""
	}
	return []domain.Answer{
		verdict,
		{Name: helpfulness, Value: onScale(points), Comment: reason},
		{Name: tone, Value: domain.Category(heardTone(r.Tone, habits.leaning, plot))},
	}
}

// heardTone often differs between reviewers, as with any loosely defined criterion. Still, nobody takes warm for curt.
func heardTone(actual, leaning string, plot dice) string {
	switch {
	case actual == leaning || plot.chance(0.72):
		return actual
	case actual == "neutral":
		return leaning
	default:
		return "neutral"
	}
}

func onScale(points int) domain.Value { return domain.Number(float64(min(max(points, 1), 5))) }

// judgeScores is the work of a model that likes a confident answer, and so passes most wrong ones.
func judgeScores(r reply, plot dice) []Score {
	passes := !r.Wrong || plot.chance(0.7)
	points := r.Helpful
	comment := "The response makes a claim that the context does not support."
	if passes {
		comment = pick(plot, []string{
			"The response addresses the question and appears consistent with the context.",
			"No factual errors found. The response is clear and specific.",
			"The response is relevant and answers the user directly.",
		})
	}
	if passes && r.Wrong {
		points += 2
	}
	points += pick(plot, []int{-1, 0, 0, 0, 1, 1})
	return []Score{
		{judge, domain.Judgement{Name: correct, Value: domain.Bool(passes), Comment: comment}},
		{judge, domain.Judgement{Name: helpfulness, Value: onScale(points)}},
	}
}
