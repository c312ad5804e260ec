package handlers

import (
	"net/http"
	"strings"

	"divergent/internal/domain"
	"divergent/views/account"
	"divergent/views/layout"
)

// SignInPage offers each way to sign in that the server allows.
func (v *Visit) SignInPage() error {
	form := account.SignInForm{Next: localPath(v.QueryParam("next")), Problem: signInNotice(v.QueryParam("ended") != "")}
	return v.showSignIn(http.StatusOK, form)
}

func signInNotice(sessionEnded bool) string {
	if !sessionEnded {
		return ""
	}
	return "You were signed out: your session ended, or your key was revoked or rotated. Sign in to carry on."
}

func (v *Visit) showSignIn(status int, form account.SignInForm) (err error) {
	form.Options, err = v.site.API.SignInOptions(v.ctx)
	if err != nil {
		return err
	}
	return v.renderStatus(status, account.SignIn(form))
}

// refuseSignIn shows the sign-in page again, with what went wrong.
func (v *Visit) refuseSignIn(err error, form account.SignInForm) error {
	shown := v.explain(err)
	form.Problem = layout.Sentence(shown.Message)
	return v.showSignIn(shown.Code.Status(), form)
}

// secret is a field of the body alone: a secret in a URL ends up in logs and history.
func (v *Visit) secret(name string) string { return v.Request().PostFormValue(name) }

// password is what a form's email and password fields hold.
func (v *Visit) password() domain.Password {
	return domain.Password{Email: v.text("email"), Password: v.secret("password")}
}

// SignIn starts a browser session with a password or a key.
func (v *Visit) SignIn() error {
	form := account.SignInForm{Next: localPath(v.FormValue("next")), Email: v.text("email")}
	var signedIn domain.SignedIn
	var err error
	if form.Email == "" {
		// A password manager that has saved a key fills it in as the password.
		signedIn, err = v.signInWithKey(v.secret("key") + v.secret("password"))
	} else {
		signedIn, err = v.api.SignInWithPassword(v.ctx, domain.PasswordSignIn{Password: v.password(), Device: v.device()})
	}
	if err != nil {
		return v.refuseSignIn(err, form)
	}
	return v.signInAndGo(signedIn, form.Next)
}

func (v *Visit) signInWithKey(pasted string) (domain.SignedIn, error) {
	key := strings.Trim(pasted, " \t\r\n\"'\ufeff\u00a0\u200b")
	if !strings.HasPrefix(key, domain.KeyPrefix) {
		return domain.SignedIn{}, domain.Errorf(domain.Unauthorized,
			"give your email and password, or paste a key, which starts with %s", domain.KeyPrefix)
	}
	api := v.site.API.WithKey(key)
	caller, err := api.Me(v.ctx)
	if err != nil {
		return domain.SignedIn{}, err
	}
	if caller.Author.Kind == domain.Machine && !caller.Can(domain.ToReadTraces.OrAnnotator()) {
		return domain.SignedIn{}, domain.Errorf(domain.Forbidden, "this key can't read traces; ask a lead for your own")
	}
	return api.SignInWithKey(v.ctx, v.device())
}

// keepSession puts a new session in the cookie, and ends the one that was there.
func (v *Visit) keepSession(signedIn domain.SignedIn) error {
	_ = v.endSession() // at worst it stays listed under Account, where it can be ended
	if err := v.site.Sessions.SignIn(v.Response(), v.Request(), signedIn.Key, v.isSecure()); err != nil {
		return err
	}
	return v.useKey(signedIn.Key)
}

func (v *Visit) signInAndGo(signedIn domain.SignedIn, next string) error {
	if err := v.keepSession(signedIn); err != nil {
		return err
	}
	if err := v.enterProject(); err != nil {
		return err
	}
	return v.goTo(next)
}

// endSession revokes the key that the cookie carries, so that a copy of the cookie is no use either.
func (v *Visit) endSession() error {
	isSignedIn, err := v.identifyIfSignedIn()
	if err != nil || !isSignedIn || v.caller.SignInID == "" {
		return err
	}
	_, err = v.api.Logout(v.ctx)
	return err
}

// identifyIfSignedIn is identify, for a page that anyone may see.
func (v *Visit) identifyIfSignedIn() (isSignedIn bool, _ error) {
	err := v.identify()
	if domain.HasCode(err, domain.Unauthorized) {
		return false, nil
	}
	return err == nil, err
}

// SignOut ends the session, and deletes the cookie even if that fails.
func (v *Visit) SignOut() error {
	notEnded := v.endSession()
	v.caller = domain.Caller{}
	if err := v.site.Sessions.SignOut(v.Response(), v.Request(), v.isSecure()); err != nil {
		return err
	}
	if notEnded != nil {
		return domain.Errorf(domain.Unavailable,
			"this browser is signed out, but the server couldn't be told; later, end its session under Account")
	}
	if next := v.FormValue("next"); next != "" {
		return v.goTo(localPath(next))
	}
	return v.goTo("/signin")
}

// LinkPage asks a link's holder for a new password. Opening it doesn't use the link, since chat apps open links.
func (v *Visit) LinkPage() error {
	link, err := v.api.Link(v.ctx, v.Param("token"))
	if err != nil {
		return v.explainLink("This link no longer works", err)
	}
	options, err := v.api.SignInOptions(v.ctx)
	if err != nil {
		return err
	}
	return v.render(account.Link(v.Param("token"), link, options))
}

// explainLink is the page for a link or an invitation that can't be used.
func (v *Visit) explainLink(title string, err error) error {
	if !domain.HasCode(err, domain.NotFound) && !domain.HasCode(err, domain.Conflict) {
		return err
	}
	problem := domain.AsError(err)
	return v.renderStatus(problem.Code.Status(), account.DeadLink(title, problem))
}

// UseLink signs a link's holder in.
func (v *Visit) UseLink() error {
	request := domain.LinkSignIn{Token: v.Param("token"), Password: v.password(), Device: v.device()}
	signedIn, err := v.api.SignInWithLink(v.ctx, request)
	if err != nil {
		return err
	}
	return v.signInAndGo(signedIn, "/")
}
