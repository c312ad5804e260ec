package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
)

func whoamiCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:     "whoami",
		Short:   "Show the author, org, project and scopes of the key in use",
		Example: "  div whoami\n  div whoami --json | jq -r .author.id",
		Args:    takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error {
			caller, err := r.api.Me(ctx)
			if err != nil {
				return err
			}
			return r.show(caller, func() {
				name := screen.Bold.Of(caller.Author.Name)
				kind := screen.Plain.Of(string(caller.Author.Kind))
				r.out.Line(screen.List(name, kind, screen.Dim.Of(caller.Author.ID)))
				printFacts(r.out,
					"Org", caller.Org.Name,
					"Project", caller.Project.Slug,
					"Scopes", caller.Scopes.Join(", "),
					"Server", r.account.url,
					"Key from", r.account.keyFrom)
			})
		}),
	})
}
