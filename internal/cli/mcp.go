package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/mcp"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve MCP tools to an agent on standard input and output",
		Long: `Serve MCP tools to an agent on standard input and output.

An MCP client starts this command itself, and acts with your key. The server
offers the same tools over HTTP at /mcp.`,
		Example: `  claude mcp add divergent -- div mcp

  # Or, in a client's settings:
  {"mcpServers": {"divergent": {"command": "div", "args": ["mcp"]}}}`,
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              remote(func(ctx context.Context, r *run) error { return mcp.ServeStdio(ctx, r.api) }),
	}
}
