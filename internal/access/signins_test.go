package access_test

import (
	"testing"
	"time"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

var (
	password    = domain.Password{Email: "a@example.com", Password: "caf\u00e9 au lait"}
	newPassword = domain.Password{Email: "a@example.com", Password: "something else"}
)

func browserOf(w *World, signedIn domain.SignedIn) Actor {
	return w.As(domain.Key{Secret: signedIn.Key})
}

func trySignIn(w *World, with domain.Password) (domain.SignedIn, error) {
	return w.Client("").SignInWithPassword(ctx, domain.PasswordSignIn{Password: with})
}

func signIn(w *World, with domain.Password) Actor {
	w.T.Helper()
	return browserOf(w, Must(trySignIn(w, with))(w.T))
}

func withPassword(w *World) Actor {
	person := w.Reviewer("Reviewer A")
	Must(person.SetPassword(ctx, domain.PasswordChange{Password: password}))(w.T)
	return person
}

func TestAPersonIsOneAuthorHoweverTheySignIn(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.Chats(1, 1)
		a := withPassword(w)
		asTyped := domain.Password{Email: " A@Example.com ", Password: "cafe\u0301 au lait"}
		byPassword := signIn(w, asTyped)
		byKey := browserOf(w, Must(a.SignInWithKey(ctx, domain.Device{Device: "Firefox"}))(t))
		first := w.Score(a, 1, "helpful", true)
		for _, browser := range []Actor{byPassword, byKey} {
			Equal(t, "the score", w.Score(browser, 1, "helpful", false).ID, first.ID)
			Equal(t, "where its key is stored", w.PlacesHolding(browser.Secret), nil)
		}
		Equal(t, "where the password is stored", w.PlacesHolding("au lait"), nil)
		Equal(t, "a session from a session", CodeOf(byKey.SignInWithKey(ctx, domain.Device{})), domain.Forbidden)

		sessions := Must(byPassword.Account(ctx))(t).SignIns
		Equal(t, "the sessions", []any{len(sessions), sessions[0].Device, sessions[1].Method},
			[]any{2, "Firefox", domain.ByPassword})
		Equal(t, "a lead ending one", CodeOf(w.Lead.EndSignIn(ctx, sessions[0].ID)), domain.NotFound)
		Must(byPassword.EndSignIn(ctx, sessions[0].ID))(t)
		Equal(t, "the ended one", CodeOf(byKey.Me(ctx)), domain.Unauthorized)
		Must(byPassword.Logout(ctx))(t)
		Equal(t, "after signing out", CodeOf(byPassword.Me(ctx)), domain.Unauthorized)
		Equal(t, "their key", CodeOf(a.Me(ctx)), "")
	})
}

func TestASessionExpires(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		browser := browserOf(w, Must(w.Lead.SignInWithKey(ctx, domain.Device{}))(t))
		w.Pass(domain.SignInLifetime - time.Second)
		Equal(t, "on its last day", CodeOf(browser.Me(ctx)), "")
		w.Pass(time.Second)
		Equal(t, "afterwards", CodeOf(browser.Me(ctx)), domain.Unauthorized)
		Equal(t, "those listed", len(Must(w.Lead.Account(ctx))(t).SignIns), 0)
	})
}

func TestChoosingAPassword(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := withPassword(w)
		set := func(by Actor, to domain.Password, current string) Reply {
			return w.Call(by, "PUT /api/me/password", AsJSON(domain.PasswordChange{Password: to, Current: current}))
		}
		short := domain.Password{Email: "b@example.com", Password: "short"}
		Refused(t, set(w.Lead, short, ""), 422, domain.InvalidRequest, "10")
		Refused(t, set(w.Lead, domain.Password{Email: "b", Password: "long enough"}, ""), 422, "invalid_request", "email")
		Refused(t, set(w.Lead, password, ""), 409, domain.Conflict, "already has an account")
		Refused(t, set(w.Judge("Judge"), password, ""), 403, domain.Forbidden, "person")
		Refused(t, set(a, newPassword, "a wrong guess"), 422, domain.InvalidRequest, "current_password")

		here := signIn(w, password)
		elsewhere := signIn(w, password)
		Must(here.SetPassword(ctx, domain.PasswordChange{Password: newPassword, Current: password.Password}))(t)
		Equal(t, "this browser", CodeOf(here.Me(ctx)), "")
		Equal(t, "the other", CodeOf(elsewhere.Me(ctx)), domain.Unauthorized)
		Equal(t, "the old password", CodeOf(trySignIn(w, password)), domain.Unauthorized)

		Must(w.NewOrg("other").Lead.SetPassword(ctx, domain.PasswordChange{Password: password}))(t)
		Equal(t, "the same email in another org", Must(signIn(w, password).Me(ctx))(t).Org.Name, "other")
		Equal(t, "and in the first", Must(signIn(w, newPassword).Me(ctx))(t).Author, a.Author)
	})
}

func TestGuessingPasswordsIsSlowed(t *testing.T) {
	w := NewWorld(t, SQLite)
	a := withPassword(w)
	_, wrong := trySignIn(w, newPassword)
	_, unknown := trySignIn(w, domain.Password{Email: "nobody@example.com", Password: password.Password})
	Equal(t, "what an unknown email is told", unknown, wrong)
	for range 9 {
		Equal(t, "a guess", CodeOf(trySignIn(w, newPassword)), domain.Unauthorized)
	}
	Equal(t, "even the right one", CodeOf(trySignIn(w, password)), domain.RateLimited)
	Equal(t, "spelled otherwise", CodeOf(trySignIn(w, domain.Password{Email: " A@example.com"})), domain.RateLimited)
	Equal(t, "their key", CodeOf(a.Me(ctx)), "")
	w.Pass(time.Minute)
	signIn(w, password)
}

func TestAResetLinkWorksOnce(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		a := withPassword(w)
		makeLink := func() domain.Link { return Must(w.Lead.CreateLink(ctx, a.ID))(t) }
		use := func(link domain.Link, chosen string) (domain.SignedIn, error) {
			request := domain.LinkSignIn{Token: link.Token, Password: domain.Password{Password: chosen}}
			return w.Client("").SignInWithLink(ctx, request)
		}
		expired := makeLink()
		w.Pass(domain.LinkLifetime)
		Equal(t, "an expired link", CodeOf(use(expired, newPassword.Password)), domain.NotFound)

		intruder := signIn(w, password)
		replaced := makeLink()
		link := makeLink()
		Equal(t, "a replaced link", CodeOf(use(replaced, newPassword.Password)), domain.NotFound)
		Equal(t, "as a key", CodeOf(w.Client(link.Token).Me(ctx)), domain.Unauthorized)
		Equal(t, "with no password", CodeOf(use(link, "")), domain.InvalidRequest)
		browser := browserOf(w, Must(use(link, newPassword.Password))(t))
		Equal(t, "who they are", Must(browser.Me(ctx))(t).Author, a.Author)
		Equal(t, "a used link", CodeOf(use(link, newPassword.Password)), domain.NotFound)
		Equal(t, "an earlier session", CodeOf(intruder.Me(ctx)), domain.Unauthorized)
		Equal(t, "the old password", CodeOf(trySignIn(w, password)), domain.Unauthorized)
		signIn(w, newPassword)
	})
}
