package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"divergent/internal/db"
	"divergent/internal/integrity"
)

func backupCommand() *cobra.Command {
	var location string
	command := &cobra.Command{
		Use:     "backup FILE",
		Short:   "Write a checked copy of a live SQLite database to a new file",
		Example: `  div admin backup --db ./review.db ./review-backup.db`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			out := command.ErrOrStderr()
			target := args[0]
			verify := func(path string) error {
				fmt.Fprintln(out, "Checking the copy")
				return integrity.Check(ctx, path, func(fault string) { fmt.Fprintln(out, fault) })
			}
			return withProgress(out, "Backing up", "Backed up to "+target, func(progress db.Progress) error {
				return db.Backup(ctx, location, target, progress, verify)
			})
		},
	}
	addDBFlag(command, &location)
	return withVariables(command)
}

func checkCommand() *cobra.Command {
	var location string
	command := &cobra.Command{
		Use:     "check",
		Short:   "Look for damage in a database or a backup, and name the traces it touches",
		Example: `  div admin check --db ./review-backup.db`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			out := command.OutOrStdout()
			err := integrity.Check(command.Context(), location, func(fault string) { fmt.Fprintln(out, fault) })
			if err != nil {
				return err
			}
			fmt.Fprintln(out, "No damage was found.")
			return nil
		},
	}
	addDBFlag(command, &location)
	return withVariables(command)
}

func compactCommand() *cobra.Command {
	var location string
	command := &cobra.Command{
		Use:   "compact",
		Short: "Shrink a SQLite database, and clear every stray byte of deleted data",
		Long: `Shrink a SQLite database, and clear every stray byte of deleted data.

It writes the file afresh, and needs free space of twice its size. A running
server goes on reading, but its writes wait or get 503 until this ends.`,
		Example: `  div admin compact --db ./review.db`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			before, after, err := db.Compact(command.Context(), location)
			if err != nil {
				return err
			}
			fmt.Fprintf(command.OutOrStdout(), "Compacted from %.1f MB to %.1f MB.\n", megabytes(before), megabytes(after))
			return nil
		},
	}
	addDBFlag(command, &location)
	return withVariables(command)
}

func megabytes(bytes int64) float64 { return float64(bytes) / 1e6 }
