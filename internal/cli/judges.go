package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func judgesCommand() *cobra.Command {
	var query domain.TwoJudgesQuery
	command := &cobra.Command{
		Use:               "judges NAME --a JUDGE --b JUDGE",
		Short:             "Compare two judges on the same items",
		Example:           `  div judges correct --a "Judge v1" --b "Judge v2" --since 30d`,
		Args:              takes(0, 1),
		ValidArgsFunction: completeArguments(offerScoreNames),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveNameAndQueue(ctx, &query.Name, &query.Queue); err != nil {
				return err
			}
			result, err := r.api.TwoJudges(ctx, query)
			if err != nil {
				return err
			}
			return r.show(result, func() { printTwoJudges(r.out, result) })
		}),
	}
	addParameterFlags(command, &query, "standing")
	command.Flags().Lookup("name").Usage = "the score's name, in place of the argument"
	return finish(command)
}

func printTwoJudges(out *screen.Screen, result domain.TwoJudges) {
	out.Paragraphs(0, screen.Bold, result.Reading)
	if result.Items == 0 {
		return
	}
	label, unit := "difference in matches, b less a", words.Unit{IsShare: true}
	if result.Measure == domain.ByError {
		label, unit = "difference in error, b less a", words.Unit{}
	}
	out.Line(
		prefixed(label, unit.EstimatedChange(result.Difference.Value, result.Difference.Low, result.Difference.High)),
	)
	out.Line(screen.Plain.F("Of %s, both are right on %d, only a on %d, only b on %d, and neither on %d.",
		words.Count(result.Items, "item"), result.BothRight, result.OnlyARight, result.OnlyBRight, result.BothWrong))
	printJudge(out, result.A)
	printJudge(out, result.B)
}

func printJudge(out *screen.Screen, judge domain.Judge) {
	matching := judge.Fairly()
	out.Heading("Judge "+judge.Author.Name, screen.Plain.Of(words.Count(judge.Items, "item")))
	out.Line(screen.List(prefixed("same", withInterval(matching.MeasuredAgreement(), percent)),
		prefixed("kappa", withInterval(matching.MeasuredKappa(), figure))))
	if judge.MeanError != nil {
		out.Line(screen.List(prefixed("rank correlation", figure(judge.Spearman)),
			prefixed("mean error", figure(judge.MeanError)),
			prefixed("mean absolute error", figure(judge.MeanAbsoluteError))))
	}
	out.Paragraphs(0, screen.Plain, judge.Reading)
	if judge.SplitItems > 0 {
		out.Line(screen.Dim.F("On %s people's median is between two steps, and either one matches.",
			words.Count(judge.SplitItems, "item")))
	}
	if matching.Confusion != nil && len(matching.Confusion.Labels) > 0 {
		out.Line()
		printConfusion(out, *matching.Confusion, matching.Classes)
	}
}

func printConfusion(out *screen.Screen, confusion domain.Confusion, classes []domain.ClassResult) {
	columns := []screen.Column{{Title: "FINAL ↓  JUDGE →", CutTo: 16}}
	for _, label := range confusion.Labels {
		columns = append(columns, screen.Column{Title: domain.Clip(label.String(), 16), Right: true})
	}
	columns = append(columns, screen.Column{Title: "RECALL"}, screen.Column{Title: "PRECISION"})
	table := out.Table(columns...)
	for i, class := range classes {
		row := []screen.Text{screen.Plain.Of(class.Label.String())}
		for j, count := range confusion.Counts[i] {
			style := screen.Red
			if count == 0 {
				style = screen.Dim
			} else if i == j {
				style = screen.Green
			}
			row = append(row, style.Of(words.Number(count)))
		}
		row = append(row,
			screen.Plain.Of(withInterval(class.MeasuredRecall(), percent)),
			screen.Plain.Of(withInterval(class.MeasuredPrecision(), percent)),
		)
		table.Row(row...)
	}
	table.Print()
}
