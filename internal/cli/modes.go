package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func modesCommand() *cobra.Command {
	var query domain.ModeQuery
	command := &cobra.Command{
		Use:   "modes",
		Short: "Count the failure modes in notes, and rename or merge them",
		Example: `  div modes --since 7d
  div modes merge "Made-up policy" "Invented policy"`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error { return listModes(ctx, r, query) }),
	}
	addParameterFlags(command, &query, "trend")
	command.AddCommand(mergeModesCommand(), describeModeCommand(), deleteModeCommand())
	return finish(command)
}

func listModes(ctx context.Context, r *run, query domain.ModeQuery) error {
	if err := r.resolveQueue(ctx, &query.Queue); err != nil {
		return err
	}
	counted, err := r.api.Modes(ctx, query)
	if err != nil {
		return err
	}
	return r.show(counted, func() {
		table := r.out.Table(screen.Column{Title: "MODE", CutTo: 20}, screen.Column{Title: "TRACES"},
			screen.Column{Title: "NOTES", Spare: 1}, screen.Column{Title: "DESCRIPTION", CutTo: 16, Spare: 2})
		for _, mode := range counted.Modes {
			description := screen.Dim.Of(domain.OrZero(mode.Description))
			table.Row(screen.Bold.Of(mode.Name), numberCell(mode.Traces), numberCell(mode.Notes), description)
		}
		table.Print()
		r.note(screen.Dim.F("%s reviewed; %s without a mode.",
			words.Count(counted.Reviewed, "trace"), words.Count(counted.Untagged, "note")))
	})
}

func mergeModesCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:               "merge FROM INTO",
		Aliases:           []string{"rename"},
		Short:             "Rename a mode, or merge it into one that exists",
		Example:           `  div modes merge "Made-up policy" "Invented policy"`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerModes, offerModes),
		RunE: remote(func(ctx context.Context, r *run) error {
			mode, err := r.api.MergeModes(ctx, domain.ModeMerge{From: r.args[0], Into: r.args[1]})
			if err != nil {
				return err
			}
			return r.show(mode, func() {
				r.out.Line(success("%s is now on %s", mode.Name, words.Count(mode.Traces, "trace")))
			})
		}),
	})
}

func describeModeCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:               "describe MODE TEXT",
		Short:             "Say what a mode means",
		Example:           `  div modes describe "Invented policy" "States a rule that no source has"`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerModes),
		RunE: remote(func(ctx context.Context, r *run) error {
			mode, err := r.api.DescribeMode(ctx, domain.ModeDescription{Name: r.args[0], Description: r.args[1]})
			if err != nil {
				return err
			}
			return r.show(mode, func() { r.out.Line(success("Described %s", mode.Name)) })
		}),
	})
}

func deleteModeCommand() *cobra.Command {
	command := &cobra.Command{
		Use:               "delete MODE",
		Short:             "Take a mode off every note",
		Example:           `  div modes delete "Other"`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerModes),
		RunE: remote(func(ctx context.Context, r *run) error {
			if r.mustAsk() {
				if err := r.confirm("Take %s off every note, and delete those that say nothing else?", r.args[0]); err != nil {
					return err
				}
			}
			deleted, err := r.api.DeleteMode(ctx, r.args[0])
			if err != nil {
				return err
			}
			return r.show(deleted, func() { r.out.Line(success("Deleted %s", deleted.Deleted)) })
		}),
	}
	addYesFlag(command)
	return finish(command)
}

func offerModes(ctx context.Context, api *client.Client, _ []string) (found []cobra.Completion) {
	list, _ := api.ModeNames(ctx, domain.Viewpoint{})
	for _, name := range list.Names {
		found = append(found, screen.Escape(name))
	}
	return found
}
