package figures

import (
	"fmt"
	"slices"
	"strconv"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// enoughItems is the fewest items from which a reading draws a conclusion.
const enoughItems = 20

// grade is where a figure stands against the thresholds.
type grade int

const (
	likeChance grade = iota
	poor
	fair
	good
)

func gradeOf(figure float64) grade {
	switch {
	case figure >= domain.Reliable:
		return good
	case figure >= domain.Tentative:
		return fair
	case figure > 0:
		return poor
	default:
		return likeChance
	}
}

var alphaVerdicts = [...]string{
	likeChance: "People agree no more than chance would have them, so they may be reading the question differently.",
	poor:       "People disagree too often to rely on these scores: alpha is below 0.667.",
	fair:       "People agree enough for tentative conclusions only: alpha is between 0.667 and 0.8.",
	good:       "People agree well enough to rely on these scores: alpha is 0.8 or more.",
}

func readAlpha(r stats.Reliability, unranked int) (reading string) {
	switch {
	case r.Items == 0:
		reading = "No item has scores from two people yet, so there is no agreement to measure."
	case r.Alpha == nil:
		reading = "Alpha is undefined, because only one value was used: there is no telling agreement from chance."
	case r.Items < enoughItems:
		reading = fmt.Sprintf(
			"Too little data to go by: %s scored by two or more people, where a conclusion needs %d or more.",
			words.Count(r.Items, "item"),
			enoughItems,
		)
	default:
		reading = alphaVerdicts[gradeOf(*r.Alpha)]
		if r.Low != nil && max(gradeOf(*r.Low), poor) != max(gradeOf(*r.High), poor) {
			reading += fmt.Sprintf(" Its interval, %.2f to %.2f, is too wide to be sure of that; more items would narrow it.",
				*r.Low, *r.High)
		}
	}
	if unranked > 0 {
		reading += fmt.Sprintf(" This leaves out %s with a category that the criterion doesn't rank.",
			words.Count(unranked, "score"))
	}
	return reading
}

var labelVerdicts = [...]string{
	likeChance: "It matches the final label on %s of items, which is no better than chance.",
	poor:       "It matches the final label on %s of items: allowing for chance, too few to rely on it.",
	fair:       "It matches the final label on %s of items: allowing for chance, enough for tentative conclusions only.",
	good:       "It matches the final label on %s of items: allowing for chance, enough to rely on it.",
}

var rankVerdicts = [...]string{
	likeChance: "It ranks items no more like the final labels than chance would.",
	poor:       "It ranks items too differently from the final labels to rely on it.",
	fair:       "It ranks items roughly as the final labels do.",
	good:       "It ranks items much as the final labels do.",
}

// readJudge is given kappa apart, because the judge carries none at the interval level.
func (s *Study) readJudge(judge domain.Judge, answers []stats.Answers, kappa *float64) string {
	if len(answers) == 0 {
		return "None of the items that it scored has a final label yet, so there is nothing to compare it with."
	}
	first := answers[0]
	switch {
	case !slices.ContainsFunc(answers, func(pair stats.Answers) bool { return pair.A != first.A }):
		return fmt.Sprintf("Every final label is %s, so there is no telling yet whether it can tell items apart.",
			spoken(s.scale.value(first.A)))
	case !slices.ContainsFunc(answers, func(pair stats.Answers) bool { return pair.B != first.B }):
		return fmt.Sprintf(
			"It gave %s to every item, so it tells you nothing: matching the final label on %s of them is no better than chance.",
			spoken(s.scale.value(first.B)),
			words.Percent(*judge.Agreement, 0),
		)
	case judge.Items < enoughItems:
		return fmt.Sprintf("Too little data to go by: %s with a final label, where a conclusion needs %d or more.",
			words.Count(judge.Items, "item"), enoughItems)
	case s.scale.numeric && s.subject.Level != domain.Nominal:
		return rankVerdicts[gradeOf(*judge.Spearman)] + readErrors(judge)
	default:
		verdict := fmt.Sprintf(labelVerdicts[gradeOf(domain.OrZero(kappa))], words.Percent(*judge.Fairly().Agreement, 0))
		verdict += readWeakestClass(judge.Fairly().Classes)
		if judge.TooFew {
			verdict += " " + TooRare
		}
		return verdict
	}
}

func readErrors(judge domain.Judge) string {
	if judge.MeanError == nil || domain.OrZero(judge.MeanAbsoluteError) == 0 {
		return ""
	}
	lean, size := *judge.MeanError, *judge.MeanAbsoluteError
	reading := " On average it is off by " + roughly(size)
	switch {
	case lean > size/2:
		reading += ", mostly too high"
	case lean < -size/2:
		reading += ", mostly too low"
	}
	return reading + "."
}

// readWeakestClass names the value that the judge misses most, which a high overall agreement can hide.
func readWeakestClass(classes []domain.ClassResult) (reading string) {
	const fewestItems = 5
	weakest := domain.Reliable
	for _, class := range classes {
		if class.Items >= fewestItems && *class.Recall < weakest {
			weakest = *class.Recall
			reading = fmt.Sprintf(" It finds %.0f of the %d items whose final label is %s.", weakest*float64(class.Items),
				class.Items, spoken(class.Label))
		}
	}
	return reading
}

// spoken writes a value as the tables beside a reading do, with a category in quotes.
func spoken(value domain.Value) string {
	switch value {
	case domain.Bool(true):
		return "yes"
	case domain.Bool(false):
		return "no"
	default:
		return value.JSON()
	}
}

// roughly writes a number to two significant digits.
func roughly(number float64) string {
	if rounded, err := strconv.ParseFloat(strconv.FormatFloat(number, 'e', 1, 64), 64); err == nil {
		number = rounded
	}
	return domain.Number(number).String()
}
