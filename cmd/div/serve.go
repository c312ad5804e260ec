package main

import (
	"github.com/spf13/cobra"

	"divergent/internal/cli"
	"divergent/internal/server"
)

func serveCommand() *cobra.Command {
	var options server.Options
	command := &cobra.Command{
		Use:     "serve",
		GroupID: cli.ServerGroup,
		Short:   "Run the dashboard, API, OTLP and MCP on one port",
		Long: `Run the dashboard, API, OTLP and MCP on one port.

On a new database this prints a lead's key and a link that signs them in, once.
Cookies are encrypted with $DIVERGENT_SESSION_SECRET, or else with a secret kept
in the database.`,
		Example: `  div serve
  div serve --db ./review.db --retention 90d
  div serve --db postgres://divergent@db/divergent --addr :7420 --public-url https://divergent.example.com`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			options.SessionSecret, err = sessionSecret()
			if err != nil {
				return err
			}
			if err := finishProviderOptions(&options.Provider); err != nil {
				return err
			}
			// An operator who states one limit means it for every trace outside a queue.
			if flags := command.Flags(); flags.Changed("retention") && !flags.Changed("reviewed-retention") {
				options.ReviewedRetention = options.Retention
			}
			return server.Serve(command.Context(), options, command.OutOrStdout())
		},
	}
	command.Flags().Var(addrFlag(&options.Addr, defaultAddr), "addr", "the `address` to listen on")
	command.Flags().Var(addrFlag(&options.MetricsAddr, ""), "metrics-addr",
		"serve Prometheus metrics on this other `address`")
	command.Flags().Var(retentionFlag(&options.Retention, "30d"), "retention", "how long traces are kept; 0 is for good")
	command.Flags().Var(retentionFlag(&options.FeedRetention, "30d"), "feed-retention",
		"how long score changes are kept; 0 is for good")
	command.Flags().Var(retentionFlag(&options.ReviewedRetention, ""), "reviewed-retention",
		"how long traces that a person has judged are kept; by default for good, or --retention if that is given")
	command.Flags().BoolVar(&options.ExpireReviewed, "expire-reviewed", false,
		"start even if a shorter retention deletes judged traces at once")
	addDBFlag(command, &options.DB)
	addPublicURLFlag(command, &options.PublicURL)
	addProviderFlags(command, &options.Provider)
	addLogFlag(command)
	return withVariables(command)
}

func dashboardCommand() *cobra.Command {
	options := server.DashboardOptions{DataDir: dataDir()}
	command := &cobra.Command{
		Use:     "dashboard --api-url URL",
		GroupID: cli.ServerGroup,
		Short:   "Run the dashboard alone, in front of an API elsewhere",
		Example: `  div dashboard --api-url http://127.0.0.1:7420 --addr 127.0.0.1:7421`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			options.SessionSecret, err = sessionSecret()
			if err != nil {
				return err
			}
			return server.Dashboard(command.Context(), options, command.OutOrStdout())
		},
	}
	command.Flags().Var(addrFlag(&options.Addr, "127.0.0.1:7421"), "addr", "the `address` to listen on")
	command.Flags().Var(urlFlag(&options.APIURL), "api-url", "the address of div serve")
	cobra.CheckErr(command.MarkFlagRequired("api-url"))
	addPublicURLFlag(command, &options.PublicURL)
	addLogFlag(command)
	return withVariables(command)
}
