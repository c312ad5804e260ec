package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func traceCommand() *cobra.Command {
	var span string
	var remove bool
	command := &cobra.Command{
		Use:   "trace TRACE",
		Short: "Show a trace's span tree or one span, or delete a trace",
		Example: `  div trace 4bf92f3577b34da6a3ce929d0e0e4736
  div trace 4bf92f3577b34da6a3ce929d0e0e4736 --span 00f067aa0ba902b7
  div trace 4bf92f3577b34da6a3ce929d0e0e4736 --delete`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerTraces),
		RunE: remote(func(ctx context.Context, r *run) error {
			switch {
			case remove:
				return deleteTrace(ctx, r, r.args[0])
			case r.command.Flags().Changed("span"):
				return showSpan(ctx, r, r.args[0], span)
			default:
				return showTrace(ctx, r, r.args[0])
			}
		}),
	}
	command.Flags().StringVar(&span, "span", "", "show the span with this `id` in full")
	command.Flags().BoolVar(&remove, "delete", false, "delete the trace, with all its scores")
	addYesFlag(command)
	return finish(command)
}

func deleteTrace(ctx context.Context, r *run, id string) error {
	if err := r.forbid("can't go with --delete, which deletes the whole trace", "span"); err != nil {
		return err
	}
	if r.mustAsk() {
		// A key may delete what it can't read, so the name is only a courtesy.
		subject := id
		if detail, err := r.api.Trace(ctx, id, domain.SpanQuery{Limit: 1}); err == nil {
			subject = domain.Clip(detail.Trace.Name, 60) + " (" + words.Count(detail.Trace.SpanCount, "span") + ")"
		} else if !domain.HasCode(err, domain.Forbidden) {
			return err
		}
		if err := r.confirm("Delete the trace %s and everyone's scores on it, for good?", subject); err != nil {
			return err
		}
	}
	deleted, err := r.api.DeleteTrace(ctx, id)
	if err != nil {
		return err
	}
	return r.show(deleted, func() { r.out.Line(success("Deleted trace %s", deleted.Deleted)) })
}

func showTrace(ctx context.Context, r *run, id string) error {
	detail, err := r.api.WholeTrace(ctx, id)
	if err != nil {
		return err
	}
	if r.json {
		return r.out.JSON(detail)
	}
	said, err := r.api.Annotations(ctx, id)
	if err != nil {
		return err
	}
	printSummary(r.out, detail.Trace)
	r.out.Line()
	printTree(r.out, detail)
	printAnnotations(r.out, said)
	return nil
}

func printSummary(out *screen.Screen, trace domain.Trace) {
	out.Line(screen.List(screen.Bold.Of(trace.Name), screen.Cyan.Of(trace.ID)))
	out.Line(screen.List(
		screen.Plain.Of(screen.Duration(trace.DurationUS)),
		screen.Plain.Of(words.Count(trace.SpanCount, "span")),
		errorCount(trace.ErrorCount),
		prefixed("tokens", tokens(trace.InputTokens, trace.OutputTokens)),
		prefixed("started", startedLongBefore(out, trace)),
		prefixed("received", out.When(trace.ReceivedAt)),
	))
	out.Line()
	expires := "never, or not while it is in a queue"
	if trace.ExpiresAt != nil {
		expires = trace.ExpiresAt.Format("2006-01-02 15:04 MST")
	}
	printFacts(out, "Input", domain.OrZero(trace.InputPreview), "Output", domain.OrZero(trace.OutputPreview),
		"Session", domain.OrZero(trace.SessionID), "User", domain.OrZero(trace.UserID), "Environment",
		domain.OrZero(trace.Environment), "Expires", expires)
}

func printAnnotations(out *screen.Screen, said domain.Annotations) {
	table := out.Table(
		screen.Column{
			Title: "SCORE",
			Spare: 2,
		},
		screen.Column{Title: "NAME", CutTo: 20},
		screen.Column{Title: "VALUE", CutTo: 12},
		screen.Column{
			Title: "AUTHOR",
			CutTo: 20,
		},
		screen.Column{Title: "SPAN", Spare: 1},
		screen.Column{Title: "COMMENT", CutTo: 16},
	)
	row := func(id, name string, value domain.Value, author string, part domain.TracePart, comment *string) {
		table.Row(screen.Dim.Of(id), screen.Bold.Of(name), valueCell(value), screen.Plain.Of(author), partCell(part),
			screen.Plain.Of(domain.OrZero(comment)))
	}
	for _, score := range said.Scores {
		row(score.ID, score.Name, score.Value, score.Author.Name, score.Part(), score.Comment)
	}
	for _, ruling := range said.Rulings {
		row("", ruling.Name, ruling.Value, "ruling by "+ruling.Author.Name, ruling.Part(), ruling.Comment)
	}
	if len(said.Scores)+len(said.Rulings) > 0 {
		out.Line()
		table.Print()
	}
	if said.Blind {
		out.Line()
		out.Line(screen.Dim.Of("This is in a blind review, so only your own scores are shown."))
	}
}

// startedLongBefore says when a trace happened, unless that is about when it was received, or isn't known.
func startedLongBefore(out *screen.Screen, trace domain.Trace) string {
	if !trace.WasDelayed() || trace.StartedAt.Unix() <= 0 {
		return ""
	}
	return out.When(trace.StartedAt)
}
