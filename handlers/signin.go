package handlers

import (
	"strings"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/settings"
)

// SignInPage asks for a key.
func (v *Visit) SignInPage() error {
	return v.render(settings.SignIn(localPath(v.QueryParam("next")), signInNotice(v.QueryParam("ended") != "")))
}

func signInNotice(sessionEnded bool) string {
	if !sessionEnded {
		return ""
	}
	return "Your key was revoked or rotated. Sign in with a current one to carry on where you were."
}

// SignIn checks a key with the API, and keeps it in the cookie.
func (v *Visit) SignIn() error {
	// Only from the body: a key in a URL ends up in logs and history.
	key := strings.Trim(v.Request().PostFormValue("key"), " \t\r\n\"'\ufeff\u00a0\u200b")
	next := localPath(v.FormValue("next"))
	caller, err := v.api.WithKey(key).Me(v.ctx)
	if key == "" {
		err = domain.Errorf(domain.Unauthorized, "paste your key")
	} else if err == nil && !caller.Can(domain.ToReadTraces) {
		err = domain.Errorf(domain.Forbidden, "this key can't read traces; ask a lead for a reviewer's key")
	}
	if err != nil {
		shown := v.explain(err)
		return v.renderStatus(shown.Code.Status(), settings.SignIn(next, layout.Sentence(shown.Message)))
	}
	err = v.keepKey(key)
	if err != nil {
		return err
	}
	return v.goTo(next)
}

func (v *Visit) keepKey(key string) error {
	return v.site.Sessions.SignIn(v.Response(), v.Request(), key, v.isSecure())
}

// SignOut deletes the cookie.
func (v *Visit) SignOut() error {
	err := v.site.Sessions.SignOut(v.Response(), v.Request(), v.isSecure())
	if err != nil {
		return err
	}
	return v.goTo("/signin")
}

// JoinPage asks an invited reviewer for their name. Opening it doesn't use the invitation, since chat apps open links.
func (v *Visit) JoinPage() error { return v.render(settings.Join(v.Param("token"))) }

// Join trades an invitation for a key, and signs in with it.
func (v *Visit) Join() error {
	joined, err := v.api.AcceptInvite(v.ctx, domain.InviteAcceptance{Token: v.Param("token"), Name: v.text("name")})
	if err != nil {
		return err
	}
	err = v.keepKey(joined.Key.Secret)
	if err != nil {
		return err
	}
	return v.render(settings.Joined(joined))
}

// LoginPage asks whether to approve a `div login`.
func (v *Visit) LoginPage() error {
	code := v.text("code")
	if code == "" {
		return v.render(settings.LoginCode("", ""))
	}
	login, err := v.api.Login(v.ctx, code)
	if domain.HasCode(err, domain.NotFound) {
		return v.renderStatus(domain.NotFound.Status(), settings.LoginCode(code, layout.Sentence(err.Error())))
	}
	if err != nil {
		return err
	}
	return v.render(settings.LoginApproval(login))
}

// ApproveLogin approves it.
func (v *Visit) ApproveLogin() error {
	login, err := v.api.ApproveLogin(v.ctx, v.text("code"))
	if err != nil {
		return err
	}
	return v.render(settings.LoginApproved(login))
}
