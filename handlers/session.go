package handlers

import (
	"slices"

	"divergent/internal/domain"
	"divergent/views/reading"
	"divergent/views/review"
	"divergent/views/traces"
)

const turnsOnAPage = 50

// Session shows a conversation's traces as one chat, each with its scores.
func (v *Visit) Session() error {
	var calls first
	page := v.turns(&calls)
	names := take(v.api.ScoreNames(v.ctx))(&calls).Names
	for i := range page.Turns {
		turn := &page.Turns[i]
		turn.Scores = &review.ScorePanel{
			Trace:       turn.Trace,
			Names:       names,
			Annotations: take(v.api.Annotations(v.ctx, turn.Trace.ID))(&calls),
		}
	}
	return v.show(&calls, traces.Session(page))
}

// EarlierTurns shows the turns before one, with nobody's scores, for the review screen.
func (v *Visit) EarlierTurns() error {
	var calls first
	return v.show(&calls, traces.EarlierTurns(v.turns(&calls)))
}

func (v *Visit) turns(calls *first) traces.SessionPage {
	page := traces.SessionPage{ID: v.QueryParam("id"), Before: v.QueryParam("before")}
	if page.ID == "" {
		calls.err = domain.Errorf(domain.NotFound, "open a session from one of its traces")
		return page
	}
	list := take(
		v.api.Traces(
			v.ctx,
			domain.TraceQuery{Filter: domain.Filter{Session: page.ID}, Before: page.Before, Limit: turnsOnAPage},
		),
	)(
		calls,
	)
	page.Earlier = list.Older
	for _, trace := range slices.Backward(list.Traces) {
		conversation := take(v.api.Conversation(v.ctx, trace.ID))(calls)
		page.Turns = append(
			page.Turns,
			traces.Turn{
				Trace:   trace.Trace,
				Reading: reading.Reading{TraceID: trace.ID, Conversation: conversation, IsTurn: true},
			},
		)
	}
	slices.SortStableFunc(page.Turns, func(a, b traces.Turn) int { return a.Trace.StartedAt.Compare(b.Trace.StartedAt) })
	return page
}
