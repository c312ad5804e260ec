package dashboard_test

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/client"
	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// underReview starts a server behind a proxy that passes on only /review, with or without that part of the path.
func underReview(t *testing.T, strips bool) (m team, public string) {
	t.Parallel()
	mux := http.NewServeMux()
	proxy := httptest.NewServer(mux)
	t.Cleanup(proxy.Close)
	public = proxy.URL + "/review"
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite), "--public-url", public+"/")
	var forward http.Handler = httputil.NewSingleHostReverseProxy(testkit.Must(url.Parse(server.URL))(t))
	if strips {
		forward = http.StripPrefix("/review", forward)
	}
	mux.Handle("/review/", forward)
	return team{server, t, client.New(public).WithKey(server.LeadKey)}, public
}

func TestReviewingInAProjectUnderAPath(t *testing.T) {
	for name, strips := range map[string]bool{"kept": false, "stripped": true} {
		t.Run(name, func(t *testing.T) {
			m, public := underReview(t, strips)
			testkit.Must(m.lead.CreateProject(t.Context(), domain.NewProject{Name: "Support"}))(t)
			m.lead = m.lead.InProject("support")
			app := testkit.AddKey(t, m.lead, "Shop", "App")
			testkit.NewSite(public).Send(t, app.Secret, testkit.Chat(1, `See href="/etc"`, "Answer"))
			m.addCriteria()

			b := newTab(t, public) // which fails the test on a request outside the path, or a 404
			b.open(public + "/p/support/traces?q=answer")
			b.signIn(m.LeadKey)
			b.at(`/review/p/support/traces\?q=answer$`)
			b.press("j", "Enter")
			b.at("/review/p/support" + tracePath(1))
			b.sees("#pane", `See href="/etc"`)
			b.press("y")
			m.stored("correct=true")
			b.click(".tree-row:last-child")
			b.sees(".span-head", "chat")
			b.at("/review/p/support" + tracePath(1) + `\?.*span=`)
			b.evaluate(`document.activeElement.blur()`)
			b.press("/")
			testkit.Must(b.ExpectResponse("**/review/p/support/traces/*/find*", func() error {
				return b.Keyboard().Type("answer")
			}))(t)
			b.open(public + "/p/support/settings/keys")
			b.click("text=Invite a reviewer")
			b.click("text=Make a link")
			b.sees("[data-secret]", public+"/join/")
			b.press("Escape")
			b.signOut()
		})
	}
}

// Each address that a screen holds must have been rewritten, in whatever attribute it is.
func TestNoScreenHoldsAnAddressOutsideThePath(t *testing.T) {
	m, public := underReview(t, false)
	b := newTab(t, public)
	b.expectStatus("404")
	b.open(public + "/signin")
	b.signIn(m.LeadKey)
	b.OnResponse(func(response playwright.Response) {
		if response.Status() == http.StatusNotFound && !response.Request().IsNavigationRequest() {
			b.note("nothing at " + response.URL())
		}
	})
	for _, s := range sampleScreens(m) {
		s.path = public + s.path
		b.show(s)
		strays := b.evaluate(`() => [...document.querySelectorAll("*")].flatMap((element) => [...element.attributes])
			.filter(({name, value}) => /^\/\w/.test(value) && !value.startsWith("/review/"))
			.filter(({name}) => !["value", "data-draft", "data-copy"].includes(name))
			.map(({name, value}) => name + "=" + value).join(" ")`)
		testkit.Equal(t, "what "+strings.TrimPrefix(s.path, public)+" holds", strays, "")
	}
}
