package cli_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

var codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")

func readPage(t *testing.T, name string) string {
	return string(testkit.Must(os.ReadFile(filepath.Join("..", "..", "docs", name)))(t))
}

// followPage does what a page of the manual says, in one shell, and returns what that printed.
func (s site) followPage(name string, as user) string {
	t := s.t
	page := strings.NewReplacer("http://127.0.0.1:7420", s.URL, "YOUR_KEY", s.LeadKey).Replace(readPage(t, name))
	script := "set -eo pipefail\ntrap : INT\n"
	for _, block := range codeBlock.FindAllStringSubmatch(page, -1) {
		switch language, code := block[1], block[2]; language {
		case "sh":
			script += code
		case "python":
			as.write(strings.Fields(code)[1], []byte(code)) // its first line names its file
		case "json":
			s.tryClientSettings(as, code)
		case "text":
		default:
			t.Fatalf("%s has a block of %q, which this test can't run", name, language)
		}
	}
	command := exec.Command("bash", "-c", script)
	command.Dir = as.home
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	div := as.command()
	command.Env = slices.Concat(div.Env, []string{"PATH=" + filepath.Dir(div.Path) + ":" + os.Getenv("PATH")})
	shell := testkit.Launch(t, command)
	t.Cleanup(func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) })

	// Two commands wait for a person.
	if strings.Contains(script, "\ndiv login\n") {
		s.approve(shell)
	}
	if match := regexp.MustCompile(`--follow.* > (\S+)`).FindStringSubmatch(script); match != nil {
		awaitLine := func(text string) {
			testkit.Eventually(t, match[1]+" has "+text, func() bool {
				lines, _ := os.ReadFile(filepath.Join(as.home, match[1]))
				return strings.Contains(string(lines), text)
			})
		}
		awaitLine("\n")
		score := s.score(s.lead, 1, "while-following", domain.Bool(true))
		testkit.Must(s.api.DeleteScore(t.Context(), score.TraceID, score.ID))(t)
		s.score(s.lead, 2, "kept", domain.Bool(true))
		testkit.Must(s.api.DeleteTrace(t.Context(), testkit.TraceID(3)))(t)
		awaitLine(string(domain.TraceDeleted))
		testkit.Check(t, syscall.Kill(-command.Process.Pid, syscall.SIGINT))
	}
	return shell.Succeed()
}

// tryClientSettings connects as an MCP client with these settings would.
func (s site) tryClientSettings(as user, settings string) {
	server := decode[struct {
		MCPServers map[string]struct {
			URL, Command string
			Args         []string
			Headers, Env map[string]string
		}
	}](s.t, settings).MCPServers["divergent"]
	var client agent
	if server.Command == "div" {
		command := testkit.Div(s.t, as.home, server.Args...)
		for name, value := range server.Env {
			command.Env = append(command.Env, name+"="+value)
		}
		client = connectCommand(s.t, command)
	} else {
		client = connectHTTP(s.t, server.URL, server.Headers["Authorization"], http.DefaultTransport)
	}
	testkit.Contains(s.t, client.call("list_traces", nil), testkit.TraceID(1))
}

func TestTheCommandLinePage(t *testing.T) {
	s := newSite(t)
	s.lead.write("traces.jsonl", fmt.Appendf(nil, "%s\n%s", testkit.JSONRequest(failedRun(1)...), lineOf(2)))
	s.lead.write("lead.key", []byte(s.LeadKey+"\n"))
	testkit.Contains(t, s.followPage("cli.md", s.lead.withKey("")), "the orders service timed out",
		"Deleted trace "+testkit.TraceID(1), "Logged out")
	testkit.Contains(t, s.lead.read("reviews.csv"), "Looked up the wrong order")
}

func TestTheImportPage(t *testing.T) {
	s := newSite(t)
	testkit.Contains(t, s.followPage("import.md", s.lead), "2 spans in 2 traces and 2 scores", "judge.jsonl: 1 score")
	testkit.Contains(t, s.lead.run("scores", "--name", "answer_relevance"), "Ignores the question", "Off the topic")
}

func TestTheMCPPage(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	testkit.Contains(t, s.followPage("mcp.md", s.lead), testkit.TraceID(1))
}

func TestTheScoringPage(t *testing.T) {
	s := newSite(t)
	s.send(slices.Concat(failedRun(1), failedRun(2), failedRun(3), failedRun(4))...)
	testkit.Contains(t, s.followPage("scoring.md", s.lead), "concise=true")
	testkit.Equal(t, "the result", decode[map[string]domain.Score](t, s.lead.read("current.json")),
		copyOf(t, s.lead.run("scores", "--json")))

	s.score(s.lead, 1, "later", domain.Number(2))
	s.lead.run("trace", testkit.TraceID(2), "--delete")
	mirror := exec.Command("python3", "-c",
		`import mirror; [print(score) for score, in mirror.db.execute("SELECT score FROM scores")]`)
	mirror.Dir = s.lead.home
	mirror.Env = s.lead.command().Env
	testkit.Equal(t, "the result", copyOf(t, testkit.Launch(t, mirror).Succeed()),
		copyOf(t, s.lead.run("scores", "--json")))
}
