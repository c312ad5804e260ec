package domain

import (
	"slices"
	"strings"
	"time"
)

// Limits on notes.
const (
	MaxNotesPerTrace = 1000
	MaxNoteLength    = 10_000
	MaxModesPerNote  = 50
)

// Note is what an author wrote about a trace or a span, or about some words in it.
type Note struct {
	ID        string    `json:"id"`
	TraceID   string    `json:"trace_id"`
	SpanID    *string   `json:"span_id"`
	Text      string    `json:"text"`
	Quote     *Quote    `json:"quote"`
	Modes     []string  `json:"modes" doc:"The names of its failure modes."`
	ReplyTo   *string   `json:"reply_to" doc:"The note that it answers, which may have been deleted since."`
	Question  *string   `json:"question" doc:"The queue's question that it answers."`
	Key       string    `json:"key,omitzero" doc:"The key that it was sent with, if any."`
	Author    Author    `json:"author"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// The sides of a span that can be quoted.
const (
	SideInput  = "input"
	SideOutput = "output"
)

// Quote is the W3C text quote selector, over one text of an input or an output as it was sent.
// Start and Later choose among places that the words around it can't tell apart.
type Quote struct {
	Side   string `json:"side" required:"true" enum:"input,output" doc:"input or output."`
	Exact  string `json:"exact" required:"true" maxLength:"10000" doc:"The quoted text, exactly as it was sent."`
	Prefix string `json:"prefix" required:"false" doc:"The text just before it, to tell it from a repeat."`
	Suffix string `json:"suffix" required:"false" doc:"The text just after it."`
	Start  int    `json:"start,omitzero" required:"false" doc:"Among equal matches in a text: characters before this."`
	Later  int    `json:"later,omitzero" required:"false" doc:"Among texts that match: how many come after this one."`
}

// Check refuses a quote that could be in no text.
func (q *Quote) Check() error {
	switch {
	case q == nil:
		return nil
	case q.Side != SideInput && q.Side != SideOutput:
		return Invalid("quote", "needs a side: input or output")
	case q.Exact == "":
		return Invalid("quote", "needs exact: the text that is quoted")
	case q.Start < 0 || q.Later < 0:
		return Invalid("quote", "can't have a start or a later below 0")
	default:
		return nil
	}
}

// NewNote adds a note. It needs text or a mode.
type NewNote struct {
	Text    string   `json:"text,omitzero" required:"false" maxLength:"10000" doc:"Up to 10,000 characters."`
	SpanID  string   `json:"span_id,omitzero" required:"false" doc:"A span of this trace, to note it and not the trace."`
	Quote   *Quote   `json:"quote,omitzero" required:"false" doc:"The words that the note is about."`
	Modes   []string `json:"modes,omitzero" required:"false" doc:"Failure modes: any names of up to 100 characters."`
	ReplyTo string   `json:"reply_to,omitzero" required:"false" doc:"The id of a note on this trace."`
	Key     string   `json:"key,omitzero" required:"false" maxLength:"200" doc:"Any text. Your note on this trace with the same key is replaced, so a retry is safe."`
}

// Clean checks the note, and puts its span id and modes in their usual form.
func (n NewNote) Clean() (_ NewNote, err error) {
	n.SpanID, err = ParseOptionalSpanID("span_id", n.SpanID)
	if err != nil {
		return n, err
	}
	n.Modes, err = CleanModeNames("modes", n.Modes)
	if err != nil {
		return n, err
	}
	if err := n.Quote.Check(); err != nil {
		return n, err
	}
	n.ReplyTo = Label(strings.TrimSpace(n.ReplyTo))
	n.Key = Label(n.Key)
	return n, CheckNote(n.Text, n.Modes)
}

// CheckNote refuses a note that says nothing, or too much.
func CheckNote(text string, modes []string) error {
	if IsEmptyNote(text, modes) {
		return Invalid("text", "or a mode is required")
	}
	if len(modes) > MaxModesPerNote {
		return Invalid("modes", "can list up to %d names", MaxModesPerNote)
	}
	return checkText("text", text, MaxNoteLength)
}

// IsEmptyNote reports whether a note with this text and these modes would say nothing.
func IsEmptyNote(text string, modes []string) bool {
	return strings.TrimSpace(text) == "" && len(modes) == 0
}

// NoteChange changes a note. What is left out stays as it is.
type NoteChange struct {
	Text        *string   `json:"text,omitzero" required:"false" maxLength:"10000" doc:"The new text."`
	Quote       *Quote    `json:"quote,omitzero" required:"false" doc:"The new quote."`
	Modes       *[]string `json:"modes,omitzero" required:"false" doc:"All of its modes."`
	AddModes    []string  `json:"add_modes,omitzero" required:"false" doc:"Modes to add to those that it has."`
	RemoveModes []string  `json:"remove_modes,omitzero" required:"false" doc:"Modes to take off."`
	IfText      *string   `json:"if_text,omitzero" required:"false" maxLength:"10000" doc:"The text last seen. If it has changed since, so would the new text be lost: 409."`
}

// Notes lists a trace's notes, oldest first.
type Notes struct {
	Notes []Note `json:"notes"`
	Blind bool   `json:"blind" doc:"Whether a blind queue hides other authors' notes from the caller."`
}

// TracesNotesQuery asks for the notes of several traces.
type TracesNotesQuery struct {
	Traces string `query:"traces" maxLength:"6600" doc:"Up to 200 trace ids, with commas between."`
	Viewpoint
}

// Thread is a note and the replies under it, oldest first.
type Thread []Note

// Threads groups notes that are given oldest first. A reply whose note is missing starts a thread.
func Threads(notes []Note) (threads []Thread) {
	threadOf := map[string]int{}
	for _, note := range notes {
		place, isReply := threadOf[OrZero(note.ReplyTo)]
		if !isReply {
			place = len(threads)
			threads = append(threads, nil)
		}
		threads[place] = append(threads[place], note)
		threadOf[note.ID] = place
	}
	return threads
}

// Find returns the note with an id, if the thread has it.
func (t Thread) Find(id string) (_ Note, found bool) {
	place := slices.IndexFunc(t, func(note Note) bool { return note.ID == id })
	if place < 0 {
		return Note{}, false
	}
	return t[place], true
}

// NotePaging selects a page of notes.
type NotePaging struct {
	Limit int    `query:"limit" json:"limit,omitzero" minimum:"1" maximum:"200" default:"50" doc:"A whole number from 1 to 200."`
	After string `query:"after" json:"after,omitzero" doc:"The next of the page before."`
}

// NoteQuery selects a page of the notes on the traces that a filter keeps. Its mode and mode_by also narrow the notes.
type NoteQuery struct {
	Trace    string `query:"trace" json:"trace,omitzero" doc:"A trace id: 32 hex characters."`
	Text     string `query:"text" json:"text,omitzero" maxLength:"1000" doc:"Words that are all in the note."`
	Author   string `query:"author" json:"author,omitzero" doc:"An author's id or name, me, people or machines."`
	Untagged bool   `query:"untagged" json:"untagged,omitzero" doc:"true, for notes that have no mode and are no reply."`
	Filter
	NotePaging
}

// ListedNote is a note with enough around it to be read away from its trace.
type ListedNote struct {
	Note
	SessionID    *string `json:"session_id"`
	InputPreview *string `json:"input_preview" doc:"Of its trace."`
	Thread       []Note  `json:"thread" doc:"The other notes in its thread, oldest first."`
}

// NotePage is one page of notes, newest first.
type NotePage struct {
	Notes []ListedNote `json:"notes"`
	Next  *string      `json:"next"`
}

// NoteDetails is a note's value in the history, where its text is the comment.
type NoteDetails struct {
	ID    string   `json:"id"`
	Modes []string `json:"modes"`
	Quote *Quote   `json:"quote"`
}
