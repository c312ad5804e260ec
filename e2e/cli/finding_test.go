package cli_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestViewsAndMatchesAtTheTerminalAndThroughMCP(t *testing.T) {
	s := newSite(t)
	s.send(failedRun(1)...)
	s.send(testkit.Chat(2, "Hello", "Hi"))
	failed := testkit.TraceID(1)
	s.lead.run("score", failed, "correct", "false", "--comment", "It gives up without a retry.")
	testkit.Contains(t, s.lead.run("traces", "--q", "retry"), "MATCH", "comment: ", "without a retry.")

	s.lead.run("views", "create", "Failures", "--errors", "--sort", "tokens")
	s.lead.run("views", "rename", "failures", "Slow failures")
	s.lead.run("views", "update", "Slow failures", "--sort", "duration")
	testkit.Contains(t, s.lead.run("views"), "Slow failures", "--errors=true --sort=duration")
	page := decode[domain.TracePage](t, s.lead.run("traces", "--view", "slow failures", "--json"))
	testkit.Equal(t, "the view's traces", []any{len(page.Traces), page.Traces[0].ID}, []any{1, failed})

	for name, open := range transports {
		agent := open(t, s.lead)
		testkit.Contains(t, agent.call("list_traces", arguments{"view": "Slow failures", "q": "retry"}),
			`"where":"comment"`, `"text":"retry"`)
		agent.call("create_view", arguments{"name": name, "filter": arguments{"min_tokens": 1000000}})
		testkit.Contains(t, agent.call("list_views", nil), `"min_tokens":1000000`)
		testkit.Contains(t, agent.call("list_traces", arguments{"view": name}), `"traces":[]`)
		s.lead.run("views", "delete", name, "--yes")
	}
	testkit.Equal(t, "views left", len(decode[domain.Views](t, s.lead.run("views", "--json")).Views), 1)
}
