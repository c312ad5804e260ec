// Package cli is the client commands of div.
package cli

import (
	"context"

	"github.com/spf13/cobra"
)

// ServerGroup is the heading in help for the commands that run or manage a server.
const ServerGroup = "server"

// NewRoot makes the div command.
func NewRoot() *cobra.Command {
	root := &cobra.Command{Use: "div", SilenceUsage: true}
	root.AddGroup(&cobra.Group{ID: ServerGroup, Title: "Run a server:"})
	return root
}

// Execute runs a command line, and returns the exit status.
func Execute(ctx context.Context, root *cobra.Command) int {
	if root.ExecuteContext(ctx) != nil {
		return 1
	}
	return 0
}
