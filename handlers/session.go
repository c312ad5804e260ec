package handlers

import (
	"cmp"
	"slices"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/reading"
	"divergent/views/review"
	"divergent/views/traces"
)

// turnsAbove is how many turns a page has before the one that it opens at.
const turnsAbove = 10

// Sessions lists conversations or, given an id, shows one.
func (v *Visit) Sessions() error {
	if v.QueryParam("id") != "" {
		return v.session()
	}
	listing, err := v.listing(domain.SessionList)
	if err != nil {
		return err
	}
	list := traces.SessionList{Listing: listing}
	query := domain.SessionQuery{Filter: list.Filter, Sort: list.Sort, Before: list.Before, Scores: true}
	list.Page, err = v.api.Sessions(v.ctx, query)
	list.Problem = listProblem(listing, err)
	if list.Problem != nil {
		return v.renderStatus(list.Problem.Code.Status(), traces.Sessions(list))
	}
	if err != nil {
		return err
	}
	return v.render(traces.Sessions(list))
}

func (v *Visit) session() error {
	if err := v.loadLabels(); err != nil {
		return err
	}
	page := traces.SessionPage{From: v.place().From}
	query := domain.TurnQuery{Limit: reading.TurnsAtOnce}
	query.Session = v.QueryParam("id")
	turn, err := v.turnToOpen(query.Session)
	if err != nil {
		return err
	}
	turns, err := v.api.Turns(v.ctx, around(query, turn))
	page.MissingTurn = turn != "" && (inputError(err) != nil || domain.HasCode(err, domain.NotFound))
	if page.MissingTurn {
		turns, err = v.api.Turns(v.ctx, query)
	}
	if err != nil {
		return err
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	page.Chat = reading.NewChat(turns, reading.ToScore)
	page.Scores = review.SessionPanel(turns.JudgedSession, names.Names)
	if v.QueryParam("scoring") == "turn" {
		page.Scores = traces.TurnPanel(turns.Turns[turns.At-turns.Turns[0].Number], names.Names)
	}
	return v.render(traces.Session(page))
}

// turnToOpen is the turn that the address names or else, after a search, the first that has its words.
func (v *Visit) turnToOpen(session string) (string, error) {
	if v.text("turn") != "" || v.text("q") == "" {
		return v.text("turn"), nil
	}
	filter := domain.Filter{Session: session, Q: v.text("q")}
	found, err := v.api.Traces(v.ctx, domain.TraceQuery{Filter: filter, Limit: 200})
	if err != nil || len(found.Traces) == 0 {
		return "", err
	}
	byStart := func(a, b domain.ListedTrace) int { return a.StartedAt.Compare(b.StartedAt) }
	return slices.MinFunc(found.Traces, byStart).ID, nil
}

// around asks for the turns on both sides of one, if one is named.
func around(query domain.TurnQuery, turn string) domain.TurnQuery {
	if turn != "" {
		query.At, query.Context, query.Limit = turn, turnsAbove, query.Limit-turnsAbove
	}
	return query
}

// MoreTurns shows the turns from one on, or those until one, to go beside the ones that a page has.
func (v *Visit) MoreTurns() error {
	if err := v.loadLabels(); err != nil {
		return err
	}
	from := v.text("from")
	until := v.text("until")
	query := domain.TurnQuery{At: cmp.Or(from, until), Limit: reading.TurnsAtOnce}
	query.Through = v.text("through")
	if until != "" {
		query.Context, query.Limit = reading.TurnsAtOnce, 1
	}
	turns, err := v.api.Turns(v.ctx, query)
	if err != nil {
		return err
	}
	chat := reading.NewChat(turns, reading.ChatUse(v.QueryParam("use")))
	chat.Current = 0
	chat.HasEarlier = chat.HasEarlier && until != ""
	chat.HasLater = chat.HasLater && until == ""
	return v.render(reading.Turns(chat))
}

// WholeTurn shows one turn's long content in full, and still none of what the turns before it hold.
func (v *Visit) WholeTurn() error {
	query := domain.TurnQuery{At: v.text("trace"), Limit: 1}
	query.Through = query.At
	turns, err := v.api.Turns(v.ctx, query)
	if err != nil {
		return err
	}
	content := reading.OfTurn(turns.Turns[0], &reading.Session{})
	content.Full = true
	return v.render(reading.View(content))
}

// SessionPanel is the session page's score panel: for a turn if one is named, or else for the whole session.
// With summary, it is only the line under a turn that sums its scores up.
func (v *Visit) SessionPanel() error {
	if v.text("turn") == "" {
		panel, err := v.sessionPanel(domain.Viewpoint{}, v.text("through"))
		if err != nil {
			return err
		}
		return v.render(traces.SessionScores(panel))
	}
	query := domain.TurnQuery{At: v.text("turn"), Limit: 1}
	query.Through = v.text("through")
	turns, err := v.api.Turns(v.ctx, query)
	if err != nil {
		return err
	}
	if v.QueryParam("summary") != "" {
		if err := v.loadLabels(); err != nil {
			return err
		}
		return v.render(layout.ScoreChipList(turns.Turns[0].Scores))
	}
	names, err := v.api.ScoreNames(v.ctx)
	if err != nil {
		return err
	}
	return v.render(traces.SessionScores(traces.TurnPanel(turns.Turns[0], names.Names)))
}

// sessionPanel scores a session as far as one of its turns.
func (v *Visit) sessionPanel(viewpoint domain.Viewpoint, through string) (review.ScorePanel, error) {
	view := domain.SessionView{SessionRef: domain.SessionRef{Through: through}, Viewpoint: viewpoint}
	judged, err := v.api.SessionScores(v.ctx, view)
	if err != nil {
		return review.ScorePanel{}, err
	}
	names, err := v.api.ScoreNamesFrom(v.ctx, viewpoint)
	return review.SessionPanel(judged, names.Names), err
}

// withSession gives the review screen its item's turns, from the first.
func (v *Visit) withSession(page review.Screen, viewpoint domain.Viewpoint) (review.Screen, error) {
	query := domain.TurnQuery{Limit: reading.TurnsAtOnce}
	query.Through, query.Viewpoint = page.Item.TraceID, viewpoint
	turns, err := v.api.Turns(v.ctx, query)
	if err != nil {
		return page, err
	}
	page.Pane.Notes, err = v.notesPanel(viewpoint, page.Item.TraceID, "") // which has the answers to note questions
	if err != nil {
		return page, err
	}
	names, err := v.api.ScoreNamesFrom(v.ctx, viewpoint)
	page.Chat = new(reading.NewChat(turns, reading.ToReview))
	page.Pane.Scores = review.SessionPanel(turns.JudgedSession, names.Names)
	return page, err
}
