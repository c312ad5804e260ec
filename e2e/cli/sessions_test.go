package cli_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestSessionsAtTheTerminalAndThroughMCP(t *testing.T) {
	s := newSite(t)
	run := failedRun(1)
	run[1].Attributes["session.id"] = "chat/42"
	s.send(run...)

	testkit.Contains(t, s.lead.run("sessions", "--errors"), "chat/42", "Where is my refund?")
	testkit.Contains(t, s.lead.run("score", "chat/42", "resolved", "false", "--session"), "on session chat/42")
	testkit.Contains(t, s.lead.run("session", "chat/42"),
		"whole session", "Where is my refund?", "the orders service timed out", "I could not look it up.")

	s.lead.run("queues", "create", "Conversations", "--kind", "sessions", "--criteria", "resolved", "--quiet", "10m")
	testkit.Contains(t, s.lead.run("queues", "add", "Conversations", "--sessions", "chat/42"), "Added 1 item")

	for _, open := range transports {
		agent := open(t, s.lead)
		testkit.Contains(t, agent.call("list_sessions", arguments{"errors": true}), `"id":"chat/42"`)
		testkit.Contains(t, agent.call("get_session", arguments{"session": "chat/42"}), "the orders service timed out")
		score := agent.call("score_session", arguments{"session": "chat/42", "name": "resolved", "value": true})
		testkit.Equal(t, "what was scored", decode[domain.Score](t, score).Part(), domain.SessionPart("chat/42"))
	}
}
