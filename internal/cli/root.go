// Package cli is the client commands of div. They reach data only through the API, with the user's key.
package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/version"
)

// ServerGroup is the heading in help for the commands that run or manage a server.
const ServerGroup = "server"

// NewRoot makes the div command.
func NewRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:     "div",
		Version: version.String(),
		Long: `Review and score the traces of your LLM applications.

Commands use $DIVERGENT_API_KEY and $DIVERGENT_API_URL, or else what div login saved.`,
		Example: `  div serve
  div login
  div traces --errors --since 1h
  div score TRACE helpfulness 0.9`,
		SilenceUsage: true, SilenceErrors: true, SuggestionsMinimumDistance: 2,
	}
	group := func(id, title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: id, Title: title})
		for _, command := range commands {
			command.GroupID = id
			root.AddCommand(command)
		}
	}
	group("traces", "Traces and scores:", tracesCommand(), traceCommand(), sessionsCommand(), sessionCommand(),
		viewsCommand(),
		scoreCommand(), scoresCommand(), preferCommand(), preferencesCommand(), noteCommand(), notesCommand(),
		importCommand())
	group("review", "Review and audit:",
		homeCommand(), queuesCommand(), modesCommand(), agreementCommand(), judgesCommand(),
		compareCommand(), estimateCommand(), snapshotsCommand(), exportCommand())
	group("access", "Access:",
		loginCommand(), logoutCommand(), whoamiCommand(), projectsCommand(), keysCommand(), mcpCommand())
	group(ServerGroup, "Run a server:")
	root.PersistentFlags().String("project", "", "the project's `slug` (default $"+projectVariable+", or the key's own)")
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error { return usageError(command, "%w", err) })
	cobra.AddTemplateFunc("flagUsages", flagUsages)
	root.SetUsageTemplate(strings.ReplaceAll(root.UsageTemplate(), ".LocalFlags.FlagUsages", "flagUsages ."))
	return root
}

// flagUsages lists a command's flags in the order they were added, wrapped to the terminal.
func flagUsages(command *cobra.Command) string {
	return command.LocalFlags().FlagUsagesWrapped(screen.New(os.Stdout).Width)
}

// Execute runs the process's command line, and returns the exit status.
func Execute(ctx context.Context, root *cobra.Command) int {
	args := os.Args[1:]
	if command, _, err := root.Find(args); err == nil && command.Name() == "score" {
		args = shieldNegativeNumbers(command.Flags(), args)
	}
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	return report(command, err)
}

func usageError(command *cobra.Command, format string, args ...any) error {
	return advise(fmt.Errorf(format, args...), "Run %s --help for examples.", command.CommandPath())
}

// takes checks a command's number of arguments. A negative most is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(command, "an argument is missing from: %s", command.UseLine())
		case len(args) > 0 && command.HasSubCommands():
			return usageError(command, "%s has no command %q", command.CommandPath(), args[0])
		case most >= 0 && len(args) > most:
			return usageError(command, "%q is one argument too many for: %s", args[most], command.UseLine())
		}
		return nil
	}
}

// listingParent makes a command that lists things, alone or as "list", and has other commands under it.
func listingParent(parent *cobra.Command, short string, list action, others ...*cobra.Command) *cobra.Command {
	parent.Args = takes(0, 0)
	parent.RunE = remote(list)
	parent.AddCommand(
		finish(
			&cobra.Command{
				Use:     "list",
				Aliases: []string{"ls"},
				Short:   short,
				Example: "  div " + parent.Use + " list --json",
				Args:    parent.Args,
				RunE:    parent.RunE,
			},
		),
	)
	parent.AddCommand(others...)
	return finish(parent)
}
