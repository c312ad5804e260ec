package cli

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func viewsCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:   "views",
		Short: "Save filters and a sort under a name, for the whole team",
		Example: `  div views create "Slow failures" --errors --sort duration
  div traces --view "Slow failures" --since 1d`,
	}
	return listingParent(parent, "List the views", listViews,
		createViewCommand(), updateViewCommand(), renameViewCommand(), deleteViewCommand())
}

func listViews(ctx context.Context, r *run) error {
	all, err := r.api.Views(ctx)
	if err != nil {
		return err
	}
	return r.show(all, func() {
		if len(all.Views) == 0 {
			r.note(screen.Dim.Of("There are no views. Save one with div views create."))
			return
		}
		table := r.out.Table(
			screen.Column{Title: "NAME", CutTo: 24},
			screen.Column{Title: "LIST"},
			screen.Column{Title: "BY", CutTo: 12, Spare: 1},
			screen.Column{Title: "FILTERS", CutTo: 24},
		)
		for _, view := range all.Views {
			table.Row(screen.Bold.Of(view.Name), screen.Plain.Of(string(view.List)), screen.Dim.Of(view.Author.Name),
				screen.Plain.Of(asFlags(view.ViewSettings)))
		}
		table.Print()
	})
}

func asFlags(view domain.ViewSettings) string {
	var flags []string
	query := view.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			flags = append(flags, "--"+flagName(name)+"="+value)
		}
	}
	return strings.Join(flags, " ")
}

// viewFlags say what a view shows.
type viewFlags struct {
	domain.SortedFilter
	List domain.ListKind `query:"list" enum:"traces,sessions" doc:"The list that it opens: traces or sessions."`
}

func createViewCommand() *cobra.Command {
	var flags viewFlags
	command := &cobra.Command{
		Use:     "create NAME",
		Short:   "Save the filters and the sort under a name",
		Example: `  div views create "Long chats" --list sessions --sort tokens`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveQueue(ctx, &flags.Queue); err != nil {
				return err
			}
			settings := domain.ViewSettings{Name: r.args[0], List: flags.List, Filter: flags.Filter, Sort: flags.Sort}
			view, err := r.api.CreateView(ctx, settings)
			return showSavedView(r, view, err)
		}),
	}
	addParameterFlags(command, &flags)
	return finish(command)
}

func updateViewCommand() *cobra.Command {
	var flags viewFlags
	command := &cobra.Command{
		Use:     "update VIEW",
		Short:   "Change a view; any filters given replace all that it has",
		Example: `  div views update "Slow failures" --errors --min-duration 5s`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveQueue(ctx, &flags.Queue); err != nil {
				return err
			}
			change := domain.ViewChange{List: given(r, "list", flags.List), Sort: given(r, "sort", flags.Sort)}
			if !flags.IsEmpty() {
				change.Filter = &flags.Filter
			}
			if change == (domain.ViewChange{}) {
				return usageError(r.command, "give the filters, --sort or --list that the view should have")
			}
			view, err := r.api.UpdateView(ctx, r.args[0], change)
			return showSavedView(r, view, err)
		}),
	}
	addParameterFlags(command, &flags)
	return finish(command)
}

func renameViewCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:     "rename VIEW NAME",
		Short:   "Rename a view",
		Example: `  div views rename "Slow failures" "Timeouts"`,
		Args:    takes(2, 2),
		RunE: remote(func(ctx context.Context, r *run) error {
			view, err := r.api.UpdateView(ctx, r.args[0], domain.ViewChange{Name: &r.args[1]})
			return showSavedView(r, view, err)
		}),
	})
}

func showSavedView(r *run, view domain.View, err error) error {
	if err != nil {
		return err
	}
	return r.show(view, func() {
		r.out.Line(success("Saved %s", view.Name))
		r.out.Line(screen.Dim.F("div %s %s", view.List, asFlags(view.ViewSettings)))
	})
}

func deleteViewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "delete VIEW",
		Short:   "Delete a view, for everyone",
		Example: `  div views delete "Slow failures"`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			if r.mustAsk() {
				if err := r.confirm("Delete the view %s for everyone?", r.args[0]); err != nil {
					return err
				}
			}
			deleted, err := r.api.DeleteView(ctx, r.args[0])
			if err != nil {
				return err
			}
			return r.show(deleted, func() { r.out.Line(success("Deleted %s", r.args[0])) })
		}),
	}
	addYesFlag(command)
	return finish(command)
}
