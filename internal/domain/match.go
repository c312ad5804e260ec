package domain

import "strings"

// MatchPlace says what kind of text a search found its words in.
type MatchPlace string

// The places that a search looks in.
const (
	InInput   MatchPlace = "input"
	InOutput  MatchPlace = "output"
	InName    MatchPlace = "name"
	InError   MatchPlace = "error"
	InNote    MatchPlace = "note"
	InComment MatchPlace = "comment"
)

// MatchContext is the most characters that a match has on each side of its text.
const MatchContext = 80

// Match is a passage that a search found. Before, Text and After are one stretch of text, as a reader sees it.
type Match struct {
	SpanID    *string    `json:"span_id" doc:"null for a note or a comment that is not about one span."`
	SessionID *string    `json:"session_id,omitzero" required:"false" doc:"Only for a note or a comment on a whole session."`
	Where     MatchPlace `json:"where" enum:"input,output,name,error,note,comment"`
	Before    string     `json:"before"`
	Text      string     `json:"text" doc:"The words that matched, as they were written."`
	After     string     `json:"after"`
}

// Lead is the end of Before, from the start of a word, in up to so many characters and an ellipsis.
func (m Match) Lead(limit int) string {
	before := []rune(m.Before)
	if len(before) <= limit {
		return m.Before
	}
	end := string(before[len(before)-limit:])
	if _, whole, found := strings.Cut(end, " "); found && whole != "" {
		end = whole
	}
	return "…" + end
}
