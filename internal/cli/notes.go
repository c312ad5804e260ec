package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func notesCommand() *cobra.Command {
	var query domain.NoteQuery
	var replies bool
	command := &cobra.Command{
		Use:   "notes",
		Short: "List notes, newest first",
		Long: `List notes, newest first.

The trace filters choose the traces, and --mode also chooses the notes. With --json, each note is one line.`,
		Example: `  div notes --untagged --since 7d
  div notes --mode "Invented policy" --json
  div notes --replies`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error {
			if replies && len(domain.EncodeQuery(query)) > 0 {
				return usageError(r.command, "--replies can't go with a filter")
			}
			if replies {
				return listNotes(r, func(paging domain.NotePaging) (domain.NotePage, error) {
					return r.api.Replies(ctx, paging)
				})
			}
			if err := r.resolveQueue(ctx, &query.Queue); err != nil {
				return err
			}
			return listNotes(r, func(paging domain.NotePaging) (domain.NotePage, error) {
				query.NotePaging = paging
				return r.api.Notes(ctx, query)
			})
		}),
	}
	command.Flags().BoolVar(&replies, "replies", false, "list what others wrote in your threads")
	addParameterFlags(command, &query, "limit", "after")
	return finish(command)
}

func listNotes(r *run, fetch func(domain.NotePaging) (domain.NotePage, error)) error {
	for paging := (domain.NotePaging{Limit: 200}); ; {
		page, err := fetch(paging)
		if err != nil {
			return err
		}
		if len(page.Notes) == 0 && paging.After == "" && !r.json {
			r.note(screen.Plain.Of("No notes match."))
		}
		for _, note := range page.Notes {
			if !r.json {
				printNote(r.out, note.Note)
			} else if err := r.out.JSONLine(note); err != nil {
				return err
			}
		}
		if page.Next == nil {
			return nil
		}
		paging.After = *page.Next
	}
}

func printNote(out *screen.Screen, note domain.Note) {
	out.Line(screen.List(screen.Bold.Of(note.Author.Name), screen.Dim.Of(out.When(note.CreatedAt)), modesCell(note)))
	if note.Question != nil {
		out.Paragraphs(2, screen.Dim, *note.Question)
	}
	if note.Quote != nil {
		out.Paragraphs(2, screen.Dim, "“"+note.Quote.Exact+"”")
	}
	if note.Text != "" {
		out.Paragraphs(2, screen.Plain, note.Text)
	}
	out.Line(screen.Plain.Of("  "), screen.List(screen.Cyan.Of(note.TraceID),
		prefixed("span", domain.OrZero(note.SpanID)), screen.Dim.Of(note.ID),
		prefixed("reply to", domain.OrZero(note.ReplyTo))))
	out.Line()
}
