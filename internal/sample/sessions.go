package sample

import (
	"slices"

	"divergent/internal/domain"
)

// resolved is asked of whole conversations.
const resolved = "sample.resolved"

func resolvedCriterion() domain.Criterion {
	return domain.Criterion{Name: resolved, CriterionRule: domain.CriterionRule{
		DataType:    domain.Boolean,
		Description: new("For a whole session: did the person leave with what they came for?"),
	}}
}

// judgeSessions scores the conversations that have several turns. The careful reviewer and the judge go by
// how one ended. The harsh reviewer also holds any wrong answer on the way against it.
func judgeSessions(exchanges []exchange) {
	for end := range exchanges {
		last := &exchanges[end]
		isOver := end+1 == len(exchanges) || exchanges[end+1].sessionID != last.sessionID
		start := slices.IndexFunc(exchanges, func(e exchange) bool { return e.sessionID == last.sessionID })
		if !isOver || start == end {
			continue
		}
		wasAnswered := last.turn.Reply.Answer != ""
		endedWell := !wentWrong(*last)
		score := func(author int, isResolved bool) Score {
			return Score{author, domain.Judgement{SessionID: last.sessionID, Name: resolved, Value: domain.Bool(isResolved)}}
		}
		last.Scores = append(last.Scores,
			score(judge, wasAnswered),
			score(carefulReviewer, endedWell),
			score(harshReviewer, !slices.ContainsFunc(exchanges[start:end+1], wentWrong)),
		)
	}
}

func wentWrong(e exchange) bool { return e.turn.Reply.Answer == "" || e.turn.Reply.Wrong }
