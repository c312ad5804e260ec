package client

import (
	"context"
	"net/http"

	"divergent/internal/domain"
)

// AddNote adds a note or a reply.
func (c *Client) AddNote(ctx context.Context, trace string, note domain.NewNote) (domain.Note, error) {
	return post[domain.Note](ctx, c, at("traces", trace, "notes"), note)
}

// TraceNotes lists a trace's notes, oldest first.
func (c *Client) TraceNotes(ctx context.Context, trace string, viewpoint domain.Viewpoint) (domain.Notes, error) {
	return get[domain.Notes](ctx, c, at("traces", trace, "notes"), viewpoint)
}

// NotesOfTraces lists all the notes of several traces.
func (c *Client) NotesOfTraces(ctx context.Context, query domain.TracesNotesQuery) (domain.Notes, error) {
	return get[domain.Notes](ctx, c, at("notes", "threads"), query)
}

// UpdateNote changes a note.
func (c *Client) UpdateNote(ctx context.Context, trace, note string, change domain.NoteChange) (domain.Note, error) {
	return call[domain.Note](ctx, c, http.MethodPatch, at("traces", trace, "notes", note), nil, change)
}

// DeleteNote deletes a note.
func (c *Client) DeleteNote(ctx context.Context, trace, note string) (domain.Deleted, error) {
	return remove(ctx, c, at("traces", trace, "notes", note), nil)
}

// Notes lists one page of notes across traces, newest first.
func (c *Client) Notes(ctx context.Context, query domain.NoteQuery) (domain.NotePage, error) {
	return get[domain.NotePage](ctx, c, at("notes"), query)
}

// Replies lists one page of what others wrote in the caller's threads, newest first.
func (c *Client) Replies(ctx context.Context, paging domain.NotePaging) (domain.NotePage, error) {
	return get[domain.NotePage](ctx, c, at("notes", "replies"), paging)
}

// Modes counts the failure modes.
func (c *Client) Modes(ctx context.Context, query domain.ModeQuery) (domain.Modes, error) {
	return get[domain.Modes](ctx, c, at("modes"), query)
}

// ModeNames lists the names of the modes, commonest first.
func (c *Client) ModeNames(ctx context.Context, viewpoint domain.Viewpoint) (domain.ModeNames, error) {
	return get[domain.ModeNames](ctx, c, at("modes", "names"), viewpoint)
}

// DescribeMode says what a mode means.
func (c *Client) DescribeMode(ctx context.Context, mode domain.ModeDescription) (domain.Mode, error) {
	return put[domain.Mode](ctx, c, at("modes"), mode)
}

// MergeModes renames a mode, or merges it into another.
func (c *Client) MergeModes(ctx context.Context, merge domain.ModeMerge) (domain.Mode, error) {
	return post[domain.Mode](ctx, c, at("modes", "merge"), merge)
}

// DeleteMode takes a mode off every note.
func (c *Client) DeleteMode(ctx context.Context, name string) (domain.Deleted, error) {
	return remove(ctx, c, at("modes"), target{Name: name})
}
