package main

import (
	"fmt"
	"io"
	"strings"

	"divergent/internal/access"
	"divergent/internal/admin"

	"github.com/spf13/cobra"

	"divergent/internal/cli"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

func adminCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "admin", GroupID: cli.ServerGroup, Short: "Work on a database directly, server running or not",
		Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	command.AddCommand(createKeyCommand(), backupCommand(), checkCommand(), compactCommand(), copyCommand(),
		shardCommand())
	return command
}

func createKeyCommand() *cobra.Command {
	var location, org, name, kind, scopes string
	command := &cobra.Command{
		Use:   "create-key --name NAME --scopes SCOPES",
		Short: "Make a key, and the database, org and project if they are new",
		Long: `Make a key, and the database, org and project if they are new.

With --scopes admin and no --project it is an owner's: a lead of every project.`,
		Example: `  div admin create-key --name "Second lead" --scopes admin
  div admin create-key --db ./review.db --org acme --name checkout --kind machine --scopes traces:ingest`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			request, err := domain.NewKey{
				Name:   name,
				Kind:   domain.AuthorKind(strings.ToLower(kind)),
				Scopes: domain.SplitScopes(scopes),
			}.Clean()
			if err != nil {
				return fmt.Errorf("--%w", err)
			}
			data, err := store.Open(command.Context(), location, store.Options{})
			if err != nil {
				return err
			}
			defer data.Close()
			project := cli.ProjectOf(command)
			key, err := access.Service{Store: data}.CreateKeyInProject(command.Context(), org, project, request)
			if err == nil {
				_, err = fmt.Fprintln(command.OutOrStdout(), key.Secret)
			}
			return err
		},
	}
	addDBFlag(command, &location)
	withVariables(command)
	command.Flags().StringVar(&org, "org", "default", "the org's `name`")
	command.Flags().StringVar(&name, "name", "", "the key's `name`, shown as the author of its scores")
	command.Flags().StringVar(&kind, "kind", "person", "person or machine")
	command.Flags().StringVar(&scopes, "scopes", "", "any of "+domain.AllScopes.Join(","))
	return command
}

func copyCommand() *cobra.Command {
	var from, to string
	command := &cobra.Command{
		Use:     "copy --to POSTGRES_URL",
		Short:   "Copy everything from SQLite to an empty PostgreSQL database",
		Example: `  div admin copy --db ./review.db --to postgres://divergent@db/divergent`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return withProgress(
				command.ErrOrStderr(),
				"Copying",
				"Copied. Start div serve with --db set to the PostgreSQL URL.",
				func(progress db.Progress) error {
					return admin.Copy(command.Context(), from, to, progress)
				},
			)
		},
	}
	addDBFlag(command, &from)
	command.Flags().StringVar(&to, "to", "", "a postgres:// `URL`")
	cobra.CheckErr(command.MarkFlagRequired("to"))
	return withVariables(command)
}

func shardCommand() *cobra.Command {
	var location string
	command := &cobra.Command{
		Use:   "shard --db POSTGRES_URL",
		Short: "Spread a database over the workers of a Citus cluster",
		Long: `Spread a database over the workers of a Citus cluster.

The database may be new or full, and servers may go on using it. Running this again is safe.`,
		Example: `  div admin shard --db postgres://divergent@coordinator/divergent`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			report := func(line string) { fmt.Fprintln(command.ErrOrStderr(), line) }
			if err := admin.Shard(command.Context(), location, report); err != nil {
				return err
			}
			report("Done. Servers use the same URL as before.")
			return nil
		},
	}
	addDBFlag(command, &location)
	return withVariables(command)
}

// withProgress reports each tenth of a job on a line, which also suits a log.
func withProgress(out io.Writer, doing, done string, job func(db.Progress) error) error {
	shown := int64(0)
	err := job(func(done, total int64) {
		if tenths := 10 * done / max(total, 1); tenths > shown {
			shown = tenths
			fmt.Fprintf(out, "%s: %d%%\n", doing, 10*tenths)
		}
	})
	if err == nil {
		fmt.Fprintln(out, done)
	}
	return err
}
