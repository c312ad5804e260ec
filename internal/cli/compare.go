package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

// gateStatuses are the exit statuses of the verdicts that don't pass. An error's is 1.
var gateStatuses = map[domain.Verdict]exitStatus{domain.Worse: 2, domain.Unknown: 3}

func compareCommand() *cobra.Command {
	var query domain.CompareQuery
	var gate, markdown bool
	command := &cobra.Command{
		Use:   "compare NAME [A B]",
		Short: "Find whether one release scores better than another",
		Long: `Find whether side B scores better than side A, on one score name.

The sides are two versions, or whatever --by names. Items with the same input
are averaged first, and inputs that both sides had are compared in pairs.

With --gate, the exit status is 0 for better or same, 2 for worse and 3 for
unknown. Only a --margin lets two equal releases pass as the same.`,
		Example: `  div compare correct 2.3.1 2.4.0
  div compare helpfulness --by model --a gpt-4o --b gpt-4o-mini --judge grader
  div compare correct 2.3.1 2.4.0 --margin 0.05 --gate --markdown >> summary.md`,
		Args:              takes(0, 3),
		ValidArgsFunction: completeArguments(offerScoreNames),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := cmp.Or(r.readSides(&query), r.resolveQueue(ctx, &query.Queue)); err != nil {
				return err
			}
			if markdown {
				if err := r.forbid("can't go with --markdown", "json"); err != nil {
					return err
				}
			}
			result, err := r.api.Compare(ctx, query)
			if err != nil {
				return err
			}
			printResult := printDifference
			if markdown {
				printResult = printDifferenceAsMarkdown
			}
			if err := r.show(result, func() { printResult(r.out, result) }); err != nil {
				return err
			}
			if status, fails := gateStatuses[result.Verdict]; gate && fails {
				return status
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&gate, "gate", false, "exit with 2 if B is worse, and with 3 if that is unknown")
	command.Flags().BoolVar(&markdown, "markdown", false, "print a summary in Markdown, for a pull request")
	addParameterFlags(command, &query)
	command.Flags().Lookup("name").Usage = "the score's name, in place of the argument"
	return finish(command)
}

// readSides takes the score's name and the two sides from the arguments, unless flags gave them.
func (r *run) readSides(query *domain.CompareQuery) (err error) {
	query.Name, err = r.name(query.Name)
	switch {
	case err != nil || len(r.args) < 2:
		return err
	case len(r.args) == 2:
		return usageError(r.command, "side B is missing from: %s", r.command.UseLine())
	}
	query.A, query.B = r.args[1], r.args[2]
	return r.forbid("and the argument are the same thing; give one", "a", "b")
}

func printDifference(out *screen.Screen, result domain.Difference) {
	unit := words.Unit{IsShare: result.IsShare}
	printMeasure(out, result.Measure)
	out.Line(screen.List(verdictStyle(result.Verdict).Of(words.VerdictTitle(result.Verdict)),
		screen.Bold.Of(unit.EstimatedChange(result.Difference, result.Low, result.High)),
		screen.Plain.Of(words.BasisOf(result))))
	out.Paragraphs(0, screen.Plain, result.Reading)
	out.Line()
	sides := out.Table(screen.Column{Title: "SIDE", CutTo: 14}, screen.Column{Title: "MEAN (95% INTERVAL)"},
		screen.Column{Title: "ITEMS", Right: true}, screen.Column{Title: "INPUTS", Right: true})
	for _, side := range []domain.Side{result.A, result.B} {
		mean := unit.Estimate(side.Mean.Mean, side.Low, side.High)
		sides.Row(screen.Plain.Of(side.Label), screen.Plain.Of(mean), numberCell(side.Items), numberCell(side.Inputs))
	}
	sides.Print()
	if len(result.Changes) == 0 {
		return
	}
	out.Heading("Changed most", screen.Plain.Of(changeCounts(result)))
	changes := out.Table(screen.Column{Title: "CHANGE", Right: true}, screen.Column{Title: "TRACE OF B"},
		screen.Column{Title: "INPUT", CutTo: 20})
	for _, change := range result.Changes {
		changes.Row(verdictStyle(change.Verdict).Of(unit.Change(change.Difference)), screen.Dim.Of(change.B.TraceID),
			screen.Plain.Of(domain.OrZero(change.InputPreview)))
	}
	changes.Print()
}

func printMeasure(out *screen.Screen, measure domain.Measure) {
	out.Line(screen.List(
		screen.Bold.Of(measure.Title), screen.Plain.Of(words.MeanOf(measure)), prefixed("by", words.SourceOf(measure)),
	))
	out.Line()
}

func changeCounts(result domain.Difference) string {
	return words.Number(result.GotWorse) + " worse, " + words.Number(result.GotBetter) + " better, " +
		words.Number(result.Unchanged) + " unchanged"
}

func verdictStyle(verdict domain.Verdict) screen.Style {
	switch verdict {
	case domain.Worse:
		return screen.Red
	case domain.Unknown:
		return screen.Yellow
	default:
		return screen.Green
	}
}
