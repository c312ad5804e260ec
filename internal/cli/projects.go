package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func projectsCommand() *cobra.Command {
	return listingParent(&cobra.Command{
		Use:   "projects",
		Short: "List, make and rename projects",
		Long: "List, make and rename projects. Any command works in the key's own project, " +
			"or in the one that --project or $" + projectVariable + " names.",
		Example: `  div projects
  div projects create "Support bot"
  div traces --project support-bot`,
	}, "List the projects that the key can reach", listProjects, createProjectCommand(), renameProjectCommand())
}

func listProjects(ctx context.Context, r *run) error {
	list, err := r.api.Projects(ctx)
	if err != nil {
		return err
	}
	return r.show(list, func() {
		table := r.out.Table(screen.Column{Title: "PROJECT"}, screen.Column{Title: "NAME", CutTo: 16},
			screen.Column{Title: "ROLE", CutTo: 16})
		for _, each := range list.Projects {
			table.Row(screen.Cyan.Of(each.Slug), screen.Bold.Of(each.Name), screen.Plain.Of(each.Scopes.RoleName()))
		}
		table.Print()
	})
}

func createProjectCommand() *cobra.Command {
	var slug string
	command := &cobra.Command{
		Use:     "create NAME",
		Short:   "Make a project; only an owner can",
		Example: `  div projects create "Support bot" --slug support`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			project, err := r.api.CreateProject(ctx, domain.NewProject{Name: r.args[0], Slug: slug})
			if err != nil {
				return err
			}
			return r.show(project, func() {
				r.out.Line(success("Made %s. Work in it with --project %s", project.Name, project.Slug))
			})
		}),
	}
	command.Flags().StringVar(&slug, "slug", "", "its `slug`, for addresses and --project (default made from the name)")
	return finish(command)
}

func renameProjectCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:     "rename NAME",
		Short:   "Rename a project; its slug stays",
		Example: `  div projects rename "Help desk" --project support`,
		Args:    takes(1, 1),
		RunE: remote(func(ctx context.Context, r *run) error {
			project, err := r.api.RenameProject(ctx, r.args[0])
			if err != nil {
				return err
			}
			return r.show(project, func() { r.out.Line(success("Renamed %s to %s", project.Slug, project.Name)) })
		}),
	})
}
