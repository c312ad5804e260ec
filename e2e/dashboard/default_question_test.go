package dashboard_test

import (
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestAQueuesQuestionIsNotTheDefaultOnOtherKindsOfTrace(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	m.addQueue(domain.QueueChange{})
	other := testkit.Chat(2, "Translate this", "Done")
	other.Name = "translator"
	m.send(other, testkit.Chat(3, "Not in the queue", "Answer"))

	b := m.leadTab()
	b.open(tracePath(3))
	b.counts(".question", 3)
	b.open(tracePath(2))
	b.counts(".question", 0)
	b.click(`:text("Show 3 more scores")`)
	b.counts(".question", 3)
}
