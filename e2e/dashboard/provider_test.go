package dashboard_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/browser"
)

// company is a team whose people sign in through npm's oidc-provider, in a dashboard that runs by itself.
type company struct {
	team
	dashboard *testkit.Process
	issuer    string
	provider  *exec.Cmd
}

func newCompany(t *testing.T, flags ...string) company {
	t.Parallel()
	port := fmt.Sprint(testkit.Must(testkit.FreePort())(t))
	c := company{issuer: "http://127.0.0.1:" + port}
	flags = append(flags, "--oidc-issuer", c.issuer, "--oidc-client-id", "divergent", "--oidc-name", "Example")
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite), flags...)
	server.Stop()
	server.Env = []string{"DIVERGENT_OIDC_CLIENT_SECRET=only-for-tests"}
	server.Restart()
	c.team = team{server, t, server.Lead()}
	c.dashboard = testkit.Start(t, "dashboard", "--api-url", server.URL)

	module := testkit.Must(browser.Tool("provider/node_modules/oidc-provider/lib/index.js"))(t)
	c.provider = exec.Command("node", "testdata/provider.mjs", module, port, c.dashboard.URL+domain.ProviderPath)
	running := testkit.Launch(t, c.provider)
	testkit.Eventually(t, "the provider listens", func() bool {
		return strings.Contains(running.Out.String(), "listening")
	})
	return c
}

func (c company) newTab() *tab {
	b := newTab(c.t, c.dashboard.URL)
	b.expected = append(b.expected, regexp.MustCompile(`^a request to `+regexp.QuoteMeta(c.issuer)+`/`))
	return b
}

func (b *tab) throughProvider(button, email string) {
	b.t.Helper()
	b.click(`button:has-text("` + button + `")`)
	b.fill("[name=login]", email)
	b.press("Enter")
}

func TestSigningInThroughARealProvider(t *testing.T) {
	c := newCompany(t, "--oidc-domains", "example.com")
	c.send(testkit.Chat(1, "Question", "Answer"))
	b := c.newTab()
	b.expectStatus("401|403")
	callbacks := make(chan playwright.Request, 10)
	b.OnRequest(func(request playwright.Request) {
		if strings.HasPrefix(request.URL(), c.dashboard.URL+domain.ProviderPath) {
			callbacks <- request
		}
	})
	b.open(tracePath(1))
	b.throughProvider("Continue with Example", "colleague@example.com")
	b.sees("main", "No access yet", "colleague")

	lead := c.newTab()
	lead.open("/signin")
	lead.signIn(c.LeadKey)
	lead.open("/settings/keys")
	lead.click(`[aria-label="Give a role to colleague"]`)
	lead.click("dialog [value=Reviewer]")
	lead.click("text=Save role")
	lead.sees("#keys table", "colleague@example.com", "Reviewer")
	b.reload()
	b.sees("#pane", "Question")

	callback := <-callbacks
	cookies := testkit.Must(callback.HeaderValue("Cookie"))(t)
	path := strings.TrimPrefix(callback.URL(), c.dashboard.URL)
	replayed := testkit.Must(c.dashboard.Try("GET", path, "", nil, "Cookie", cookies))(t)
	testkit.Contains(t, string(replayed.Body), "used already")
	b.open(path)
	b.sees("main", "Signing in failed", "wasn't started in this browser")

	lead.open("/account")
	lead.throughProvider("Connect", "lead@example.org")
	lead.sees("main", "Connected")
	lead.signOut()
	lead.click("text=Continue with Example") // the provider remembers them
	lead.sees(".topbar", "Lead")

	for email, problem := range map[string]string{
		"unverified@example.com": "isn't verified", "stranger@example.org": "hasn't been invited", "": "was cancelled",
	} {
		other := c.newTab()
		other.expectStatus("403")
		other.open("/signin")
		other.throughProvider("Continue with Example", email)
		other.sees(".problem", problem)
	}

	lead.signOut()
	lead.expectStatus("503")
	testkit.Check(t, c.provider.Process.Kill())
	lead.click("text=Continue with Example")
	lead.sees(".problem", "provider isn't answering")
}

func TestAServerThatAllowsOnlyTheProvider(t *testing.T) {
	c := newCompany(t, "--oidc-only")
	lead := c.newTab()
	lead.open("/signin")
	lead.counts("input[type=password]", 0)
	lead.open(firstLink(c.Process))
	lead.throughProvider("Continue with Example", "lead@example.org")
	lead.sees(".topbar", "Lead")

	c.send(testkit.Chat(1, "Question", "Answer"))
	queue := c.addQueue(domain.QueueChange{})
	invite := testkit.Must(c.lead.CreateInvite(t.Context(), domain.NewInvite{QueueID: queue.ID}))(t)
	invited := c.newTab()
	invited.open(domain.InvitePath(invite.Token))
	invited.counts("input[type=password]", 0)
	invited.throughProvider("Continue with Example", "contractor@example.net")
	invited.at("/review")
	invited.sees("#pane", "Question")
}
