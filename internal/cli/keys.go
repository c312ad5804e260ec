package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
)

func keysCommand() *cobra.Command {
	return listingParent(&cobra.Command{
		Use:   "keys",
		Short: "Manage the project's people and keys",
		Long:  "Manage the project's people and keys. These need a lead's key, which div login --with-key saves.",
		Example: `  div keys
  div keys create "Reviewer A" --role reviewer
  div keys revoke "Reviewer A"`,
	}, "List the active keys", listKeys,
		createKeyCommand(), inviteCommand(), roleCommand(), resetCommand(), rotateKeyCommand(), revokeKeyCommand())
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
			table.Row(screen.Cyan.Of(key.ID), screen.Bold.Of(key.Name), screen.Plain.Of(string(key.Kind)),
				screen.Plain.Of(key.Scopes.Join(", ")), screen.Dim.Of(r.out.When(key.CreatedAt)))
		}
		table.Print()
	})
}

func createKeyCommand() *cobra.Command {
	var name, role, kind, scopes string
	roles := roleNames()
	long := "Make a key, and print only its secret on standard output. Give it a role, or a kind and scopes.\n"
	for _, role := range domain.Roles {
		long += fmt.Sprintf("\n  %-10s %s", strings.ToLower(role.Name), wrapped(role.Purpose))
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

// wrapped gives each sentence of a role's purpose a line of its own in the help.
func wrapped(purpose string) string { return strings.ReplaceAll(purpose, ". ", ".\n             ") }

func showSecret(r *run, done string, key domain.Key, err error) error {
	if err != nil {
		return err
	}
	return r.show(key, func() {
		r.note(success("%s %s (%s; %s). Its secret is shown only now:", done, key.Name, key.Kind, key.Scopes.Join(", ")))
		r.out.Line(screen.Bold.Of(key.Secret))
	})
}

// keyCommand makes a command that acts on one author, and can't be undone.
func keyCommand(verb, short string, do func(ctx context.Context, r *run, id string) error) *cobra.Command {
	command := &cobra.Command{
		Use:               verb + " KEY",
		Short:             short,
		Long:              short + ". KEY is its id, name or email.",
		Example:           "  div keys " + verb + ` "Reviewer A"`,
		Args:              takes(1, 1),
		ValidArgsFunction: completeArguments(offerKeys),
		RunE: remote(func(ctx context.Context, r *run) error {
			id, err := r.keyID(ctx, r.args[0])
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
	return keyCommand("rotate", "Give a key a new secret, and keep its author", rotateKey)
}

func rotateKey(ctx context.Context, r *run, id string) error {
	if r.mustAsk() {
		if err := r.confirm("Rotate %s? Its secret stops working at once.", r.args[0]); err != nil {
			return err
		}
	}
	key, err := r.api.RotateKey(ctx, id)
	return showSecret(r, "Rotated the key of", key, err)
}

func revokeKeyCommand() *cobra.Command {
	return keyCommand("revoke", "End an author everywhere, and keep their scores", revokeKey)
}

func revokeKey(ctx context.Context, r *run, id string) error {
	me, err := r.api.Me(ctx)
	if err != nil {
		return err
	}
	ends, err := r.api.Offboarding(ctx, id)
	if err != nil {
		return err
	}
	if me.Author.ID == id {
		r.warn("This is your own key, the one that these commands use.")
	}
	if r.mustAsk() {
		what := strings.Join(words.WhatEnds(ends), "; ")
		if err := r.confirm("Revoke %s? That ends %s.", r.args[0], what); err != nil {
			return err
		}
	}
	deleted, err := r.api.RevokeKey(ctx, id)
	if err != nil {
		return err
	}
	return r.show(deleted, func() { r.out.Line(success("Revoked %s", r.args[0])) })
}
