package mcp

import (
	"context"

	"divergent/internal/client"
	"divergent/internal/domain"
)

type newNote struct {
	onTrace
	Text    string        `json:"text" doc:"What you noticed; up to 10,000 characters. A note needs text or a mode."`
	Span    string        `json:"span" doc:"A span id, to note that span and not the whole trace."`
	Quote   *domain.Quote `json:"quote" doc:"The words that the note is about, as {side, exact, prefix, suffix}."`
	Modes   []string      `json:"modes" doc:"A list of failure modes' names. Reuse those from list_modes where they fit."`
	ReplyTo string        `json:"reply_to" doc:"The id of a note on this trace, to reply to it."`
	Key     string        `json:"key" doc:"Any text. Your note on this trace with the same key is replaced."`
}

type oneNote struct {
	onTrace
	Note string `json:"note" required:"true" doc:"The note's id, from add_note or list_notes."`
}

type changedNote struct {
	oneNote
	Text  *string   `json:"text" doc:"The new text; up to 10,000 characters."`
	Modes *[]string `json:"modes" doc:"A list of all the modes that it should have."`
}

func noteTools() []tool {
	return []tool{
		newTool(about{
			name: "list_notes", title: "List notes", effect: reads, needs: domain.ToReadTraces,
			text: "List what reviewers wrote about traces, newest first, with each note's quote, failure modes and thread. " +
				"`untagged` gives those that have no mode yet. The other arguments filter the traces. " +
				"For the next page, pass the reply's `next` as `after` until it is null.",
		}, (*client.Client).Notes),

		newTool(about{
			name: "add_note", title: "Add a note or a reply", effect: repeats, needs: domain.ToScore,
			text: "Write a note on a trace or a span, under your own name. " +
				"To propose a failure mode for someone's note, give its id as `reply_to`, with `modes`. " +
				"A quote must be in the input or output exactly as get_span gives it. Each call adds a note, unless it repeats a `key`.",
		}, func(api *client.Client, ctx context.Context, in newNote) (domain.Note, error) {
			return api.AddNote(ctx, in.Trace, domain.NewNote{
				Text: in.Text, SpanID: in.Span, Quote: in.Quote, Modes: in.Modes, ReplyTo: in.ReplyTo, Key: in.Key,
			})
		}),

		newTool(about{
			name: "update_note", title: "Change a note", effect: replaces, needs: domain.ToScore,
			text: "Change the text or the modes of one of your notes. What is left out stays. " +
				"For another author's note, reply with add_note instead.",
		}, func(api *client.Client, ctx context.Context, in changedNote) (domain.Note, error) {
			return api.UpdateNote(ctx, in.Trace, in.Note, domain.NoteChange{Text: in.Text, Modes: in.Modes})
		}),

		newTool(about{
			name: "delete_note", title: "Delete a note", effect: replaces, needs: domain.ToScore,
			text: "Delete one note from a trace; the replies to it stay. Deleting another author's takes traces:write.",
		}, func(api *client.Client, ctx context.Context, in oneNote) (domain.Deleted, error) {
			return api.DeleteNote(ctx, in.Trace, in.Note)
		}),

		newTool(about{
			name: "list_modes", title: "Count failure modes", effect: reads, needs: domain.ToReadTraces,
			text: "List the failure modes that notes are tagged with, commonest first, each with its `traces` out of those " +
				"`reviewed`. The arguments filter the traces, and `mode_by` says whose notes count.",
		}, (*client.Client).Modes),

		newTool(about{
			name: "merge_modes", title: "Rename or merge a failure mode", effect: replaces, needs: domain.ToWrite,
			text: "Rename a failure mode on everyone's notes or, if `into` exists, merge the two. A merge can't be undone.",
		}, (*client.Client).MergeModes),
	}
}
