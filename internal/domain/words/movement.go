package words

import (
	"strings"

	"divergent/internal/domain"
)

// Changes says each change in words.
var Changes = map[domain.Shift]string{
	domain.ChangeBetter: "Better", domain.ChangeWorse: "Worse", domain.ChangeUp: "Up", domain.ChangeDown: "Down",
	domain.ChangeChance: "No clear change", domain.ChangeUnknown: "Too little to tell",
}

// IsShare reports whether a movement's figures are written as percentages.
func IsShare(movement domain.Movement) bool {
	return movement.Measure == domain.ByMatches || movement.Measure == domain.ByWins ||
		(movement.Measure == domain.ByMean && movement.DataType != domain.Numeric)
}

// Measure names what a movement measures.
func Measure(movement domain.Movement) string {
	switch {
	case movement.Measure == domain.ByMatches:
		return "same as the final label"
	case movement.Measure == domain.ByWins:
		return "win rate of B"
	case movement.Measure != domain.ByMean || movement.DataType == domain.Numeric:
		return movement.Measure
	case movement.DataType == domain.Boolean:
		return "share of yes"
	default:
		return "share of " + movement.ShareOf.String()
	}
}

// Basis says what a movement's items are.
func Basis(movement domain.Movement) string {
	switch {
	case movement.Measure == domain.ByAlpha:
		return "with each other"
	case movement.Measure == domain.ByKappa || movement.Measure == domain.ByMatches:
		return "against people"
	case movement.Judge != nil:
		return "alone, on what it scored"
	case movement.Measure == domain.ByWins:
		return "in one queue of pairs"
	}
	from := domain.OrZero(movement.DrawnFrom)
	where := strings.Join(strings.Fields(from.Environment+" "+from.Service+" "+from.Name), " ")
	if from.ScoreBy != "" {
		where = strings.TrimSpace(where + " traces that a judge scored")
	}
	if where == "" {
		return "on a random sample"
	}
	return "on a random sample of " + where
}
