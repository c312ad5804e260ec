package cli

import (
	"context"

	"github.com/spf13/cobra"

	"divergent/internal/cli/screen"
	"divergent/internal/client"
	"divergent/internal/domain"
)

func logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "logout",
		Short: "End this computer's key, and forget it",
		Long: `End this computer's key, and forget it. Its scores stay.

A key saved with --with-key is only forgotten, since it may be in use elsewhere.`,
		Example:           `  div logout`,
		Args:              takes(0, 0),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              local(logout),
	}
}

func logout(ctx context.Context, r *run) error {
	saved, err := loadCredentials()
	if err != nil {
		return err
	}
	server, err := saved.server()
	if err != nil {
		return err
	}
	if variable(keyVariable) != "" {
		defer r.warn("%s is set. Commands go on using that until you unset it.", keyVariable)
	}
	key := saved.Keys[server]
	if key == "" {
		r.out.Line(screen.Plain.F("You aren't logged in to %s", server))
		return nil
	}
	_, notEnded := client.New(server).WithKey(key).Logout(ctx)
	delete(saved.Keys, server)
	if err := saved.save(); err != nil {
		return err
	}
	r.out.Line(success("Logged out of %s", server))
	if notEnded != nil && !domain.HasCode(notEnded, domain.Conflict) && !domain.HasCode(notEnded, domain.Unauthorized) {
		r.warn("The key is forgotten here, but the server wasn't told: %v. "+
			"Your next login replaces it, or a lead can revoke it.", notEnded)
	}
	return nil
}
