package access_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/server"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

var allowingExample = server.ProviderOptions{Domains: []string{"example.com"}}

func TestAWrongAnswerFromTheProviderIsRefused(t *testing.T) {
	t.Parallel()
	w, p := worldWithProvider(t, SQLite, allowingExample)
	const email = "a@example.com"
	for what, changed := range map[string]claims{
		"nonce":      {"nonce": "another"},
		"no nonce":   {"nonce": nil},
		"audience":   {"aud": "another"},
		"issuer":     {"iss": p.URL + "/another"},
		"expiry":     {"exp": w.Now().Add(-time.Second).Unix()},
		"no subject": {"sub": ""},
	} {
		Equal(t, "the status with a wrong "+what, p.finish(p.trip(email, changed)).Status, 401)
	}
	for _, verified := range []any{false, "false", nil} {
		Refused(t, p.finish(p.trip(email, claims{"email_verified": verified})), 403, domain.Forbidden, "isn't verified")
	}

	mine := p.trip(email, nil)
	theirs := p.trip(email, nil)
	wrongState, wrongCode := mine, mine
	wrongState.State, wrongCode.Code = theirs.State, theirs.Code
	Refused(t, p.finish(wrongState), 401, domain.Unauthorized, "wasn't started in this browser")
	Refused(t, p.finish(wrongCode), 401, domain.Unauthorized, "refused")
	p.key = newSigningKey(t)
	Equal(t, "the status with a wrong signature", p.finish(p.trip(email, nil)).Status, 401)
	Equal(t, "who got in", len(Must(w.Lead.Candidates(ctx))(t).Keys), 0)

	p.signIn(mine)
	Refused(t, p.finish(mine), 401, domain.Unauthorized, "used already")
}

func TestAProviderThatHangsOrIsDownSaysSo(t *testing.T) {
	t.Parallel()
	options := allowingExample
	options.Patience = time.Second
	w, p := worldWithProvider(t, SQLite, options)
	start := func() Reply { return w.Call(Actor{}, "POST /api/signin/provider/start", `{"redirect_uri":"/"}`) }
	back := p.trip("a@example.com", nil)
	p.hanging.Store(true)
	Refused(t, p.finish(back), 503, domain.Unavailable, "provider isn't answering")
	Refused(t, start(), 503, domain.Unavailable, "provider isn't answering")
	p.hanging.Store(false)
	p.signIn(back)
	p.Close()
	Refused(t, start(), 503, domain.Unavailable, "provider isn't answering")
}

func TestWhoTheProviderLetsIn(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		w, p := worldWithProvider(t, engine, allowingExample)
		for _, email := range []string{"a@example.org", "a@notexample.com", "a@sub.example.com"} {
			Refused(t, p.finish(p.trip(email, nil)), 403, domain.Forbidden, "hasn't been invited")
		}

		browser, colleague := p.signIn(p.trip("A@Example.com", claims{"sub": "1", "name": "Colleague"}))
		Equal(t, "before they have a role", CodeOf(browser.Traces(ctx, domain.TraceQuery{})), domain.Forbidden)
		lead := w.As(AddKey(t, w.Lead.Client, "Lead B", "Lead"))
		Equal(t, "who is waiting", Must(lead.Candidates(ctx))(t).Keys[0].Email, "a@example.com")
		Must(lead.SetRole(ctx, colleague.Author.ID, as("Reviewer")))(t)
		Equal(t, "afterwards", CodeOf(browser.Traces(ctx, domain.TraceQuery{})), "")
		_, moved := p.signIn(p.trip("renamed@example.org", claims{"sub": "1"}))
		Equal(t, "the same subject with a new email", moved.Author, colleague.Author)
		_, heir := p.signIn(p.trip("a@example.com", claims{"sub": "2"}))
		Equal(t, "another subject with the old email", len(heir.Projects), 0)

		invite(w, domain.NewInvite{Email: "b@example.org", Scopes: domain.ToAdminister})
		_, invited := p.signIn(p.trip("b@example.org", nil))
		Equal(t, "invited by email", invited.Scopes, domain.ToAdminister)

		back := p.trip("c@example.org", nil)
		back.Invite = invite(w, domain.NewInvite{Email: "d@example.org"}).Token
		Refused(t, p.finish(back), 403, domain.Forbidden, "is for d@example.org")
		back = p.trip("c@example.org", nil)
		back.Invite = invite(w, domain.NewInvite{QueueID: w.Queue(domain.QueueChange{})}).Token
		_, annotator := p.signIn(back)
		Equal(t, "invited by a link", annotator.RoleName(), "Annotator")
		Must(w.Lead.RevokeKey(ctx, annotator.Author.ID))(t)
		Refused(t, p.finish(p.trip("c@example.org", nil)), 403, domain.Forbidden, "hasn't been invited")
	})
}

func TestAnExistingPersonConnectsTheProvider(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		w, p := worldWithProvider(t, engine, allowingExample)
		a := withPassword(w)
		Refused(t, p.finish(p.trip(password.Email, nil)), 409, domain.Conflict, "already has an account")
		Must(a.ConnectProvider(ctx, p.trip(password.Email, nil).ProviderReturn))(t)
		_, caller := p.signIn(p.trip(password.Email, nil))
		Equal(t, "who they are", caller.Author, a.Author)
		Equal(t, "someone else's identity", CodeOf(w.Lead.ConnectProvider(ctx, p.trip(password.Email, nil).ProviderReturn)),
			domain.Conflict)

		stray, _ := p.signIn(p.trip("lead@example.com", nil))
		Must(w.Lead.ConnectProvider(ctx, p.trip("lead@example.com", nil).ProviderReturn))(t)
		Equal(t, "the author from trying too early", CodeOf(stray.Me(ctx)), domain.Unauthorized)
	})
}

func TestTheProviderCanBeTheOnlyWayIn(t *testing.T) {
	t.Parallel()
	w, p := worldWithProvider(t, SQLite, server.ProviderOptions{Only: true})
	anyone := w.Client("")
	link := Must(w.Lead.CreateLink(ctx, w.Lead.ID))(t)
	for what, code := range map[string]domain.Code{
		"a key":             CodeOf(w.Lead.SignInWithKey(ctx, domain.Device{})),
		"a password":        CodeOf(trySignIn(w, password)),
		"adding a password": CodeOf(w.Lead.SetPassword(ctx, domain.PasswordChange{Password: password})),
		"a link":            CodeOf(anyone.SignInWithLink(ctx, domain.LinkSignIn{Token: link.Token, Password: password})),
		"an invitation":     CodeOf(accept(w, invite(w, domain.NewInvite{}), "Reviewer A")),
	} {
		Equal(t, what, code, domain.Forbidden)
	}
	back := p.trip("lead@example.org", nil)
	back.Link = link.Token
	_, caller := p.signIn(back)
	Equal(t, "whom a link connects", caller.Author, w.Lead.Author)
}
