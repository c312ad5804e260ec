// Package home holds the first screen: how things stand, and what waits for the viewer.
package home

import (
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/audit"
	"divergent/views/layout"
)

// Page is all that Home shows.
type Page struct {
	Days    int
	Figures *domain.Home // nil for someone who can't audit
	Waiting domain.Waiting
	Replies domain.NotePage
}

// Periods are the lengths on offer, in days.
var Periods = []int{7, 30, 90, 365}

func (p Page) hasLeadWork() bool {
	return len(p.Waiting.ToResolve)+len(domain.OrZero(p.Figures).Disputes) > 0
}

// itemsURL opens the items that a figure was made from.
func itemsURL(movement domain.Movement, since, until time.Time) string {
	query := domain.AuditQuery{AuditScope: domain.OrZero(movement.DrawnFrom).Scope(movement.Name)}
	query.DataType = layout.Pick(movement.OfPairs, domain.PreferenceType, movement.DataType)
	counted := domain.Counted{By: domain.People, From: layout.ISO(since), To: layout.ISO(until)}
	if movement.Judge != nil {
		counted.By = movement.Judge.ID
	}
	if movement.Lots < domain.Lots {
		counted.Lots = movement.Lots
	}
	counted.Drawn = movement.DrawnFrom != nil
	switch {
	case movement.Measure == domain.ByAlpha:
		counted.Against = domain.AgainstPeers
	case movement.Measure == domain.ByKappa || movement.Measure == domain.ByMatches || counted.Drawn:
		counted.Against = domain.AgainstFinal
	}
	if movement.Measure == domain.ByWins {
		noTie := domain.ScoreTest{Name: movement.Name, Op: "!=", Value: domain.Category(domain.Tie)}.String()
		if counted.Drawn {
			counted.AgainstValue = noTie
		} else {
			counted.Value = noTie
		}
	}
	return audit.ItemsURL(query, counted)
}

func auditURL(movement domain.Movement, home domain.Home) string {
	scope := domain.Filter{StartedSince: layout.ISO(home.Before)}.Scope(movement.Name)
	if movement.OfPairs {
		scope.DataType = domain.PreferenceType
		scope.Queue = domain.OrZero(movement.DrawnFrom).Queue
	}
	return layout.URL("/audit", domain.EncodeQuery(scope))
}

func disputesURL(disputes domain.OpenDisputes) string {
	return layout.URL("/audit/disputes", nil, "name", disputes.Name, "data_type", string(disputes.DataType))
}

func disputesText(disputes domain.OpenDisputes) string {
	if disputes.Open == nil {
		return "Disputes"
	}
	return words.Count(*disputes.Open, "dispute")
}

func titles(scores []domain.Unsampled) string {
	var all []string
	for _, score := range scores {
		all = append(all, score.Title)
	}
	return strings.Join(all, ", ")
}

// whyNoFigure is for a period that has items, and yet no figure.
func whyNoFigure(movement domain.Movement) string {
	if movement.Measure == domain.ByAlpha || movement.Measure == domain.ByKappa {
		return "all have the same value"
	}
	return "their values are too large"
}

func writer(movement domain.Movement) func(*float64) string {
	return layout.Pick(words.IsShare(movement), layout.Percent, layout.Figure)
}

func isReadInPart(movement domain.Movement) bool { return movement.Lots < domain.Lots }
