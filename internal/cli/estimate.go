package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func estimateCommand() *cobra.Command {
	var query domain.EstimateQuery
	command := &cobra.Command{
		Use:   "estimate NAME",
		Short: "Correct a judge's rate by people's labels on a random sample",
		Long: `Estimate what people would say of all the traces that a judge scored.

The judge's mean is corrected by people's labels on the traces that a queue drew
at random. Draw them with div queues add and --sample, from the same filters.`,
		Example: `  div estimate correct --judge grader
  div estimate tone --value curt --environment production --queue "Random sample"`,
		Args:              takes(0, 1),
		ValidArgsFunction: completeArguments(offerScoreNames),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveNameAndQueue(ctx, &query.Name, &query.Queue); err != nil {
				return err
			}
			result, err := r.api.Estimate(ctx, query)
			if err != nil {
				return err
			}
			return r.show(result, func() { printEstimate(r.out, result) })
		}),
	}
	addParameterFlags(command, &query)
	command.Flags().Lookup("name").Usage = "the score's name, in place of the argument"
	command.Flags().Lookup("queue").Usage = "the queue that drew the sample: its id or name (default: the best there is)"
	return finish(command)
}

func printEstimate(out *screen.Screen, result domain.Estimate) {
	if result.Judge == nil {
		out.Paragraphs(0, screen.Plain, result.Reading)
		return
	}
	unit := words.Unit{IsShare: result.IsShare}
	printMeasure(out, result.Measure)
	table := out.Table(screen.Column{Title: "FROM"}, screen.Column{Title: "MEAN (95% INTERVAL)"},
		screen.Column{Title: "ITEMS", Right: true})
	people := result.PeopleOnly
	all := numberCell(result.Labelled + result.Unlabelled)
	table.Row(screen.Bold.Of("Corrected"), screen.Bold.Of(unit.Estimate(result.Estimate, result.Low, result.High)), all)
	table.Row(screen.Plain.Of("Judge alone"), screen.Plain.Of(unit.Estimate(result.JudgeOnly, nil, nil)), all)
	table.Row(screen.Plain.Of("People alone"), screen.Plain.Of(unit.Estimate(people.Mean, people.Low, people.High)),
		numberCell(result.Labelled))
	table.Print()
	out.Line()
	out.Paragraphs(0, screen.Plain, result.Reading)
}
