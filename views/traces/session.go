package traces

import (
	"cmp"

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

func (l SessionList) sessionURL(id string) string {
	here := l.with("before", l.Before)
	return layout.URL("/sessions", nil, "id", id, "q", l.Filter.Q, "from", layout.Pick(here == l.Path, "", here))
}

func sessionDuration(session domain.Session) string {
	return layout.Duration(session.EndedAt.Sub(session.StartedAt).Microseconds())
}
