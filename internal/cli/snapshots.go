package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func snapshotsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "snapshots",
		Short: "Freeze a set of traces with their labels, and list or export such sets",
		Example: `  div snapshots create "Golden set" --queue "Refund answers"
  div snapshots export "Golden set" -o golden.jsonl`,
		Args: takes(0, 0),
		RunE: remote(listSnapshots),
	}
	command.AddCommand(createSnapshotCommand(), exportSnapshotCommand(), deleteSnapshotCommand())
	return finish(command)
}

func listSnapshots(ctx context.Context, r *run) error {
	all, err := r.api.Snapshots(ctx)
	if err != nil {
		return err
	}
	return r.show(all, func() {
		if len(all.Snapshots) == 0 {
			r.note(screen.Dim.Of("There are no snapshots. Make one with div snapshots create."))
			return
		}
		table := r.out.Table(screen.Column{Title: "ID"}, screen.Column{Title: "NAME", CutTo: 16},
			screen.Column{Title: "ITEMS", Right: true}, screen.Column{Title: "REMOVED", Right: true},
			screen.Column{Title: "SHA-256", CutTo: 12, Spare: 1})
		for _, each := range all.Snapshots {
			table.Row(screen.Dim.Of(each.ID), screen.Bold.Of(each.Name), numberCell(each.Items), numberCell(each.Removed),
				screen.Dim.Of(each.SHA256))
		}
		table.Print()
	})
}

func createSnapshotCommand() *cobra.Command {
	var filter domain.Filter
	command := &cobra.Command{
		Use:     "create NAME",
		Short:   "Freeze the traces that the filters keep",
		Example: `  div snapshots create "Golden set" --queue "Refund answers"`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			if err := r.resolveQueue(ctx, &filter.Queue); err != nil {
				return err
			}
			made, err := r.api.CreateSnapshot(ctx, domain.NewSnapshot{Name: r.args[0], Filter: filter})
			if err != nil {
				return err
			}
			return r.show(made, func() {
				r.out.Line(success("Froze %s as %s", words.Count(made.Items, "item"), made.ID))
				r.out.Line(prefixed("sha256", made.SHA256))
			})
		}),
	}
	addParameterFlags(command, &filter)
	return finish(command)
}

func exportSnapshotCommand() *cobra.Command {
	var path string
	command := &cobra.Command{
		Use:     "export SNAPSHOT",
		Short:   "Write a snapshot as JSON Lines, whose hash is its sha256",
		Example: `  div snapshots export "Golden set" -o golden.jsonl`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			snapshot, err := findSnapshot(ctx, r)
			if err != nil {
				return err
			}
			if snapshot.Removed > 0 {
				r.note(screen.Yellow.F("Deleted traces were taken out in %s.", words.Count(snapshot.Removed, "place")))
			}
			response, err := r.api.ExportSnapshot(ctx, snapshot.ID)
			if err != nil {
				return err
			}
			defer response.Body.Close()
			return saveRows(r, response.Body, path, r.out.Terminal) // anywhere else the bytes must have the hash
		}),
	}
	command.Flags().StringVarP(&path, "output", "o", "", "write to this `file`")
	return finish(command)
}

func deleteSnapshotCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "delete SNAPSHOT",
		Short:   "Delete a snapshot",
		Example: `  div snapshots delete "Golden set"`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			snapshot, err := findSnapshot(ctx, r)
			if err != nil {
				return err
			}
			if r.mustAsk() {
				if err := r.confirm("Delete the snapshot %s for good?", snapshot.Name); err != nil {
					return err
				}
			}
			deleted, err := r.api.DeleteSnapshot(ctx, snapshot.ID)
			if err != nil {
				return err
			}
			return r.show(deleted, func() { r.out.Line(success("Deleted %s", snapshot.Name)) })
		}),
	}
	addYesFlag(command)
	return finish(command)
}

// findSnapshot takes the command's argument as an id, or as a name that only one snapshot has.
func findSnapshot(ctx context.Context, r *run) (domain.Snapshot, error) {
	all, err := r.api.Snapshots(ctx)
	if err != nil {
		return domain.Snapshot{}, err
	}
	wanted := strings.TrimSpace(r.args[0])
	matches := slices.DeleteFunc(all.Snapshots, func(each domain.Snapshot) bool {
		return each.ID != wanted && !strings.EqualFold(each.Name, wanted)
	})
	switch len(matches) {
	case 0:
		return domain.Snapshot{}, domain.Errorf(domain.NotFound, "there is no snapshot with the id or name %q", wanted)
	case 1:
		return matches[0], nil
	default:
		return domain.Snapshot{}, usageError(r.command, "several snapshots have this name; give an id from div snapshots")
	}
}
