package cli_test

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"sync/atomic"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const credentialsFile = ".config/divergent/credentials.json"

var loginCode = regexp.MustCompile(`Your code is (\S+)\n`)

// logIn runs div login, and has the lead approve it.
func (s site) logIn(u user, flags ...string) (stdout string) {
	login := u.start(append([]string{"login"}, flags...)...)
	s.approve(login)
	return login.succeed()
}

func (s site) approve(login running) {
	awaitText(s.t, login.out, "Waiting")
	testkit.Must(s.api.ApproveLogin(s.t.Context(), loginCode.FindStringSubmatch(login.out.String())[1]))(s.t)
}

func (u user) savedKey(server string) string {
	return decode[struct{ Keys map[string]string }](u.t, u.read(credentialsFile)).Keys[server]
}

func TestLoginSavesAPrivateMachineKeyAndKeepsItsAuthor(t *testing.T) {
	s := newSite(t)
	me := s.lead.withKey("").at("")
	shown := s.logIn(me, "--api-url", s.URL+"/")
	wantText(t, shown, s.URL+domain.LoginPath(loginCode.FindStringSubmatch(shown)[1]), "Logged in")
	first := decode[domain.Caller](t, me.run("whoami", "--json"))
	firstKey := me.savedKey(s.URL)
	wantEqual(t, first.Author.Kind, domain.Machine)
	wantEqual(t, first.Scopes, domain.Permissions{domain.ScopeRead, domain.ScopeWrite})
	wantNoText(t, shown+me.run("whoami"), firstKey)

	path := filepath.Join(me.home, credentialsFile)
	wantEqual(t, testkit.Must(os.Stat(path))(t).Mode(), 0o600)
	testkit.Check(t, os.Chmod(path, 0o644))
	s.logIn(me)
	wantEqual(t, testkit.Must(os.Stat(path))(t).Mode(), 0o600)
	wantText(t, me.withKey(firstKey).fail("whoami"), "unauthorized")

	secondKey := me.savedKey(s.URL)
	me.run("logout")
	wantNoText(t, me.read(credentialsFile), secondKey)
	wantText(t, me.withKey(secondKey).fail("whoami"), "unauthorized")
	wantText(t, me.fail("whoami"), "div login")

	s.logIn(me)
	wantEqual(t, decode[domain.Caller](t, me.run("whoami", "--json")).Author, first.Author)
}

func TestLoginShowsThePublicAddress(t *testing.T) {
	s := newSite(t, "--public-url", "https://divergent.example.com")
	wantText(t, s.logIn(s.lead.withKey("")), "https://divergent.example.com/cli?code=")
}

func TestLoginWithKeyChecksItAndLogoutOnlyForgetsIt(t *testing.T) {
	s := newSite(t)
	me := s.lead.withKey("")
	wantText(t, me.piping("div_wrong\n").fail("login", "--with-key"), "unauthorized")
	wantText(t, me.fail("login", "--with-key"), "no key came")
	me.piping("\ufeff"+s.LeadKey+"\r\n").run("login", "--with-key")
	wantText(t, me.run("whoami"), "admin")
	wantText(t, s.addUser("Reviewer A", "reviewer").run("whoami"), "Reviewer A", "DIVERGENT_API_KEY")

	logout := me.start("logout")
	logout.succeed()
	wantEqual(t, logout.err.String(), "")
	wantText(t, me.fail("whoami"), "no key")
	s.lead.run("whoami")
}

func TestASavedKeyGoesToNoOtherServer(t *testing.T) {
	s := newSite(t)
	s.lead.withKey("").piping(s.LeadKey).run("login", "--with-key")
	var requests atomic.Int32
	elsewhere := s.behind(func(http.ResponseWriter, *http.Request) bool { requests.Add(1); return false }).withKey("")
	for _, command := range []string{"whoami", "traces", "mcp"} {
		wantText(t, elsewhere.fail(command), "no key for "+elsewhere.url)
	}
	elsewhere.run("logout")
	wantEqual(t, requests.Load(), 0)
	wantEqual(t, elsewhere.savedKey(s.URL), s.LeadKey)
}

func TestFailuresSayWhatToDo(t *testing.T) {
	s := newSite(t)
	wantText(t, s.lead.withKey("").fail("traces"), "div login", "DIVERGENT_API_KEY")
	wantText(t, s.lead.withKey("div_wrong").fail("traces"), "unauthorized", "came from DIVERGENT_API_KEY")
	wantText(t, s.addUser("App", "app").fail("traces"), "forbidden", "traces:read")
	wantText(t, s.lead.at("localhost:7420").fail("traces"), "DIVERGENT_API_URL must be an address")
	wantText(t, s.lead.fail("tracse"), "traces")
	wantText(t, s.lead.fail("keys", "remove"), `no command "remove"`)
	wantText(t, s.lead.fail("traces", "--since", "lately"), "--since must be")
	wantText(t, s.lead.fail("traces", "--limit", "0"), "from 1 to 200")
	s.Stop()
	file := s.lead.write("trace.pb", testkit.Request(failedRun(1)...))
	for _, args := range [][]string{{"traces"}, {"login"}, {"export"}, {"import", file}, {"scores", "--changes"}} {
		wantText(t, s.lead.fail(args...), "can't reach Divergent at "+s.URL, "div serve", "DIVERGENT_API_URL")
	}
}
