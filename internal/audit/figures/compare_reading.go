package figures

import (
	"fmt"
	"strings"

	"divergent/internal/audit/stats"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// FewInputs is the size below which the intervals aren't known to be right.
const FewInputs = 30

// TooRare is said of an interval that rests on a few items.
const TooRare = "There is too little to go on for a close interval: few items differ from the rest, so it errs on the wide side."

func comparisonReading(result *domain.Difference, difference stats.Estimate, margin float64, unshared int) string {
	for _, side := range []domain.Side{result.A, result.B} {
		if side.Items == 0 {
			return whyEmpty(result, side)
		}
	}
	if result.Low == nil {
		return "There is too little to go on: each side needs two or more different inputs, and scores that vary."
	}
	sentences := []string{verdictReading(result, margin)}
	if counted := result.Value; !counted.IsNull() && counted.Type != domain.Boolean {
		sentences = append(sentences, whichWayIsBetter(result))
	}
	if result.Verdict == domain.Unknown {
		sentences = append(sentences, whatWouldSettle(result, margin))
	}
	switch {
	case difference.IsRare:
		sentences = append(sentences, TooRare)
	case min(result.A.Inputs, result.B.Inputs) < FewInputs:
		sentences = append(sentences, "With so few inputs there is little to go on, and the interval is rough.")
	case difference.IsSparse:
		sentences = append(sentences, "Few scores differ, so there is little to go on, and the interval is kept wide.")
	}
	switch {
	case !result.Paired:
		sentences = append(sentences, "The sides had mostly different inputs, which may itself make a difference.")
	case unshared > 0:
		sentences = append(sentences,
			fmt.Sprintf("This leaves out %s with a usable score on only one side.", words.Count(unshared, "input")))
	}
	return strings.Join(sentences, " ")
}

func whyEmpty(result *domain.Difference, side domain.Side) string {
	switch {
	case side.Traces > 0:
		return fmt.Sprintf("Every scored trace of %s is on both sides, or has no final label.", side.Label)
	case result.Judge != nil:
		return fmt.Sprintf("%s has given no trace of %s a score for %s.", result.Judge.Name, side.Label, result.Title)
	case len(result.Judges) > 0:
		return fmt.Sprintf(
			"No person has given a trace of %s a score for %s. To go by a judge's scores, choose that judge.",
			side.Label,
			result.Title,
		)
	default:
		return fmt.Sprintf("No trace of %s has a score for %s.", side.Label, result.Title)
	}
}

func verdictReading(result *domain.Difference, margin float64) string {
	unit := words.Unit{IsShare: result.IsShare}
	a, b := result.A.Label, result.B.Label
	least, most := gains(result)
	switch result.Verdict {
	case domain.Better:
		return fmt.Sprintf("%s is better than %s, by between %s and %s.", b, a, unit.Amount(least), unit.Amount(most))
	case domain.Worse:
		return fmt.Sprintf("%s is worse than %s, by between %s and %s.", b, a, unit.Amount(most), unit.Amount(least))
	case domain.Same:
		return fmt.Sprintf("%s is as good as %s: at most %s worse, which is within the margin of %s.",
			b, a, unit.Amount(least), unit.Amount(margin))
	default:
		return fmt.Sprintf("It is too soon to tell: %s could be from %s worse than %s to %s better.",
			b, unit.Amount(least), a, unit.Amount(most))
	}
}

func whichWayIsBetter(result *domain.Difference) string {
	if result.HigherIsBetter {
		return fmt.Sprintf("A larger share of “%s” counts as better.", result.Value)
	}
	return fmt.Sprintf("A smaller share of “%s” counts as better.", result.Value)
}

func whatWouldSettle(result *domain.Difference, margin float64) string {
	switch {
	case result.MoreInputs != nil:
		return fmt.Sprintf("If the difference stays as it is, about %s on each side would settle it.",
			words.Count(*result.MoreInputs, "more input"))
	case margin == 0:
		return "No number of inputs can show two sides to be exactly equal. Give a margin for how much worse is acceptable."
	default:
		return "It would take more than a million inputs to settle it with this margin."
	}
}
