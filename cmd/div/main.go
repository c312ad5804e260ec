// Div is Divergent: the server, the dashboard and the command line.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"divergent/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C doesn't wait
	root := cli.NewRoot()
	root.AddCommand(serveCommand(), dashboardCommand(), adminCommand())
	os.Exit(cli.Execute(ctx, root))
}
