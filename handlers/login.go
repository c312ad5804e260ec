package handlers

import (
	"divergent/internal/domain"
	"divergent/views/account"
	"divergent/views/layout"
)

// LoginPage asks whether to approve a `div login`.
func (v *Visit) LoginPage() error {
	if !v.caller.Can(domain.ToWrite) {
		return v.renderStatus(domain.Forbidden.Status(), account.LoginNeedsLead())
	}
	code := v.text("code")
	if code == "" {
		return v.render(account.LoginCode("", ""))
	}
	login, err := v.api.Login(v.ctx, code)
	if domain.HasCode(err, domain.NotFound) {
		return v.renderStatus(domain.NotFound.Status(), account.LoginCode(code, layout.Sentence(err.Error())))
	}
	if err != nil {
		return err
	}
	return v.render(account.LoginApproval(login))
}

// ApproveLogin approves it.
func (v *Visit) ApproveLogin() error {
	login, err := v.api.ApproveLogin(v.ctx, v.text("code"))
	if err != nil {
		return err
	}
	return v.render(account.LoginApproved(login))
}

// CancelLogin ends it, so that its code is no use to anyone.
func (v *Visit) CancelLogin() error {
	if _, err := v.api.CancelLogin(v.ctx, v.text("code")); err != nil {
		return err
	}
	return v.render(account.LoginCancelled())
}
