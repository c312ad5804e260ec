package dashboard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func (m team) sendQuestions(count uint64) {
	for i := uint64(1); i <= count; i++ {
		m.send(testkit.Chat(i, fmt.Sprint("Question ", i), "Answer"))
	}
}

func (m team) reviewing(queue domain.Queue, key string) *tab {
	b := signedIn(m.t, m.URL, key)
	b.open("/queues/" + queue.ID + "/review")
	return b
}

func (m team) counts(queue domain.Queue) domain.QueueCounts {
	return testkit.Must(m.lead.Queue(m.t.Context(), queue.ID))(m.t).Counts
}

func TestThreeReviewersFinishAQueueByKeyboard(t *testing.T) {
	m := newTeam(t)
	const items = 4
	m.sendQuestions(items)
	queue := m.addQueue(domain.QueueChange{ReviewsPerItem: new(3)})
	var tabs []*tab
	for _, name := range []string{"Reviewer A", "Reviewer B", "Reviewer C"} {
		b := signedIn(t, m.URL, m.reviewer(name).Secret)
		b.open("/queues")
		b.sees(".queue-card", "4 left for you")
		b.press("j", "Enter")
		b.at("/review$")
		tabs = append(tabs, b)
	}
	var want []string
	for item := 1; item <= items; item++ {
		for i, b := range tabs {
			b.sees("#pane", fmt.Sprint("Question ", item))
			b.press("y", fmt.Sprint(i+1), "2", "Control+Enter")
			b.sees("#reviewed", fmt.Sprint("reviewed ", item))
			want = append(want, "correct=true", fmt.Sprint("helpfulness=", i+1), `tone="curt"`)
		}
	}
	m.stored(want...)
	tabs[0].sees("main", "Nothing is left for you now", "3", "done", "1", "waiting for others")
	tabs[2].sees("main", "This queue is done")
	testkit.Equal(t, "the counts", m.counts(queue), domain.QueueCounts{Items: items, Done: items, Reviews: 3 * items})
}

func TestAReviewNeverAdvancesPastAFailure(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(2)
	queue := m.addQueue(domain.QueueChange{})
	key := m.reviewer("Reviewer A")
	b := m.reviewing(queue, key.Secret)
	b.expectStatus("422|401")
	b.expectOutage()

	b.press("n", "c")
	b.write("Wrong day")
	b.press("Escape", "Control+Enter")
	b.sees(`[data-field="scores.helpfulness"] .problem`, "Answer this")
	b.press("3")

	b.reload()
	b.sees("#rubric", "Draft restored")
	b.press("-")
	b.check(b.Context().SetOffline(true))
	b.press("Control+Enter")
	b.sees("#rubric", "Not saved", "can’t be reached")
	b.check(b.Context().SetOffline(false))

	key = testkit.Must(m.lead.RotateKey(t.Context(), key.ID))(t)
	b.press("Control+Enter")
	b.at("/signin")
	b.signIn(key.Secret)
	b.sees("#pane", "Question 1")
	m.stored()
	b.evaluate(`for (const _ of [1, 2]) document.querySelector("#rubric").requestSubmit()`)
	b.sees("#pane", "Question 2")
	m.stored("correct=false Wrong day", "helpfulness=3")
	testkit.Equal(t, "the counts", m.counts(queue), domain.QueueCounts{Items: 2, Done: 1, Reviews: 1})
	b.counts("#rubric :checked", 0)
}

func TestSkipFlagAmendAndSendBack(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(3)
	queue := m.addQueue(domain.QueueChange{})
	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.press("e")
	b.fill(".expected textarea", "A better answer")
	b.press("Escape", "y", "5", "1", "Control+Enter")
	b.sees("#pane", "Question 2")
	b.press("u")
	b.at(`/review\?item=`)
	b.sees("#pane", "amending", "Question 1", "better")
	b.press("n", "Control+Enter")
	b.at("/review$")
	m.stored("correct=false", "helpfulness=5", `tone="warm"`)

	b.sees("#pane", "Question 2")
	b.press("t", "j")
	b.sees(".span-head", "chat")
	b.press("s")
	b.sees("#pane", "Question 3")
	b.press("f")
	b.write("Not our product")
	b.press("Control+Enter")
	b.sees("main", "Nothing is left", "2", "skipped or flagged by you")

	lead := m.leadTab()
	lead.open("/queues/" + queue.ID)
	lead.click("text=Flagged (1)")
	lead.sees(".items", "Question 3", "Flagged by Reviewer A: Not our product")
	lead.click(`button:text-is("Send back")`)
	lead.fill("[name=reason]", "It is ours")
	lead.click("dialog .primary")
	lead.sees("main", "Flagged (0)")
	b.click("text=Look again")
	b.sees("#pane", "Question 3", "It is ours")

	lead.reload()
	lead.click(`button:text-is("Release")`)
	lead.counts(`button:text-is("Release")`, 0)
}

