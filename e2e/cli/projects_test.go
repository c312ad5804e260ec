package cli_test

import (
	"net/http"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestCommandsWorkInTheProjectThatIsNamed(t *testing.T) {
	s := newSite(t)
	testkit.Contains(t, s.lead.run("projects", "create", "Support bot"), "--project support-bot")
	app := strings.TrimSpace(s.lead.run("keys", "create", "Shop", "--role", "app", "--project", "support-bot"))
	s.Send(t, app, testkit.Chat(1, "Question", "Answer"))
	testkit.Lacks(t, s.lead.run("traces", "--json"), testkit.TraceID(1))
	testkit.Contains(t, s.lead.run("--project", "support-bot", "traces", "--json"), testkit.TraceID(1))
	s.lead.run("score", "--project", "support-bot", testkit.TraceID(1), "tone", "-1")
	byVariable := s.lead.command("whoami")
	byVariable.Env = append(byVariable.Env, "DIVERGENT_PROJECT=support-bot")
	testkit.Contains(t, string(testkit.Must(byVariable.Output())(t)), "support-bot")

	reviewer := s.addUser("Reviewer A", "reviewer")
	testkit.Contains(t, reviewer.fail("traces", "--project", "support-bot"), "not_found", "support-bot")
	s.lead.run("keys", "role", "reviewer a", "annotator", "--project", "support-bot")
	testkit.Contains(t, reviewer.run("projects"), "default", "Reviewer", "support-bot", "Annotator")
	s.lead.run("keys", "role", "reviewer a", "none", "--project", "support-bot")
	testkit.Lacks(t, reviewer.run("projects"), "support-bot")

	for _, args := range [][]string{{"keys", "invite", "--role", "lead"}, {"keys", "reset", "Reviewer A"}} {
		path := strings.TrimPrefix(strings.TrimSpace(s.lead.run(args...)), s.URL)
		testkit.Equal(t, "the status of the link", testkit.Must(s.Try("GET", path, "", nil))(t).Status, http.StatusOK)
	}
	s.lead.run("keys", "create", "Lead B", "--role", "lead")
	asked, _ := s.lead.piping("n\n").onTerminal(200, "keys", "revoke", "Lead")
	testkit.Contains(t, asked, "owner")
	s.lead.run("keys", "role", "Lead B", "owner")
	asked, _ = s.lead.piping("n\n").onTerminal(200, "keys", "revoke", "Lead")
	testkit.Contains(t, asked, "your own key", "access to Default, Support bot")
}

func TestMCPTakesAProjectAndRefusesAForeignOrigin(t *testing.T) {
	s := newSite(t)
	testkit.Must(s.api.CreateProject(t.Context(), domain.NewProject{Name: "Support"}))(t)
	s.Send(t, testkit.AddKey(t, s.api.InProject("support"), "Shop", "App").Secret, testkit.Chat(1, "Question", "Answer"))
	list := func(headers ...string) testkit.Reply {
		headers = append(headers, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
		return testkit.Must(s.Try("POST", "/mcp", s.LeadKey, []byte(toolCall(1, "list_traces", "{}")), headers...))(t)
	}
	testkit.Lacks(t, string(list().Body), testkit.TraceID(1))
	testkit.Contains(t, string(list(domain.ProjectHeader, "support").Body), testkit.TraceID(1))
	testkit.Equal(t, "an unknown project", list(domain.ProjectHeader, "other").Status, http.StatusNotFound)
	for origin, status := range map[string]int{s.URL: 200, "https://other.example": 403, "null": 403} {
		testkit.Equal(t, "the status from "+origin, list("Origin", origin).Status, status)
	}
}
