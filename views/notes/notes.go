// Package notes shows notes: beside the text that they are about, and in lists.
package notes

import (
	"context"
	"encoding/json"

	"divergent/internal/domain"
	"divergent/views/layout"
)

// Panel is the notes of what is on a page, with the form for another.
type Panel struct {
	domain.Notes
	TraceID, SpanID string // what a note is about unless some text or a turn is chosen
	QueueID         string // the queue that the viewer is reviewing in, if any
	IsOfSession     bool   // whether it starts empty, for the script to load the notes of each turn on the page
}

// Target is what a note is about, as scripts and forms carry it.
type Target struct {
	Trace string        `json:"trace"`
	Span  string        `json:"span"`
	Quote *domain.Quote `json:"quote,omitzero"`
}

func targetOf(note domain.Note) string {
	encoded, _ := json.Marshal(Target{note.TraceID, domain.OrZero(note.SpanID), note.Quote}) // it came from JSON
	return string(encoded)
}

// URL opens a note in its trace, whose back arrow leads to the address from.
func URL(note domain.Note, from string) string {
	return layout.URL("/traces/"+note.TraceID, nil, "span", domain.OrZero(note.SpanID), "from", from) + "#" + note.ID
}

// ActionURL is where a form posts to do something to a note.
func ActionURL(note domain.Note, action string) string {
	return "/traces/" + note.TraceID + "/notes/" + note.ID + "/" + action
}

func canWrite(ctx context.Context) bool { return layout.Can(ctx, domain.ToScore.OrAnnotator()) }

func isEditable(ctx context.Context, note domain.Note) bool {
	return canWrite(ctx) && layout.IsMine(ctx, note.Author)
}
