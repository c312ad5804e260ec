package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func scoresCommand() *cobra.Command {
	var query domain.ScoreQuery
	var changes bool
	var feed feed
	command := &cobra.Command{
		Use:   "scores",
		Short: "List scores, or follow every change to them",
		Long: `List scores, or follow every change to them.

With --json, each score or change is one line. --resync prints every score and
then the changes since, which is all that it takes to keep a copy. However
--changes stops, it prints the command that resumes it on standard error.`,
		Example: `  div scores --name helpfulness
  div scores --trace 4bf92f3577b34da6a3ce929d0e0e4736 --json
  div scores --changes --resync --follow --json >> scores.jsonl
  div scores --changes --after 1204 --follow --json >> scores.jsonl`,
		Args: takes(0, 0),
		RunE: func(command *cobra.Command, args []string) error {
			if changes || feed.resync || feed.follow || command.Flags().Changed("after") {
				return feed.run(command, args)
			}
			return remote(func(ctx context.Context, r *run) error { return listScores(ctx, r, query) })(command, args)
		},
	}
	addParameterFlags(command, &query, "limit", "after")
	command.Flags().BoolVar(&changes, "changes", false, "list changes to scores, oldest first")
	addParameterFlags(command, &feed.start, "limit")
	command.Flags().Lookup("after").Usage = "start after the change with this `seq`"
	command.Flags().BoolVar(&feed.resync, "resync", false, "start with every score as it stands now")
	command.Flags().BoolVarP(&feed.follow, "follow", "f", false, "wait for more changes, even through a server restart")
	return finish(command)
}

// eachScorePage visits all pages of scores.
func eachScorePage(
	query domain.ScoreQuery,
	fetch func(domain.ScoreQuery) (domain.ScorePage, error),
	visit func(domain.ScorePage) error,
) error {
	for query.Limit = 200; ; {
		page, err := fetch(query)
		if err == nil {
			err = visit(page)
		}
		if err != nil || page.Next == nil {
			return err
		}
		query.After = *page.Next
	}
}

func listScores(ctx context.Context, r *run, query domain.ScoreQuery) error {
	table := scoreTable(r.out)
	count := 0
	fetch := func(query domain.ScoreQuery) (domain.ScorePage, error) { return r.api.Scores(ctx, query) }
	err := eachScorePage(query, fetch, func(page domain.ScorePage) error {
		for _, score := range page.Scores {
			if !r.json {
				table.Row(scoreRow(r.out, score)...)
			} else if err := r.out.JSONLine(score); err != nil {
				return err
			}
		}
		count += len(page.Scores)
		if page.Next == nil {
			table.Print()
		} else {
			table.Stream()
		}
		return r.out.Flush()
	})
	if err == nil && count == 0 && !r.json {
		r.note(screen.Plain.Of("No scores match."))
	}
	return err
}

func scoreTable(out *screen.Screen) *screen.Table {
	return out.Table(
		screen.Column{Title: "SCORE", Spare: 5},
		screen.Column{Title: "TRACE"},
		screen.Column{Title: "SPAN", Spare: 3},
		screen.Column{
			Title: "NAME",
			CutTo: 20,
		},
		screen.Column{Title: "VALUE", CutTo: 10},
		screen.Column{Title: "AUTHOR", CutTo: 20, Spare: 1},
		screen.Column{Title: "UPDATED", Spare: 4},
		screen.Column{Title: "COMMENT", CutTo: 16, Spare: 2},
	)
}

func scoreRow(out *screen.Screen, score domain.Score) []screen.Text {
	return []screen.Text{
		screen.Dim.Of(score.ID),
		screen.Cyan.Of(score.TraceID),
		partCell(score.Part()),
		screen.Bold.Of(score.Name),
		valueCell(score.Value),
		screen.Plain.Of(score.Author.Name),
		screen.Dim.Of(out.When(score.UpdatedAt)),
		screen.Plain.Of(domain.OrZero(score.Comment)),
	}
}
