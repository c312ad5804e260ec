package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func sessionsCommand() *cobra.Command {
	var query domain.SessionQuery
	command := &cobra.Command{
		Use:   "sessions",
		Short: "List sessions, newest first",
		Long:  "List sessions, newest first. The filters are those of div traces, and look at every turn.",
		Example: `  div sessions --errors --since 1d
  div sessions --score 'resolved==false'`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveQueue(ctx, &query.Queue); err != nil {
				return err
			}
			query.Scores = query.Scores || !r.json
			page, err := r.api.Sessions(ctx, query)
			if err != nil {
				return err
			}
			return r.show(page, func() { printSessions(r, page, query.Sort) })
		}),
	}
	addParameterFlags(command, &query)
	command.Flags().Lookup("limit").Usage = "how many to list, from 1 to 200"
	command.Flags().Lookup("before").Usage = "list what follows this cursor"
	command.Flags().Lookup("scores").Usage = "with --json, include each session's scores"
	return finish(command)
}

func printSessions(r *run, page domain.SessionPage, sort domain.Sort) {
	table := r.out.Table(
		screen.Column{Title: "SESSION"},
		keptIfSorted(screen.Column{Title: "STARTED", Spare: 2}, sort == domain.ByStarted),
		screen.Column{Title: "TURNS", Right: true},
		keptIfSorted(screen.Column{Title: "TOOK", Right: true, Spare: 4}, sort == domain.ByDuration),
		keptIfSorted(screen.Column{Title: "TOKENS", Right: true, Spare: 5}, sort == domain.ByTokens),
		screen.Column{Title: "ERRORS", Right: true},
		screen.Column{Title: "INPUT", CutTo: 16, Spare: 1},
		screen.Column{Title: "SCORES", CutTo: 18, Spare: 3},
		matchColumn,
	)
	for _, session := range page.Sessions {
		var failures, used, found screen.Text
		if total := session.InputTokens + session.OutputTokens; total > 0 {
			used = screen.Plain.Of(words.Number(total))
		}
		if session.Match != nil {
			found = matchCell(&session.Match.Match)
		}
		if session.ErrorCount > 0 {
			failures = screen.Red.Of(words.Number(session.ErrorCount))
		}
		var scores []screen.Text
		for _, score := range session.Scores {
			scores = append(scores, nameAndValue(score))
		}
		table.Row(
			screen.Cyan.Of(session.ID),
			screen.Dim.Of(r.out.When(session.StartedAt)),
			numberCell(session.Turns),
			screen.Plain.Of(screen.Duration(session.EndedAt.Sub(session.StartedAt).Microseconds())),
			used,
			failures,
			screen.Plain.Of(domain.OrZero(session.InputPreview)),
			screen.List(scores...),
			found,
		)
	}
	table.Print()
	if page.Older != nil {
		printNextPage(r, "sessions", *page.Older)
	} else if len(page.Sessions) == 0 {
		r.note(screen.Plain.Of("No sessions match. A trace joins a session by its session.id attribute."))
	}
}
