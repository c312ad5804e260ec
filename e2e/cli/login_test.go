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
	return login.Succeed()
}

func (s site) approve(login testkit.Running) {
	awaitText(s.t, login.Out, "Waiting")
	testkit.Must(s.api.ApproveLogin(s.t.Context(), loginCode.FindStringSubmatch(login.Out.String())[1]))(s.t)
}

func (u user) savedKey(server string) string {
	return decode[struct{ Keys map[string]string }](u.t, u.read(credentialsFile)).Keys[server]
}

func TestLoginSavesAPrivateMachineKeyAndKeepsItsAuthor(t *testing.T) {
	s := newSite(t)
	me := s.lead.withKey("").at("")
	shown := s.logIn(me, "--api-url", s.URL+"/")
	testkit.Contains(t, shown, s.URL+domain.LoginPath(loginCode.FindStringSubmatch(shown)[1]), "Logged in")
	first := decode[domain.Caller](t, me.run("whoami", "--json"))
	firstKey := me.savedKey(s.URL)
	testkit.Equal(t, "the result", first.Author.Kind, domain.Machine)
	testkit.Equal(t, "the result", first.Scopes, domain.Permissions{domain.ScopeRead, domain.ScopeWrite})
	testkit.Lacks(t, shown+me.run("whoami"), firstKey)

	path := filepath.Join(me.home, credentialsFile)
	testkit.Equal(t, "the result", testkit.Must(os.Stat(path))(t).Mode(), 0o600)
	testkit.Check(t, os.Chmod(path, 0o644))
	s.logIn(me)
	testkit.Equal(t, "the result", testkit.Must(os.Stat(path))(t).Mode(), 0o600)
	testkit.Contains(t, me.withKey(firstKey).fail("whoami"), "unauthorized")

	secondKey := me.savedKey(s.URL)
	me.run("logout")
	testkit.Lacks(t, me.read(credentialsFile), secondKey)
	testkit.Contains(t, me.withKey(secondKey).fail("whoami"), "unauthorized")
	testkit.Contains(t, me.fail("whoami"), "div login")

	s.logIn(me)
	testkit.Equal(t, "the result", decode[domain.Caller](t, me.run("whoami", "--json")).Author, first.Author)
}

func TestLoginShowsThePublicAddress(t *testing.T) {
	s := newSite(t, "--public-url", "https://divergent.example.com")
	testkit.Contains(t, s.logIn(s.lead.withKey("")), "https://divergent.example.com/cli?code=")
}

func TestLoginWithKeyChecksItAndLogoutOnlyForgetsIt(t *testing.T) {
	s := newSite(t)
	me := s.lead.withKey("")
	testkit.Contains(t, me.piping("div_wrong\n").fail("login", "--with-key"), "unauthorized")
	testkit.Contains(t, me.fail("login", "--with-key"), "no key came")
	me.piping("\ufeff"+s.LeadKey+"\r\n").run("login", "--with-key")
	testkit.Contains(t, me.run("whoami"), "admin")
	testkit.Contains(t, s.addUser("Reviewer A", "reviewer").run("whoami"), "Reviewer A", "DIVERGENT_API_KEY")

	logout := me.start("logout")
	logout.Succeed()
	testkit.Equal(t, "the result", logout.Errors.String(), "")
	testkit.Contains(t, me.fail("whoami"), "no key")
	s.lead.run("whoami")
}

func TestASavedKeyGoesToNoOtherServer(t *testing.T) {
	s := newSite(t)
	s.lead.withKey("").piping(s.LeadKey).run("login", "--with-key")
	var requests atomic.Int32
	elsewhere := s.behind(func(http.ResponseWriter, *http.Request) bool { requests.Add(1); return false }).withKey("")
	for _, command := range []string{"whoami", "traces", "mcp"} {
		testkit.Contains(t, elsewhere.fail(command), "no key for "+elsewhere.url)
	}
	elsewhere.run("logout")
	testkit.Equal(t, "the result", requests.Load(), 0)
	testkit.Equal(t, "the result", elsewhere.savedKey(s.URL), s.LeadKey)
}

func TestFailuresSayWhatToDo(t *testing.T) {
	s := newSite(t)
	testkit.Contains(t, s.lead.withKey("").fail("traces"), "div login", "DIVERGENT_API_KEY")
	testkit.Contains(t, s.lead.withKey("div_wrong").fail("traces"), "unauthorized", "came from DIVERGENT_API_KEY")
	testkit.Contains(t, s.addUser("App", "app").fail("traces"), "forbidden", "traces:read")
	testkit.Contains(t, s.lead.at("localhost:7420").fail("traces"), "DIVERGENT_API_URL must be an address")
	testkit.Contains(t, s.lead.fail("tracse"), "traces")
	testkit.Contains(t, s.lead.fail("keys", "remove"), `no command "remove"`)
	testkit.Contains(t, s.lead.fail("traces", "--since", "lately"), "--since must be")
	testkit.Contains(t, s.lead.fail("traces", "--limit", "0"), "from 1 to 200")
	s.Stop()
	file := s.lead.write("trace.pb", testkit.Request(failedRun(1)...))
	for _, args := range [][]string{{"traces"}, {"login"}, {"export"}, {"import", file}, {"scores", "--changes"}} {
		testkit.Contains(t, s.lead.fail(args...), "can't reach Divergent at "+s.URL, "div serve", "DIVERGENT_API_URL")
	}
}