func TestAnOpenTabKeepsItsLease(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	queue := m.addQueue(domain.QueueChange{LeaseSeconds: new(4)})
	key := m.reviewer("Reviewer A")
	b := m.reviewing(queue, key.Secret)
	itemID := testkit.Must(b.Locator("[data-item]").GetAttribute("data-item"))(t)
	lease := func() time.Time {
		return domain.OrZero(testkit.Must(m.Client(key.Secret).Item(t.Context(), queue.ID, itemID))(t).Item.LeaseUntil)
	}
	first := lease()
	testkit.Eventually(t, "the lease is renewed", func() bool { return lease().After(first) })
	testkit.Must(m.lead.Release(t.Context(), queue.ID, key.ID))(t)
	b.sees(".lease", "no longer held for you")
	b.press("y", "5", "1", "Control+Enter")
	b.sees("main", "This queue is done")
}

func TestBlindnessHoldsOnEveryPage(t *testing.T) {
	m := newTeam(t)
	chat := testkit.Chat(1, "Question", "Answer")
	chat.Attributes["session.id"] = "chat-1"
	m.send(chat)
	other := m.reviewer("Reviewer B")
	trace := testkit.TraceID(1)
	queue := m.addQueue(domain.QueueChange{Criteria: &[]string{"verdict"}, ReviewsPerItem: new(3)})
	m.score(other.Secret, 1, "verdict", domain.Category("hidden-value"), "hidden-comment")
	testkit.Must(
		m.Client(other.Secret).SetCorrection(t.Context(), trace, domain.NewCorrection{Text: "hiddencorrection"}),
	)(t)
	secondLead := m.Client(testkit.AddKey(t, m.lead, "Second lead", "Lead").Secret)
	testkit.Must(
		secondLead.SetRuling(t.Context(), trace,
			domain.Judgement{Name: "verdict", Value: domain.Category("hidden-ruling")}),
	)(t)
	secrets := []string{"hidden-value", "hidden-comment", "hiddencorrection", "hidden-ruling"}

	lead := m.reviewing(queue, m.LeadKey)
	lead.sees("#rubric", "verdict")
	lead.lacks(secrets...)

	b := m.reviewing(queue, m.reviewer("Reviewer A").Secret)
	b.write("mine")
	b.press("Control+Enter")
	b.sees("main", "Nothing is left")
	// Every page that the dashboard serves, with each parameter that one of them takes.
	for _, route := range pageRoutes(map[string]string{":trace": trace, ":queue": queue.ID}) {
		for _, query := range []string{"", "?id=chat-1&q=Question&span=" + testkit.SpanID(1), "?name=verdict&trace=" + trace} {
			body := testkit.Must(testkit.Must(b.Context().Request().Get(route + query))(t).Text())(t)
			if slices.ContainsFunc(secrets, func(secret string) bool { return strings.Contains(body, secret) }) {
				t.Errorf("%s gives away another author's work:\n%s", route+query, body)
			}
		}
	}
	b.open(tracePath(1))
	b.sees("#side", "blind review", "mine")
	b.open("/traces?score=verdict==hidden-value")
	b.sees("main", "No traces match")
}

func TestTypingInAQueueSkipsNothing(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(5)
	b := handOn(m.leadTab(), "/queues/"+m.addQueue(domain.QueueChange{}).ID+"/review")
	const comment = "Two problems:\n1. wrong city\n2. no source"
	b.press("y", "4", "c")
	b.write(comment)
	b.press("Escape", "2")

	b.slowClick(`#rubric [data-key=s]`, 2)
	b.sees("#pane", "Question 2")
	b.press("u")
	b.sees("#pane", "Question 1")
	b.counts(".lease", 1) // it is held again
	b.sees("#rubric", "Draft restored")
	b.press("Control+Enter")
	m.stored("correct=true", "helpfulness=4 "+comment, `tone="curt"`)
	b.sees("#pane", "Question 2")
}

func TestKeysAfterTabFromATypedNumberAnswerTheNextQuestions(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(2)
	testkit.Must(m.lead.SetCriterion(t.Context(), "quality", domain.CriterionRule{DataType: domain.Numeric}))(t)
	criteria := append([]string{"quality"}, m.addCriteria()[:2]...)
	b := m.reviewing(m.addQueue(domain.QueueChange{Criteria: &criteria}), m.LeadKey)
	b.press("4", "Tab", "y", "2", "Control+Enter")
	m.stored("quality=4", "correct=true", "helpfulness=2")
}

func TestAKeyPressedWhileSubmitWaitsForANoteChangesNoAnswer(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(2)
	b := m.reviewing(m.addQueue(domain.QueueChange{}), m.LeadKey)
	held := make(chan playwright.Route, 1)
	b.check(b.Route("**/traces/*/notes", func(route playwright.Route) { held <- route }))
	b.press("y", "4", "2", "w")
	b.write("Unhelpful")
	b.press("Escape", "Control+Enter")
	route := <-held
	b.press("1", "n")
	b.check(route.Continue())
	m.stored("correct=true", "helpfulness=4", `tone="curt"`)
}

func TestAmendingFromAStalePageKeepsNewerWork(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	b := m.reviewing(m.addQueue(domain.QueueChange{}), m.LeadKey)
	b.press("y", "4", "2", "Control+Enter")
	b.sees("main", "This queue is done")
	b.press("u")
	b.at(`\?item=`)
	m.score(m.LeadKey, 1, "helpfulness", domain.Number(1), "On reflection")
	b.press("n", "Control+Enter")
	m.stored("correct=false", "helpfulness=1 On reflection", `tone="curt"`)
}
