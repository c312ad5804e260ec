package dashboard_test

import (
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func (m team) yesOrNoQueue(change domain.QueueChange) domain.Queue {
	queue := m.addQueue(change)
	return m.edit(queue, domain.QueueChange{Criteria: &[]string{"correct"}})
}

func (m team) edit(queue domain.Queue, change domain.QueueChange) domain.Queue {
	return testkit.Must(m.lead.UpdateQueue(m.t.Context(), queue.ID, change))(m.t)
}

func (b *tab) choose(selector, label string) {
	_, err := b.field(selector).SelectOption(playwright.SelectOptionValues{Labels: &[]string{label}})
	b.check(err)
}

func TestAQuestionAddedMeanwhileAppearsAndTheAnswersStay(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(2)
	queue := m.yesOrNoQueue(domain.QueueChange{})
	cost := domain.CriterionRule{DataType: domain.Numeric, Min: new(0.0)}
	testkit.Must(m.lead.SetCriterion(t.Context(), "cost", cost))(t)
	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.expectStatus("409")
	b.press("y", "?")
	b.press("Control+Enter", "Escape") // behind the help, it does nothing
	m.edit(queue, domain.QueueChange{Criteria: &[]string{"correct", "cost"}})
	b.press("Control+Enter")
	b.sees("#rubric", "has added the question cost")
	b.click(`[name="value.cost"]`)
	b.press("-")
	b.counts(`[name="choice.cost"]:checked`, 1)
	b.press("Control+Enter")
	b.sees("#reviewed", "reviewed 1")
	m.stored("correct=true")

	b.press("u")
	b.sees("#pane", "You are amending")
	b.press("n")
	b.click(`[data-open="#flag"]`)
	b.sees("#flag", "You stay on this item")
	b.write("Two readings")
	b.press("Control+Enter")
	b.sees("#flagging", "Flagged")
	b.press("Control+Enter")
	b.sees("#pane", "Question 2")
	m.stored("correct=false")

	lead := m.leadTab()
	lead.open("/queues/" + queue.ID + "?state=cant_judge")
	lead.sees(".items", "Reviewer A can’t judge cost", "Two readings")
}

func TestARefusedSubmitMovesToTheAddedQuestion(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	cost := domain.CriterionRule{DataType: domain.Numeric, Min: new(0.0)}
	testkit.Must(m.lead.SetCriterion(t.Context(), "cost", cost))(t)
	queue := m.edit(m.addQueue(domain.QueueChange{}), domain.QueueChange{Criteria: &[]string{"cost"}})
	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.expectStatus("409")
	b.press("5", "0")
	m.edit(queue, domain.QueueChange{Criteria: &[]string{"cost", "correct"}})
	b.press("Control+Enter")
	b.counts(`.question.current[data-field="scores.correct"]`, 1)
	b.press("y", "Control+Enter")
	b.sees("#reviewed", "reviewed 1")
	m.stored("correct=true", "cost=50")
}

func TestAReviewerGoesOnFromAnItemThatALeadRemoved(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(3)
	queue := m.yesOrNoQueue(domain.QueueChange{})
	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	answerAndLoseTheItem := func() {
		b.press("y")
		b.at(`\?item=`)
		id := testkit.Must(b.Locator("[data-item]").GetAttribute("data-item"))(t)
		testkit.Must(m.lead.RemoveItem(t.Context(), queue.ID, id))(t)
	}
	answerAndLoseTheItem()
	b.press("Control+Enter")
	b.sees("main", "A lead removed", "Question 2")
	answerAndLoseTheItem()
	b.reload()
	b.sees("main", "A lead removed", "Question 3")
	m.stored()
}

func TestOnesOwnCountsDoNotSayThatAQueueIsDone(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	queue := m.yesOrNoQueue(domain.QueueChange{ReviewsPerItem: new(2), GoldShare: new(0.1)})
	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.press("y", "Control+Enter")
	b.sees("main", "Nothing is left for you", "1 of your 1 item done")
}

func TestALeadFreesStuckWorkAndSetsWorkAside(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(3)
	queue := m.yesOrNoQueue(domain.QueueChange{})
	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.press("s")
	b.sees("#pane", "Question 2")
	b.press("u")
	b.sees("#pane", "Question 1")
	b.press("y", "Control+Enter")
	for _, next := range []string{"Question 2", "Question 3"} {
		b.sees("#pane", next)
		b.reload() // or the second skip would be taken for a slip of the finger
		b.press("s")
	}
	b.sees("main", "Nothing is left for you now", "Go through what I skipped")
	b.open("/queues/" + queue.ID)
	b.lacks("Start reviewing")

	lead := m.leadTab()
	lead.open("/queues")
	lead.click(`a:text-is("2 stuck")`)
	lead.click(`.items li:first-child [name=items]`)
	lead.choose("#give-to", "Reviewer A")
	lead.fill("#give [name=note]", "Do try")
	lead.click("#give button")
	lead.counts(".items li", 1)
	lead.click(`.item-actions > :text-is("Remove")`)
	lead.click(`dialog[open] .primary`)
	lead.sees("main", "There are no such items")
	b.open("/queues")
	b.sees(".queue-card", "1 given to you")
	b.click(`:text-is("Start reviewing")`)
	b.sees("#pane", "Question 2", "Do try")

	lead.click(`.reviewer-actions > :text-is("Set aside")`)
	lead.click(`dialog[open] .primary`)
	lead.sees("main", "0 of 2 items done", "Restore")
	m.stored()
	b.reload()
	b.sees("main", "paused")
	lead.click(`:text-is("Restore")`)
	lead.sees("main", "1 of 2 items done")
	m.stored("correct=true")
}

func TestALeadMakesGoldAndAReviewerPractises(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(3)
	queue := m.yesOrNoQueue(domain.QueueChange{})
	lead := m.leadTab()
	lead.open("/queues/" + queue.ID)
	lead.click(`.items li:first-child :text-is("Make gold")`)
	lead.sees("#pane", "Question 1")
	lead.press("n", "c")
	lead.write("It names the wrong day")
	lead.click("[name=practice]")
	lead.press("Control+Enter")
	lead.sees(".items", "correct is no", "It names the wrong day", "practice")

	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.sees("#pane", "Practice item 1 of 1")
	b.lacks("wrong day")
	b.press("y", "Control+Enter")
	b.sees("#feedback", "Not quite", "It names the wrong day", "starts again")
	b.sees("#feedback", "The right answer is no, but you said yes")
	lead.reload()
	lead.sees("main", "a practice round of 1 item", "pass mark 80%", "Failed practice on 1 of 3 tries")
	b.press("Control+Enter")
	b.sees("#pane", "on try 2")
	b.counts("#rubric :checked", 0)
	b.press("n", "Control+Enter")
	b.sees("#feedback", "You have passed")
	b.press("j")
	b.sees("#pane", "Question 2")
	m.stored()

	m.score(m.reviewer("Reviewer B").Secret, 3, "correct", domain.Bool(true), "")
	m.score(m.reviewer("Reviewer C").Secret, 3, "correct", domain.Bool(false), "")
	lead.open("/audit/disputes?name=correct")
	lead.click(`.score-panel .choice:has-text("no")`)
	lead.sees(".score-panel", "Ruled")
	lead.press("g")
	lead.sees(".score-panel", "Gold in")
	testkit.Equal(t, "items to review", m.counts(queue).Items, 1)
	lead.press("g")
	lead.sees(".score-panel", "Make gold")
	testkit.Equal(t, "items to review", m.counts(queue).Items, 2)
}

func TestARuleShowsItsCountBeforeItIsSaved(t *testing.T) {
	m := newTeam(t)
	queue := m.yesOrNoQueue(domain.QueueChange{})
	m.sendQuestions(5)
	lead := m.leadTab()
	lead.open("/queues/" + queue.ID + "/edit")
	lead.click("[name=rule]")
	lead.sees("#rule-count", "0 traces")
	lead.click("[name=from_now]")
	lead.fill("[name=max_items]", "3")
	lead.fill("[name=gold_share]", "10")
	lead.sees("#rule-count", "3 traces")
	lead.click("#queue-form .primary")
	lead.sees("main", "at most 3", "has none yet")
}

// inTheBackground does to a page what hiding its tab would, which a headless browser never does.
const inTheBackground = `
	Object.defineProperty(document, "hidden", { value: true });
	Object.defineProperty(document, "visibilityState", { value: "hidden" });
	window.requestAnimationFrame = () => 0;
	document.dispatchEvent(new Event("visibilitychange"));
	window.dispatchEvent(new Event("blur"))`

func TestALeaseRenewsInABackgroundTab(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	queue := m.addQueue(domain.QueueChange{LeaseSeconds: new(4)})
	key := m.reviewer("Reviewer A")
	b := m.reviewing(queue, key.Secret)
	b.evaluate(inTheBackground)
	id := testkit.Must(b.Locator("[data-item]").GetAttribute("data-item"))(t)
	leaseUntil := func() int64 {
		item := testkit.Must(m.Client(key.Secret).Item(t.Context(), queue.ID, id))(t).Item
		return domain.OrZero(item.LeaseUntil).UnixMicro()
	}
	for range 3 {
		before := leaseUntil()
		_, err := b.ExpectResponse("**/renew*", func() error { return nil })
		b.check(err)
		testkit.Equal(t, "a later end to the lease", leaseUntil() > before, true)
	}
}
