package handlers

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/views/notes"
)

// notesPanel loads a trace's notes, as a reviewer of the viewpoint's queue may see them.
func (v *Visit) notesPanel(viewpoint domain.Viewpoint, traceID, spanID string) (notes.Panel, error) {
	written, err := v.api.TraceNotes(v.ctx, traceID, viewpoint)
	return notes.Panel{Notes: written, TraceID: traceID, SpanID: spanID, QueueID: viewpoint.AsReviewerOf}, err
}

func (v *Visit) viewpoint() domain.Viewpoint {
	return domain.Viewpoint{AsReviewerOf: v.QueryParam("queue")}
}

// NoteThreads is the notes of more traces, such as an item's earlier turns.
func (v *Visit) NoteThreads() error {
	traces := strings.Join(v.QueryParams()["trace"], ",")
	written, err := v.api.NotesOfTraces(v.ctx, domain.TracesNotesQuery{Traces: traces, Viewpoint: v.viewpoint()})
	if err != nil {
		return err
	}
	return v.render(notes.Threads(written.Notes))
}

// ModeNames is what typing # offers.
func (v *Visit) ModeNames() error {
	modes, err := v.api.ModeNames(v.ctx, v.viewpoint())
	if err != nil {
		return err
	}
	return v.render(notes.ModeOptions(modes.Names))
}

func (v *Visit) typedNote() domain.NewNote {
	return domain.NewNote{Text: v.text("text"), Modes: v.form()["modes"], Key: v.FormValue("key")}
}

// AddNote adds a note on what the reviewer chose, or else on what is on show.
func (v *Visit) AddNote() error {
	target := notes.Target{Trace: v.Param("trace"), Span: v.spanParam()}
	if chosen := v.FormValue("target"); chosen != "" && json.Unmarshal([]byte(chosen), &target) != nil {
		return domain.Errorf(domain.InvalidRequest, "this quote can't be read; remove it, and select the text again")
	}
	request := v.typedNote()
	request.SpanID = target.Span
	request.Quote = target.Quote
	note, err := v.api.AddNote(v.ctx, target.Trace, request)
	if isAbout(err, "quote") {
		// Among the earlier messages, a page shows those that only the output repeats.
		request.Quote.Side = otherSide(request.Quote.Side)
		note, err = v.api.AddNote(v.ctx, target.Trace, request)
	}
	if err != nil {
		return noteProblem(err)
	}
	return v.render(notes.Threads([]domain.Note{note}))
}

func otherSide(side string) string {
	if side == domain.SideInput {
		return domain.SideOutput
	}
	return domain.SideInput
}

func isAbout(err error, field string) bool { return err != nil && domain.AsError(err).Field == field }

// noteProblem words a refused note for its form.
func noteProblem(err error) error {
	refusal := func(message string) error {
		return &domain.Error{Code: domain.InvalidRequest, Field: "note", Message: message}
	}
	switch {
	case isAbout(err, "quote"):
		return refusal("these words can't be quoted, since they aren't in the text as it was sent; remove the quote")
	case isAbout(err, "reply_to"):
		return refusal("the note that this answers has been deleted")
	case isAbout(err, "text"):
		return refusal("the " + domain.AsError(err).Message)
	default:
		return err
	}
}

// ReplyToNote adds a reply.
func (v *Visit) ReplyToNote() error {
	request := v.typedNote()
	request.ReplyTo = v.Param("note")
	reply, err := v.api.AddNote(v.ctx, v.Param("trace"), request)
	if err != nil {
		return noteProblem(err)
	}
	return v.render(notes.One(reply, false))
}

// EditNote saves what the reviewer changed in their note, and nothing else.
func (v *Visit) EditNote() error {
	had := v.form()[was+"modes"]
	has := v.form()["modes"]
	change := domain.NoteChange{AddModes: notIn(had, has), RemoveModes: notIn(has, had)}
	if v.isChanged("text") {
		change.Text = new(v.text("text"))
		change.IfText = new(v.FormValue(was + "text"))
	}
	note, err := v.api.UpdateNote(v.ctx, v.Param("trace"), v.Param("note"), change)
	if err != nil {
		return noteProblem(err)
	}
	return v.render(notes.One(note, v.QueryParam("first") != ""))
}

// notIn returns those of some names that a list lacks.
func notIn(list, names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(list, name) })
}

// DeleteNote deletes a note. One that has gone already needs no deleting.
func (v *Visit) DeleteNote() error {
	_, err := v.api.DeleteNote(v.ctx, v.Param("trace"), v.Param("note"))
	if domain.HasCode(err, domain.NotFound) { // unless it is the trace that is missing
		_, err = v.api.TraceNotes(v.ctx, v.Param("trace"), domain.Viewpoint{})
	}
	if err != nil {
		return err
	}
	return v.NoContent(http.StatusOK)
}
