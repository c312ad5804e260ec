package cli_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestPairsFromTheTerminal(t *testing.T) {
	s := newSite(t)
	for i, version := range []string{"1.0", "2.0", "2.0"} {
		span := testkit.Chat(uint64(i+1), []string{"Why?", "Why?", "How?"}[i], "Because.")
		span.Resource = testkit.Attributes{"service.version": version}
		s.send(span)
	}
	old := testkit.TraceID(1)
	current := testkit.TraceID(2)
	made, _ := s.lead.onTerminal(120, "queues", "create", "Releases", "--kind", "pairs", "--criteria", "better")
	testkit.Contains(t, made, "Fill it with: div queues pair")
	added := s.lead.run("queues", "pair", "Releases", "--a", "1.0", "--b", "2.0")
	testkit.Contains(t, added, "Added 1 pair", "0 traces of A and 1 of B")
	testkit.Contains(t, s.lead.piping(current+","+old).run("queues", "pair", "Releases", "-"), "1 already there")
	testkit.Contains(t, s.lead.fail("queues", "pair", "Releases", old, current), "comma")

	testkit.Contains(t, s.lead.run("prefer", current, old, "better", "a"), "Set better: "+current)
	listed := decodeLines[domain.Preference](t, s.lead.run("preferences", "--name", "better", "--json"))
	testkit.Equal(t, "as first given", []string{listed[0].A, listed[0].Value}, []string{old, "b"})
	testkit.Contains(t, s.lead.run("agreement", "better"), "win rate", "100")
	s.lead.run("prefer", "--delete", listed[0].ID)
	testkit.Equal(t, "afterwards", s.lead.run("preferences", "--json"), "")
}
