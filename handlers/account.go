package handlers

import (
	"divergent/internal/domain"
	"divergent/views/account"
)

// Account shows how the visitor signs in, and where they are signed in.
func (v *Visit) Account() error {
	mine, err := v.api.Account(v.ctx)
	if err != nil {
		return err
	}
	options, err := v.api.SignInOptions(v.ctx)
	if err != nil {
		return err
	}
	return v.render(account.Page(mine, options))
}

// SetPassword adds or changes the visitor's password.
func (v *Visit) SetPassword() error {
	change := domain.PasswordChange{Password: v.password(), Current: v.secret("current_password")}
	mine, err := v.api.SetPassword(v.ctx, change)
	if err != nil {
		return err
	}
	options, err := v.api.SignInOptions(v.ctx)
	if err != nil {
		return err
	}
	return v.render(account.Body(mine, options, true))
}

// EndSignIn signs another of the visitor's browsers out. One that has ended already needs no more.
func (v *Visit) EndSignIn() error {
	_, err := v.api.EndSignIn(v.ctx, v.Param("signin"))
	if err != nil && !domain.HasCode(err, domain.NotFound) {
		return err
	}
	return v.goTo("/account")
}
