package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func sessionCommand() *cobra.Command {
	var query domain.TurnQuery
	command := &cobra.Command{
		Use:   "session SESSION",
		Short: "Read a session's turns in order, with their tools and errors",
		Example: `  div session chat-42
  div session chat-42 --at 120 --limit 5`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerSessions),
		RunE: remote(func(ctx context.Context, r *run) error {
			query.Session = r.args[0]
			page, err := r.api.Turns(ctx, query)
			if err != nil {
				return err
			}
			return r.show(page, func() { printSession(r, page) })
		}),
	}
	addParameterFlags(command, &query, "session", "through", "as_reviewer_of")
	return finish(command)
}

func offerSessions(ctx context.Context, api *client.Client, _ []string) (found []cobra.Completion) {
	page, _ := api.Sessions(ctx, domain.SessionQuery{Limit: 20})
	for _, session := range page.Sessions {
		// An app chose the id, and the shell would print it as it is.
		if screen.Escape(session.ID) == session.ID && !strings.ContainsAny(session.ID, "\t\n") {
			found = append(found, completion(session.ID, domain.OrZero(session.InputPreview)))
		}
	}
	return found
}

func printSession(r *run, page domain.TurnPage) {
	session := page.Session
	r.out.Line(screen.List(screen.Cyan.Of(session.ID), screen.Plain.Of(words.Count(session.Turns, "turn")),
		errorCount(session.ErrorCount), prefixed("tokens", tokens(session.InputTokens, session.OutputTokens)),
		prefixed("started", r.out.When(session.StartedAt))))
	printAnnotations(r.out, page.Annotations())
	for _, turn := range page.Turns {
		printTurn(r.out, turn)
	}
	if page.Next != nil {
		r.note(screen.Dim.F("There are more turns. For the next page, add --at %d", *page.Next))
	}
}

func printTurn(out *screen.Screen, turn domain.Turn) {
	out.Heading("Turn "+words.Number(turn.Number), screen.Cyan.Of(turn.Trace.ID))
	printMessages(out, turn.Conversation.Input)
	for _, step := range turn.Steps {
		printStep(out, step)
	}
	printMessages(out, turn.Conversation.Output)
	if turn.Conversation.InputTruncated || turn.Conversation.OutputTruncated || turn.Conversation.Damaged {
		out.Line(screen.Yellow.Of("  Some of this turn is cut short or damaged."))
	}
	printAnnotations(out, turn.Annotations())
}

func printStep(out *screen.Screen, step domain.Step) {
	margin := screen.Plain.Of("  ")
	if step.LeftOut > 0 {
		out.Line(margin, screen.Dim.F("%s; div trace lists them", words.Count(step.LeftOut, "more step")))
		return
	}
	out.Line(margin, screen.List(screen.Yellow.Of("→ "+step.Name), screen.Dim.Of(step.ID)))
	printMessages(out, step.Input)
	if step.Output != nil {
		out.Line(margin, screen.Yellow.Of("← result"))
		printMessages(out, step.Output)
	}
	if step.Failed() {
		out.Paragraphs(2, screen.Red, "Failed. "+domain.OrZero(step.StatusMessage))
	}
}

// partCell says what of its trace a score judges, if not all of it.
func partCell(part domain.TracePart) screen.Text {
	if part.IsSession() {
		return screen.Plain.Of("whole session")
	}
	return screen.Cyan.Of(domain.OrZero(part.SpanID()))
}
