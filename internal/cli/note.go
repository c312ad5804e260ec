package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

// noteFlags are those of div note.
type noteFlags struct {
	domain.NewNote
	quote        domain.Quote
	edit, delete string
}

func noteCommand() *cobra.Command {
	var given noteFlags
	command := &cobra.Command{
		Use:   "note TRACE [TEXT]",
		Short: "Write a note on a trace or a span, or change or delete one",
		Long: `Write a note on a trace or a span, or change or delete one.

A note needs text or a failure mode. A quote must be in the text as it was sent.`,
		Example: `  div note 4bf92f3577b34da6a3ce929d0e0e4736 "No such policy" --quote "within 90 days" --mode "Invented policy"
  div note 4bf92f3577b34da6a3ce929d0e0e4736 "It was in the old terms" --reply-to note_1a2f3b4c5d6e7f809a1b
  div note 4bf92f3577b34da6a3ce929d0e0e4736 --edit note_1a2f3b4c5d6e7f809a1b --mode "Stale source"
  div note 4bf92f3577b34da6a3ce929d0e0e4736 --delete note_1a2f3b4c5d6e7f809a1b`,
		Args:              takes(1, 2),
		ValidArgsFunction: completeArguments(offerTraces),
		RunE: remote(func(ctx context.Context, r *run) error {
			switch {
			case r.command.Flags().Changed("delete"):
				return deleteNote(ctx, r, given.delete)
			case r.command.Flags().Changed("edit"):
				return editNote(ctx, r, given)
			default:
				return addNote(ctx, r, given)
			}
		}),
	}
	flags := command.Flags()
	flags.StringArrayVar(&given.Modes, "mode", nil, "tag it with the failure mode of this `name` (repeatable)")
	flags.StringVar(&given.SpanID, "span", "", "note the span with this `id`, and not the whole trace")
	flags.StringVar(&given.quote.Exact, "quote", "", "the `text` that the note is about")
	flags.StringVar(&given.quote.Side, "side", "", "the `side` that the quote is in: output (the default) or input")
	flags.StringVar(&given.quote.Prefix, "prefix", "", "the `text` just before the quote, if it comes more than once")
	flags.StringVar(&given.quote.Suffix, "suffix", "", "the `text` just after the quote")
	flags.StringVar(&given.ReplyTo, "reply-to", "", "reply to the note with this `id`")
	flags.StringVar(&given.edit, "edit", "", "replace the text, modes or quote of the note with this `id`")
	flags.StringVar(&given.delete, "delete", "", "delete the note with this `id`")
	sides := []string{domain.SideOutput, domain.SideInput}
	completeFlag(command, "side", cobra.FixedCompletions(sides, cobra.ShellCompDirectiveNoFileComp))
	return finish(command)
}

// quoted is the quote that the flags give, if they give one.
func (f noteFlags) quoted(r *run) (*domain.Quote, error) {
	if !r.command.Flags().Changed("quote") {
		return nil, r.forbid("goes with --quote", "side", "prefix", "suffix")
	}
	f.quote.Side = cmp.Or(strings.ToLower(f.quote.Side), domain.SideOutput)
	return &f.quote, nil
}

func addNote(ctx context.Context, r *run, flags noteFlags) (err error) {
	request := flags.NewNote
	if len(r.args) > 1 {
		request.Text = r.args[1]
	}
	request.Quote, err = flags.quoted(r)
	if err != nil {
		return err
	}
	note, err := r.api.AddNote(ctx, r.args[0], request)
	if err != nil {
		return err
	}
	return showNote(r, "Noted", note)
}

func editNote(ctx context.Context, r *run, flags noteFlags) (err error) {
	if err := r.forbid("can't go with --edit", "span", "reply-to"); err != nil {
		return err
	}
	change := domain.NoteChange{Modes: given(r, "mode", flags.Modes)}
	if len(flags.Modes) == 1 && flags.Modes[0] == "" { // --mode "" takes them all off
		change.Modes = &[]string{}
	}
	if len(r.args) > 1 {
		change.Text = &r.args[1]
	}
	change.Quote, err = flags.quoted(r)
	if err != nil {
		return err
	}
	note, err := r.api.UpdateNote(ctx, r.args[0], flags.edit, change)
	if err != nil {
		return err
	}
	return showNote(r, "Changed the note on", note)
}

func showNote(r *run, verb string, note domain.Note) error {
	return r.show(note, func() {
		target := "trace " + note.TraceID
		if note.SpanID != nil {
			target = "span " + *note.SpanID
		}
		r.out.Line(screen.List(success("%s %s", verb, target), modesCell(note), screen.Dim.Of(note.ID)))
	})
}

func modesCell(note domain.Note) screen.Text { return screen.Yellow.Of(strings.Join(note.Modes, ", ")) }

func deleteNote(ctx context.Context, r *run, id string) error {
	err := r.forbid("can't go with --delete", "mode", "span", "quote", "side", "prefix", "suffix", "reply-to", "edit")
	if err != nil {
		return err
	}
	if err := takes(1, 1)(r.command, r.args); err != nil {
		return err
	}
	deleted, err := r.api.DeleteNote(ctx, r.args[0], id)
	if err != nil {
		return err
	}
	return r.show(deleted, func() { r.out.Line(success("Deleted %s", deleted.Deleted)) })
}
