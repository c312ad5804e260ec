package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func agreementCommand() *cobra.Command {
	var query domain.AuditQuery
	command := &cobra.Command{
		Use:   "agreement NAME",
		Short: "Show how far people agree on a score, and how judges compare",
		Long: `Show how far people agree on one score name, and how machine judges compare.

Alpha is Krippendorff's, over people's scores: 1 is perfect and 0 is chance.
Kappa is Cohen's. Judges are compared with the final label: a lead's ruling,
or else people's majority. With --queue, first submitted answers are used.`,
		Example: `  div agreement correct
  div agreement helpfulness --level ordinal --since 30d --model gpt-4o
  div agreement correct --queue "Refund answers" --json | jq .alpha`,
		Args:              takes(0, 1),
		ValidArgsFunction: completeArguments(offerScoreNames),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveNameAndQueue(ctx, &query.Name, &query.Queue); err != nil {
				return err
			}
			agreement, err := r.api.Agreement(ctx, query)
			if err != nil {
				return err
			}
			return r.show(agreement, func() { printAgreement(r.out, agreement) })
		}),
	}
	addParameterFlags(command, &query)
	command.Flags().Lookup("name").Usage = "the score's name, in place of the argument"
	return finish(command)
}

func printAgreement(out *screen.Screen, agreement domain.Agreement) {
	out.Line(
		screen.List(screen.Bold.Of(agreement.Name), screen.Plain.Of(string(agreement.DataType)),
			prefixed("level", string(agreement.Level))),
	)
	var interval screen.Text
	if agreement.AlphaLow != nil && agreement.AlphaHigh != nil {
		interval = prefixed("95% interval", figure(agreement.AlphaLow)+" to "+figure(agreement.AlphaHigh))
	}
	out.Line()
	out.Line(screen.List(screen.Bold.Of("Alpha "+figure(agreement.Alpha)), interval,
		screen.Plain.F("%s on %s", words.Count(agreement.Ratings, "rating"), words.Count(agreement.Items, "item"))))
	out.Paragraphs(0, screen.Plain, agreement.Reading)
	for _, other := range agreement.OtherTypes {
		out.Line(
			screen.Yellow.F("This name also has %s scores, which are left out. See them with --data-type %s", other, other),
		)
	}
	if agreement.Outcome != nil {
		printOutcome(out, *agreement.Outcome)
	}
	if len(agreement.Pairs) > 0 {
		out.Heading("People")
		table := out.Table(
			screen.Column{Title: "PAIR", CutTo: 14},
			screen.Column{CutTo: 14},
			screen.Column{
				Title: "ITEMS",
				Right: true,
			},
			screen.Column{Title: "SAME", Right: true},
			screen.Column{Title: "KAPPA", Right: true},
		)
		for _, pair := range agreement.Pairs {
			table.Row(screen.Plain.Of(pair.A.Name), screen.Plain.Of(pair.B.Name), numberCell(pair.Items),
				screen.Plain.Of(percent(pair.Agreement)), screen.Plain.Of(figure(pair.Kappa)))
		}
		table.Print()
	}
	for _, judge := range agreement.Judges {
		printJudge(out, judge)
	}
}

const undefined = "n/a"

func figure(number *float64) string {
	if number == nil {
		return undefined
	}
	return words.Figure(*number, 3)
}

func percent(share *float64) string {
	if share == nil {
		return undefined
	}
	return words.Percent(*share, 1)
}
