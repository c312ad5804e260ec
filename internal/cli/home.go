package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func homeCommand() *cobra.Command {
	var query domain.HomeQuery
	command := &cobra.Command{
		Use:   "home",
		Short: "Show whether quality is moving, and whether people and judges can be trusted",
		Long: `Show the last period beside the one before it, by when traces happened.

People's rates come only from items that a queue drew at random.
A figure is called better or worse only when its move is beyond chance.`,
		Example: `  div home
  div home --days 30 --json | jq '.quality[] | select(.change == "worse")'`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error {
			home, err := r.api.Home(ctx, query)
			if err != nil {
				return err
			}
			return r.show(home, func() { printHome(r.out, home) })
		}),
	}
	addParameterFlags(command, &query)
	return finish(command)
}

func printHome(out *screen.Screen, home domain.Home) {
	printMovements(out, "Quality", home.Quality)
	for _, score := range home.NoSample {
		out.Line(screen.Dim.F("People scored %s, but on no random sample, so it has no rate by people.", score.Title))
	}
	if home.LeftOut > 0 {
		out.Line(screen.Dim.F("%s of judges left out.", words.Count(home.LeftOut, "more line")))
	}
	printMovements(out, "Trust", home.Trust)
	if len(home.Disputes) > 0 {
		out.Heading("Open disputes")
	}
	for _, disputes := range home.Disputes {
		count := "many"
		if disputes.Open != nil {
			count = words.Number(*disputes.Open)
		}
		out.Line(screen.Plain.F("%s: %s", disputes.Name, count))
	}
}

func printMovements(out *screen.Screen, title string, movements []domain.Movement) {
	out.Heading(title)
	if len(movements) == 0 {
		out.Line(screen.Dim.Of("Nothing in these periods. Try more --days."))
		return
	}
	table := out.Table(
		screen.Column{Title: "SCORE", CutTo: 16},
		screen.Column{Title: "BY", CutTo: 12},
		screen.Column{Title: "FIGURE", CutTo: 8, Spare: 1},
		screen.Column{Title: "NOW"},
		screen.Column{Title: "N", Right: true},
		screen.Column{Title: "BEFORE", Right: true},
		screen.Column{Title: "CHANGE"},
	)
	for _, movement := range movements {
		write, by := figure, "People"
		if words.IsShare(movement) {
			write = percent
		}
		if movement.Judge != nil {
			by = movement.Judge.Name
		}
		table.Row(
			screen.Bold.Of(movement.Name),
			screen.Plain.Of(by+" "+words.Basis(movement)),
			screen.Dim.Of(words.Measure(movement)),
			screen.Plain.Of(periodText(movement.Now, write)),
			numberCell(movement.Now.Items),
			screen.Plain.Of(write(movement.Previous.Value)),
			screen.Plain.Of(words.Changes[movement.Change]),
		)
	}
	table.Print()
}

func periodText(figure domain.PeriodFigure, write func(*float64) string) string {
	text := withInterval(figure.Measured, write)
	if figure.Value != nil && figure.TooFew {
		text += ", too little to go on"
	}
	if figure.Disputed > 0 {
		text += ", without " + words.Number(figure.Disputed) + " disputed"
	}
	return text
}

func withInterval(measured domain.Measured, write func(*float64) string) string {
	if measured.Low == nil {
		return write(measured.Value)
	}
	return write(measured.Value) + " (" + write(measured.Low) + " to " + write(measured.High) + ")"
}
