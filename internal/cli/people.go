package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

const noRole = "none"

func roleNames() (names []string) {
	for _, role := range domain.Roles {
		names = append(names, strings.ToLower(role.Name))
	}
	return names
}

func roleCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:   "role KEY ROLE",
		Short: "Give someone a role in this project",
		Long: "Give someone a role in this project. KEY is their id, name or email. ROLE is " +
			strings.Join(roleNames(), ", ") + ", owner, a list of scopes, or none to take them out of this project alone.",
		Example: `  div keys role "Reviewer A" annotator
  div keys role reviewer-a@example.com lead --project support`,
		Args:              takes(2, 2),
		ValidArgsFunction: completeArguments(offerKeys),
		RunE:              remote(setRole),
	})
}

func setRole(ctx context.Context, r *run) error {
	id, err := r.keyID(ctx, r.args[0])
	if err != nil {
		return err
	}
	wanted := r.args[1]
	if strings.EqualFold(wanted, noRole) {
		removed, err := r.api.RemoveRole(ctx, id)
		if err != nil {
			return err
		}
		return r.show(removed, func() { r.out.Line(success("Took %s out of this project", r.args[0])) })
	}
	change := domain.RoleChange{Scopes: domain.SplitScopes(wanted), Owner: strings.EqualFold(wanted, domain.OwnerRole)}
	if preset, known := domain.RoleNamed(wanted); known {
		change.Scopes = preset.Scopes
	}
	key, err := r.api.SetRole(ctx, id, change)
	if err != nil {
		return err
	}
	return r.show(key, func() { r.out.Line(success("%s now has the role %s", key.Name, key.RoleName())) })
}

func inviteCommand() *cobra.Command {
	var role, queue, email string
	command := &cobra.Command{
		Use:   "invite",
		Short: "Make a link that lets one person into this project",
		Example: `  div keys invite --queue "Weekly review"
  div keys invite --role lead --email lead-b@example.com`,
		Args: takes(0, 0),
		RunE: remote(func(ctx context.Context, r *run) error {
			preset, known := domain.RoleNamed(role)
			if role != "" && (!known || preset.Kind != domain.Person) {
				return usageError(r.command, "--role must be annotator, reviewer or lead")
			}
			if err := r.resolveQueue(ctx, &queue); err != nil {
				return err
			}
			invite, err := r.api.CreateInvite(ctx, domain.NewInvite{QueueID: queue, Scopes: preset.Scopes, Email: email})
			if err != nil {
				return err
			}
			return r.show(invite, func() {
				r.note(success("This link makes one person a new %s. It lasts a week:", invite.Scopes.RoleName()))
				r.out.Line(screen.Bold.Of(r.api.BaseURL() + domain.InvitePath(invite.Token)))
			})
		}),
	}
	command.Flags().StringVar(&queue, "queue", "", "a `queue` that they join")
	command.Flags().StringVar(&role, "role", "", "their `role` (default annotator with --queue, and reviewer without)")
	command.Flags().StringVar(&email, "email", "", "the only `address` that can accept it")
	return finish(command)
}

func resetCommand() *cobra.Command {
	return finish(&cobra.Command{
		Use:               "reset KEY",
		Short:             "Make a link with which a person can choose a new password",
		Example:           `  div keys reset "Reviewer A"`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerKeys),
		RunE: remote(func(ctx context.Context, r *run) error {
			id, err := r.keyID(ctx, r.args[0])
			if err != nil {
				return err
			}
			link, err := r.api.CreateLink(ctx, id)
			if err != nil {
				return err
			}
			return r.show(link, func() {
				r.note(success("Send this link to %s alone. It works once, within a day:", link.Author.Name))
				r.out.Line(screen.Bold.Of(r.api.BaseURL() + domain.LinkPath(link.Token)))
			})
		}),
	})
}
