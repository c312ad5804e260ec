package cli_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestALeadSteersAQueue(t *testing.T) {
	s := newSite(t)
	s.send(testkit.Chat(1, "Hello", "Hi"), testkit.Chat(2, "Hello", "Hi"), testkit.Chat(3, "Hello", "Hi"))
	reviewer := s.Client(testkit.AddKey(t, s.api, "Ana", "reviewer").Secret)
	queues := func(args ...string) string {
		return s.lead.run(append([]string{"queues"}, args...)...)
	}
	queue := decode[domain.Queue](t, queues("create", "Q", "--criteria", "correct", "--pass-mark", "0.9", "--json"))
	queues("add", "Q", "--sample", "1", "--seed", "7")
	testkit.Contains(t, queues("gold", "Q", testkit.TraceID(3), "correct=false", "--why", "Too curt"), "gold item")
	items := decode[domain.ItemPage](t, queues("items", "Q", "--state", "open", "--json")).Items
	testkit.Equal(t, "the draw", items[0].Drawn.Seed, "7")

	testkit.Contains(t, queues("give", "Q", items[1].ID, "--to", "Ana"), "Gave 1 item")
	item := testkit.Must(reviewer.Claim(t.Context(), queue.ID))(t).Item
	testkit.Equal(t, "what Ana gets first", item.ID, items[1].ID)
	review := domain.Review{Scores: []domain.Answer{{Name: "correct", Value: domain.Bool(true)}}}
	testkit.Must(reviewer.Submit(t.Context(), queue.ID, item.ID, review))(t)

	testkit.Contains(t, queues("set-aside", "Q", "Ana"), "Set 1 review aside")
	testkit.Contains(t, queues("show", "Q"), "2 reviews", "Ana", "set aside")
	testkit.Contains(t, queues("restore", "Q", "Ana"), "Restored 1 review")
	testkit.Contains(t, queues("resume", "Q", "Ana"), "Ana can go on")
	queues("send-back", "Q", item.ID, "--note", "Look again")
	queues("remove", "Q", items[0].ID)
	testkit.Contains(t, queues("items", "Q"), "Ana reopened", "gold")

	agent := overHTTP(t, s.lead)
	progress := decode[domain.Progress](t, agent.call("get_queue_progress", arguments{"queue": queue.ID}))
	testkit.Equal(t, "progress through MCP", []int{progress.Waiting, progress.Gold, progress.ReviewsLeft}, []int{1, 1, 1})
}
