package handlers

import (
	"context"
	"io"
	"slices"

	"github.com/a-h/templ"

	"divergent/internal/domain"
	"divergent/views/reading"
	"divergent/views/review"
	"divergent/views/traces"
)

const turnsOnAPage = 50

// Session shows a conversation's traces as one chat, each with its scores.
func (v *Visit) Session() error {
	page, err := v.turns()
	if err != nil {
		return err
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	for i, turn := range page.Turns {
		annotations, err := v.api.Annotations(v.ctx, turn.Trace.ID)
		if err != nil {
			return err
		}
		page.Turns[i].Scores = &review.ScorePanel{Trace: turn.Trace, Names: names.Names, Annotations: annotations}
	}
	return v.render(traces.Session(page))
}

// EarlierTurns shows the turns before one, with nobody's scores, for the review screen.
func (v *Visit) EarlierTurns() error {
	earlier, err := v.api.EarlierTurns(v.ctx, v.QueryParam("before"))
	if err != nil {
		return err
	}
	var page traces.SessionPage
	session := &reading.Session{}
	for _, trace := range earlier.Traces {
		page.Turns = append(page.Turns, traces.Turn{Trace: trace, Content: v.turnContent(session, trace.ID)})
	}
	return v.render(traces.EarlierTurns(page))
}

func (v *Visit) turns() (traces.SessionPage, error) {
	page := traces.SessionPage{ID: v.QueryParam("id"), Before: v.QueryParam("before")}
	if page.ID == "" {
		return page, domain.Errorf(domain.NotFound, "open a session from one of its traces")
	}
	query := domain.TraceQuery{Filter: domain.Filter{Session: page.ID}, Before: page.Before, Limit: turnsOnAPage}
	list, err := v.api.Traces(v.ctx, query)
	if err != nil {
		return page, err
	}
	page.Earlier = list.Older
	session := &reading.Session{}
	for _, trace := range slices.Backward(list.Traces) {
		page.Turns = append(page.Turns, traces.Turn{Trace: trace.Trace, Content: v.turnContent(session, trace.ID)})
	}
	slices.SortStableFunc(page.Turns, func(a, b traces.Turn) int { return a.Trace.StartedAt.Compare(b.Trace.StartedAt) })
	return page, nil
}

// turnContent loads a turn only when the page comes to it, so that one turn's content is in memory at a time.
func (v *Visit) turnContent(session *reading.Session, traceID string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		detail, err := v.api.WholeTrace(ctx, traceID)
		if err != nil {
			return err
		}
		content, err := v.conversation(detail)
		if err != nil {
			return err
		}
		content.Session = session
		return reading.View(content).Render(ctx, w)
	})
}
