package dashboard_test

import (
	"net/http"
	"regexp"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func firstLink(server *testkit.Process) string {
	return regexp.MustCompile(`/signin/link/\w+`).FindString(server.Output.String())
}

func (b *tab) signOut() {
	b.t.Helper()
	b.click(".account summary")
	b.click("text=Sign out")
	b.at("/signin$")
}

func (b *tab) givePassword(email, password string) {
	b.t.Helper()
	b.fill("[name=email]", email)
	b.fill("[name=password]", password)
	b.press("Enter")
}

func (b *tab) cookie() string {
	for _, cookie := range testkit.Must(b.Context().Cookies())(b.t) {
		if cookie.HttpOnly {
			return cookie.Name + "=" + cookie.Value
		}
	}
	return ""
}

func TestFromTheFirstLinkToAPassword(t *testing.T) {
	m := newTeam(t)
	b := newTab(t, m.URL)
	b.expectStatus("401|404|422")
	b.open(firstLink(m.Process))
	b.press("Enter")
	b.sees(".topbar", "Lead")
	b.open(firstLink(m.Process))
	b.sees("main", "no longer works")

	b.open("/account")
	b.givePassword("lead@example.com", "short")
	b.sees(".field:has([name=password]) .problem", "10 to 200")
	b.givePassword("lead@example.com", "long enough")
	b.sees("main", "Password saved")

	copied := b.cookie()
	statusWith := func(cookie string) int {
		return testkit.Must(m.Try("GET", "/queues", "", nil, "Cookie", cookie))(t).Status
	}
	testkit.Equal(t, "a copy of the cookie", statusWith(copied), http.StatusOK)
	b.signOut()
	testkit.Equal(t, "the copy after signing out", statusWith(copied), http.StatusSeeOther)

	b.givePassword("lead@example.com", "a wrong guess")
	b.sees(".problem", "don't match")
	b.holds("[name=email]", "lead@example.com")
	b.lacks("a wrong guess")
	b.givePassword("Lead@Example.com", "long enough")
	b.sees(".topbar", "Lead")

	elsewhere := m.SignIn(t, m.LeadKey)
	b.open("/account")
	b.click("text=End session")
	b.counts("text=End session", 0)
	testkit.Equal(t, "the session that was ended", statusWith(elsewhere), http.StatusSeeOther)
}

func TestALeadResetsAPasswordAndOffboards(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "Question", "Answer"))
	queue := m.addQueue(domain.QueueChange{})
	leaver := testkit.AddKey(t, m.lead, "Lead B", "Lead")
	m.score(leaver.Secret, 1, "correct", domain.Bool(true), "")
	lead := m.leadTab()
	lead.open("/settings/keys")
	lead.click(`[aria-label="Reset link for Lead B"]`)
	b := newTab(t, m.URL)
	b.open(lead.text("dialog [data-secret]"))
	b.givePassword("b@example.com", "long enough")
	b.sees(".topbar", "Lead B")
	b.open("/queues/" + queue.ID + "/review")

	login := testkit.Must(m.lead.StartLogin(t.Context(), domain.LoginRequest{Computer: "laptop"}))(t)
	b.open(domain.LoginPath(login.Code))
	b.click(`button:text-is("Cancel")`)
	b.sees("main", "Cancelled")
	_, err := m.lead.ApproveLogin(t.Context(), login.Code)
	testkit.Equal(t, "whether the cancelled code is gone", domain.HasCode(err, domain.NotFound), true)

	b.open("/settings/keys")
	b.click(`[aria-label="Revoke Lead B"]`)
	b.sees("dialog[open]", "This is you", "the password", "1 browser session", "1 queue item")
	b.click("text=Revoke access")
	b.at("/signin$")

	m.score(m.reviewer("Lead B").Secret, 1, "correct", domain.Bool(false), "")
	lead.open("/audit/reviewers?name=correct")
	lead.counts(`tbody th:has-text("Lead B")`, 2)
	lead.counts(`tbody th:has-text("former")`, 1)
}

func TestASignedInPersonAcceptsAnInvitationAsThemselves(t *testing.T) {
	m := newTeam(t)
	ctx := t.Context()
	testkit.Must(m.lead.CreateProject(ctx, domain.NewProject{Name: "Support"}))(t)
	support := team{m.Process, t, m.lead.InProject("support")}
	m.Send(t, testkit.AddKey(t, support.lead, "Shop", "App").Secret, testkit.Chat(1, "Question", "Answer"))
	queue := support.addQueue(domain.QueueChange{})
	invite := testkit.Must(support.lead.CreateInvite(ctx, domain.NewInvite{QueueID: queue.ID}))(t)

	b := signedIn(t, m.URL, m.reviewer("Reviewer A").Secret)
	b.counts(".projects", 0)
	b.open(domain.InvitePath(invite.Token))
	b.click("text=Join as Reviewer A")
	b.at("/p/support/queues/" + queue.ID + "/review")
	b.sees("#pane", "Question")
	b.counts(`.topbar nav a`, 2) // Home and Queues
	b.click(".projects summary")
	b.click(`.projects a:has-text("Default")`)
	b.at(m.URL + "/traces$")

	b.open(tracePath(1) + "?span=" + testkit.SpanID(1))
	b.at("/p/support" + tracePath(1) + `\?span=`)
	b.sees("#pane", "Question")
}

func TestALongProjectNameLeavesEveryTabOnAPhone(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.open("/settings/projects")
	b.fill(`form[hx-post$="/settings/projects"] [name=name]`, "Customer support in Europe")
	b.press("Enter")
	b.sees(".topbar .projects > summary", "Customer support")
	b.check(b.SetViewportSize(390, 800))
	b.until(`(nav => nav.scrollWidth <= nav.clientWidth)(document.querySelector(".topbar nav"))`)
}
