package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
)

func keysCommand() *cobra.Command {
	return listingParent(&cobra.Command{
		Use:   "keys",
		Short: "List, make, rotate and revoke keys",
		Long:  "List, make, rotate and revoke keys. These need a lead's key, which div login --with-key saves.",
		Example: `  div keys
  div keys create "Reviewer A" --role reviewer
  div keys revoke "Reviewer A"`,
	}, "List the active keys", listKeys, createKeyCommand(), rotateKeyCommand(), revokeKeyCommand())
}

func listKeys(ctx context.Context, r *run) error {
	list, err := r.api.Keys(ctx)
	if err != nil {
		return err
	}
	return r.show(list, func() {
		table := r.out.Table(
			screen.Column{Title: "KEY", Spare: 1}, screen.Column{Title: "NAME", CutTo: 16}, screen.Column{Title: "KIND"},
			screen.Column{Title: "SCOPES", CutTo: 25}, screen.Column{Title: "CREATED", Spare: 2},
		)
		for _, key := range list.Keys {
			table.Row(
				screen.Cyan.Of(key.ID),
				screen.Bold.Of(key.Name),
				screen.Plain.Of(string(key.Kind)),
				screen.Plain.Of(key.Scopes.Join(", ")),
				screen.Dim.Of(r.out.When(key.CreatedAt)),
			)
		}
		table.Print()
	})
}

func createKeyCommand() *cobra.Command {
	var name, role, kind, scopes string
	var roles []string
	long := "Make a key, and print only its secret on standard output. Give it a role, or a kind and scopes.\n"
	for _, role := range domain.Roles {
		roles = append(roles, strings.ToLower(role.Name))
		long += fmt.Sprintf("\n  %-10s %s", strings.ToLower(role.Name), role.Purpose)
	}
	command := &cobra.Command{
		Use: "create NAME", Short: "Make a key", Long: long,
		Example: `  div keys create "Reviewer A" --role reviewer
  div keys create nightly-report --kind machine --scopes traces:read`,
		Args: takes(0, 1),
		RunE: remote(func(ctx context.Context, r *run) (err error) {
			preset, known := domain.RoleNamed(role)
			if !known && (role != "" || scopes == "") {
				return usageError(r.command, "--role must be one of %s; or give --scopes", strings.Join(roles, ", "))
			}
			request := domain.NewKey{
				Kind:   cmp.Or(domain.AuthorKind(strings.ToLower(kind)), preset.Kind, domain.Person),
				Scopes: append(domain.SplitScopes(scopes), preset.Scopes...),
			}
			request.Name, err = r.name(name)
			if err != nil {
				return err
			}
			key, err := r.api.CreateKey(ctx, request)
			return showSecret(r, "Made a key for", key, err)
		}),
	}
	command.Flags().StringVar(&name, "name", "", "the key's `name`, in place of the argument")
	command.Flags().StringVar(&role, "role", "", "one of "+strings.Join(roles, ", "))
	command.Flags().StringVar(&kind, "kind", "", "person or machine (default the role's, or person)")
	command.Flags().StringVar(&scopes, "scopes", "", "any of "+domain.AllScopes.Join(","))
	completeFlag(command, "role", cobra.FixedCompletions(roles, cobra.ShellCompDirectiveNoFileComp))
	return finish(command)
}

func showSecret(r *run, done string, key domain.Key, err error) error {
	if err != nil {
		return err
	}
	return r.show(key, func() {
		r.note(success("%s %s (%s; %s). Its secret is shown only now:", done, key.Name, key.Kind, key.Scopes.Join(", ")))
		r.out.Line(screen.Bold.Of(key.Secret))
	})
}

// keyCommand makes a command that ends a key's secret, once the user has agreed to.
func keyCommand(verb, short, question string, do func(ctx context.Context, r *run, id string) error) *cobra.Command {
	command := &cobra.Command{
		Use:               verb + " KEY",
		Short:             short,
		Long:              short + ". KEY is its id or its name.",
		Example:           "  div keys " + verb + ` "Reviewer A"`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerKeys),
		RunE: remote(func(ctx context.Context, r *run) error {
			id, err := r.keyID(ctx, r.args[0])
			if err == nil && r.mustAsk() {
				err = r.confirm("%s %s? Its secret stops working at once.", question, r.args[0])
			}
			if err != nil {
				return err
			}
			return do(ctx, r, id)
		}),
	}
	addYesFlag(command)
	return finish(command)
}

func rotateKeyCommand() *cobra.Command {
	return keyCommand(
		"rotate",
		"Give a key a new secret, and keep its author",
		"Rotate",
		func(ctx context.Context, r *run, id string) error {
			key, err := r.api.RotateKey(ctx, id)
			return showSecret(r, "Rotated the key of", key, err)
		},
	)
}

func revokeKeyCommand() *cobra.Command {
	return keyCommand(
		"revoke",
		"Revoke a key, and keep its scores",
		"Revoke",
		func(ctx context.Context, r *run, id string) error {
			deleted, err := r.api.RevokeKey(ctx, id)
			if err != nil {
				return err
			}
			return r.show(deleted, func() { r.out.Line(success("Revoked %s", r.args[0])) })
		},
	)
}
