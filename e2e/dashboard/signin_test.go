package dashboard_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestCookieIsEncryptedAndSurvivesARestart(t *testing.T) {
	m := newTeam(t)
	for _, process := range []*testkit.Process{m.Process, testkit.Start(t, "dashboard", "--api-url", m.URL)} {
		cookie := testkit.Must(
			http.ParseSetCookie(process.PostSignIn(t, " "+m.LeadKey+"\r\n", "").Header.Get("Set-Cookie")),
		)(t)
		if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure {
			t.Errorf("over plain HTTP, want HttpOnly, Lax and not Secure: %v", cookie)
		}
		outer := strings.Split(string(testkit.Must(base64.URLEncoding.DecodeString(cookie.Value))(t)), "|")
		if inner := testkit.Must(base64.URLEncoding.DecodeString(outer[1]))(t); strings.Contains(string(inner), m.LeadKey) {
			t.Error("the cookie can be read")
		}
		process.Stop()
		process.Restart()
		page := testkit.Must(process.Try("GET", "/traces", "", nil, "Cookie", cookie.Name+"="+cookie.Value))(t)
		testkit.Equal(t, "the status after a restart", page.Status, http.StatusOK)
		testkit.Equal(t, "Cache-Control", page.Header.Get("Cache-Control"), "no-store")
		if policy := page.Header.Get(
			"Content-Security-Policy",
		); !strings.Contains(policy, "default-src 'none'") ||
			strings.Contains(policy, "unsafe") {
			t.Errorf("the policy isn't strict: %s", policy)
		}
		damaged := testkit.Must(
			process.Try("GET", "/traces?errors=true", "", nil, "Cookie", cookie.Name+"=x"+cookie.Value),
		)(t)
		testkit.Equal(t, "where a damaged cookie leads", damaged.Header.Get("Location"),
			"/signin?next=%2Ftraces%3Ferrors%3Dtrue")
	}
}

func TestBehindATLSProxy(t *testing.T) {
	t.Parallel()
	const public = "https://divergent.example.com"
	server := testkit.Serve(t, testkit.NewDatabase(t, testkit.SQLite), "--public-url", public)
	cookie := testkit.Must(
		http.ParseSetCookie(server.PostSignIn(t, server.LeadKey, "", "Origin", public).Header.Get("Set-Cookie")),
	)(t)
	testkit.Equal(t, "Secure", cookie.Secure, true)
	for method, path := range map[string]string{"GET": "/settings/tools", "POST": "/settings/invites"} {
		page := testkit.Must(server.Try(method, path, "", nil, "Cookie", cookie.Name+"="+cookie.Value, "Origin", public))(t)
		if body := string(page.Body); !strings.Contains(body, public+"/") || strings.Contains(body, "127.0.0.1") {
			t.Errorf("%s doesn't use the public address:\n%s", path, body)
		}
	}
}

func TestSignInStaysOnThisSite(t *testing.T) {
	m := newTeam(t)
	for next, want := range map[string]string{
		"/audit?name=a": "/audit?name=a", "//other.example": "/", `/\other.example`: "/",
		"https://other.example": "/", "/\t/other.example": "/", "": "/",
	} {
		testkit.Equal(t, "the redirect for "+next, m.PostSignIn(t, m.LeadKey, next).Header.Get("Location"), want)
	}
	cookie := m.PostSignIn(t, m.LeadKey, "").Header.Get("Set-Cookie")
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "https://other.example"}} {
		testkit.Equal(t, "signing in with "+header[1], m.PostSignIn(t, m.LeadKey, "", header...).Status,
			http.StatusForbidden)
		testkit.Equal(t, "a form with "+header[1],
			testkit.Must(m.Try("POST", "/sample", "", nil, append(header, "Cookie", cookie)...))(t).Status,
			http.StatusForbidden)
	}
}

func TestWrongKeysAreExplainedAndNeverShown(t *testing.T) {
	m := newTeam(t)
	b := newTab(t, m.URL)
	b.expectStatus("401|403")
	b.open("/")
	for key, problem := range map[string]string{"div_mistyped": "unknown", testkit.AddKey(t, m.lead, "Shop", "App").Secret: "can't read traces"} {
		b.fill("[name=key]", key)
		b.press("Enter")
		b.sees(".problem", problem)
		b.lacks(key)
	}
	b.signIn(m.LeadKey)
	b.click(".account summary")
	b.click("text=Sign out")
	b.at("/signin$")
	b.open("/queues")
	b.at("/signin")
}

func TestARotatedKeyReturnsToWhereItWas(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "Question", "Answer"))
	key := m.reviewer("Reviewer A")
	b := signedIn(t, m.URL, key.Secret)
	b.expectStatus("401")
	b.open(tracePath(1) + "?span=" + testkit.SpanID(1))
	key = testkit.Must(m.lead.RotateKey(t.Context(), key.ID))(t)

	b.addScore("verdict", "good", "Typed before the key ended")
	b.sees(".problem", "revoked or rotated")
	b.signIn(key.Secret)
	b.at(tracePath(1) + `\?span=` + testkit.SpanID(1))
	b.holds(".add-score [name=comment]", "Typed before the key ended")
	b.click(`button:text-is("Add score")`)
	m.stored(`verdict="good" Typed before the key ended`)

	testkit.Must(m.lead.RevokeKey(t.Context(), key.ID))(t)
	b.open("/queues")
	b.at(`/signin\?ended=true&next=%2Fqueues`)
}

func TestALeadManagesKeys(t *testing.T) {
	m := newTeam(t)
	key := m.reviewer("Reviewer A")
	b := m.leadTab()
	b.expectStatus("409")
	b.open("/settings")
	b.fill("main [name=name]", "reviewer a")
	b.press("Enter")
	b.sees(".field:has([name=name]) .problem", "belongs to an active key")
	b.holds("main [name=name]", "reviewer a")

	b.click(`[aria-label="Revoke Lead"]`)
	b.sees("#toast", "only owner")

	b.click(`[aria-label="Rotate Lead"]`)
	b.click("text=Rotate key")
	rotated := m.Client(b.text("[data-secret]"))
	b.click(`[aria-label="Revoke Reviewer A"]`)
	b.click("text=Revoke access")
	b.counts(`[aria-label="Revoke Reviewer A"]`, 0)
	b.sees("#keys", "Lead")
	testkit.Equal(t, "the keys left", len(testkit.Must(rotated.Keys(t.Context()))(t).Keys), 1)
	_, err := m.Client(key.Secret).Me(t.Context())
	testkit.Equal(t, "the revoked key is refused", domain.HasCode(err, domain.Unauthorized), true)
}

func TestApprovingALogin(t *testing.T) {
	m := newTeam(t)
	login := testkit.Must(m.Client("").StartLogin(t.Context(), domain.LoginRequest{Computer: "laptop"}))(t)
	b := newTab(t, m.URL)
	b.open(domain.LoginPath(strings.ToLower(login.Code)))
	b.fill("[name=key]", m.LeadKey)
	b.press("Enter")
	b.sees("main", login.Code, "laptop")
	b.check(b.Locator(`button:text-is("Approve")`).Dblclick())
	b.sees("main", "Approved")
	testkit.Equal(t, "the key's kind", testkit.Must(m.Client("").CollectLogin(t.Context(), login.Token))(t).Key.Kind,
		domain.Machine)

	b.expectStatus("404")
	b.open(domain.LoginPath(login.Code))
	b.sees(".problem", "used or expired")
}
