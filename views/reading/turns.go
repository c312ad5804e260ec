package reading

import (
	"strconv"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// ChatUse says what a stretch of turns is on the page for.
type ChatUse string

// The uses.
const (
	ToScore   ChatUse = ""        // the session page, where each turn opens and takes scores
	ToReview  ChatUse = "review"  // a queue's item, which is judged as a whole
	AsContext ChatUse = "context" // what led up to an item
	ToQuote   ChatUse = "quote"   // inside a row of some other list
)

// TurnsAtOnce is how many turns are loaded together.
const TurnsAtOnce = 25

// Chat is a stretch of a session's turns, with the ways to load those around it.
type Chat struct {
	Page domain.TurnPage
	Use  ChatUse

	Current              int // the number of the turn that keys act on, if it is in this stretch
	HasEarlier, HasLater bool
	files                *Session
}

// NewChat shows a page of turns by itself, starting on the one that was asked for.
func NewChat(page domain.TurnPage, use ChatUse) Chat {
	return Chat{
		Page:       page,
		Use:        use,
		Current:    page.At,
		HasEarlier: page.Turns[0].Number > 1,
		HasLater:   page.Next != nil,
		files:      &Session{},
	}
}

// hasRows reports whether keys move between the turns.
func (c Chat) hasRows() bool { return c.Use == ToScore || c.Use == ToReview }

// turns leaves out, for context, the item that they lead up to.
func (c Chat) turns() []domain.Turn {
	last := len(c.Page.Turns) - 1
	if c.Use == AsContext && c.Page.Turns[last].Number == c.Page.Session.Turns {
		return c.Page.Turns[:last]
	}
	return c.Page.Turns
}

// OfTurn is a turn's content.
func OfTurn(turn domain.Turn, session *Session) Reading {
	return Reading{TraceID: turn.Trace.ID, Story: turn.Story, Session: session}
}

// moreURL gives the turns that go on from one, in one direction. They
// stop where the session did when the page opened, which is what its scores are of.
func (c Chat) moreURL(direction string, number int) string {
	return layout.URL("/sessions/turns", nil,
		"through", c.Page.Session.LastTraceID, direction, strconv.Itoa(number), "use", string(c.Use))
}

// EarlierURL gives the turns that lead up to a trace.
func EarlierURL(traceID string) string {
	return layout.URL("/sessions/turns", nil, "through", traceID, "until", traceID, "use", string(AsContext))
}

// WholeChatURL gives a session from its start, as far as a trace.
func WholeChatURL(traceID string) string {
	return layout.URL("/sessions/turns", nil, "through", traceID, "from", "1", "use", string(ToQuote))
}
