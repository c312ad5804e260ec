package traces

import (
	"cmp"
	"net/url"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/layout"
	"divergent/views/reading"
	"divergent/views/review"
)

// SessionPage is one conversation, with one score panel for all of it or for a turn.
type SessionPage struct {
	Chat        reading.Chat
	Scores      review.ScorePanel
	From        string // the address of the screen that it was opened from
	MissingTurn bool   // whether the address names a turn that the session doesn't have
}

func (p SessionPage) backURL() string { return cmp.Or(p.From, "/sessions") }

// TurnPanel scores one turn.
func TurnPanel(turn domain.Turn, names []domain.ScoreName) review.ScorePanel {
	return review.ScorePanel{
		Trace:       turn.Trace,
		About:       "turn " + words.Number(turn.Number),
		Names:       names,
		Annotations: turn.Annotations(),
	}
}

// SessionList is the session list's page.
type SessionList struct {
	Listing
	Page domain.SessionPage
}

// sessionURL opens a session at the turn that matched or, failing that, the first that has the words.
// A comment on one turn is shown only on that turn's own page.
func (l SessionList) sessionURL(session domain.ListedSession) string {
	query := url.Values{"id": {session.ID}}
	if here := l.with("before", l.Before); here != l.path() {
		query.Set("from", here)
	}
	if session.Match == nil {
		return layout.URL(l.path(), query, "q", l.Filter.Q)
	}
	if match := session.Match; match.Where == domain.InComment && match.SessionID == nil {
		return layout.URL(
			"/traces/"+match.TraceID,
			withMatch(url.Values{}, &match.Match),
			"span",
			domain.OrZero(match.SpanID),
		)
	}
	return layout.URL(l.path(), withMatch(query, matchOf(session)), "turn", session.Match.TraceID)
}

func matchOf(session domain.ListedSession) *domain.Match {
	if session.Match == nil {
		return nil
	}
	return &session.Match.Match
}

func sessionDuration(session domain.Session) string {
	return layout.Took(session.EndedAt.Sub(session.StartedAt).Microseconds())
}
