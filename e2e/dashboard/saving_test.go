package dashboard_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// scoredTrace is a trace that the lead has given a helpfulness of 2. It has a trace after it in the list.
func scoredTrace(t *testing.T) (team, *hand) {
	m := newTeam(t)
	m.addCriteria()
	m.sendQuestions(2)
	m.score(m.LeadKey, 2, "helpfulness", domain.Number(2), "")
	return m, newHand(m, tracePath(2))
}

func (m team) setScale(name string, low, high float64) {
	rule := domain.CriterionRule{DataType: domain.Numeric, Min: &low, Max: &high, Step: new(1.0)}
	testkit.Must(m.lead.SetCriterion(m.t.Context(), name, rule))(m.t)
}

func button(label string) string { return `button:text-is("` + label + `")` }

func (b *tab) hasFocusIn(selector string) {
	b.t.Helper()
	b.counts(strings.TrimSpace(selector)+":focus-within", 1)
}

var helpfulness = score("helpfulness")

func TestTypingOnAfterEnterIsStillTyping(t *testing.T) {
	m, b := scoredTrace(t)
	const comment = "Two problems:\n1. wrong city\n2. no source"
	b.press("J", "4", "c")
	b.write(comment)
	b.sees(helpfulness, "Unsaved")
	b.press("Escape")
	m.stored("helpfulness=4 " + comment)

	b.addScore("cause", "slow", "")
	b.click(score("cause") + ".typed")
	b.write("very\n 1 slow\n")
	m.stored("helpfulness=4 "+comment, `cause="very 1 slow"`)
}

func TestAStalePageChangesOnlyWhatWasChanged(t *testing.T) {
	m, a := scoredTrace(t)
	b := newHand(m, tracePath(2))
	a.click(helpfulness + `[value="5"]`)
	m.stored("helpfulness=5")
	b.fill(helpfulness+".comment", "First")
	b.press("Escape")
	m.stored("helpfulness=5 First")
	b.holds(helpfulness+":checked", "5")
	a.click(helpfulness + `[value="4"]`)
	m.stored("helpfulness=4 First")
	b.click(helpfulness + `[value="5"]`) // which it already shows
	m.stored("helpfulness=5 First")

	b.fill(helpfulness+".comment", "Second")
	b.press("Escape")
	m.stored("helpfulness=5 Second")
	a.fill(helpfulness+".comment", "Third")
	a.press("Escape")
	a.sees(helpfulness, "Not saved", "changed elsewhere, to 5, “Second”")
	a.click(helpfulness + button("Discard"))
	a.holds(helpfulness+".comment", "Second")

	a.press("e")
	a.fill(".expected textarea", "Better")
	a.press("Control+Enter")
	a.sees(".expected", "Saved")
	b.press("e")
	b.click(".expected " + button("Save"))
	b.holds(".expected textarea", "Better")
	m.stored("helpfulness=5 Second")
}

func TestTabsOfOneBrowserFollowEachOther(t *testing.T) {
	_, a := scoredTrace(t)
	b := a.anotherTab()
	b.open(tracePath(2))
	b.click(helpfulness + `[value="3"]`)
	b.sees(helpfulness, "Saved")
	a.holds(helpfulness+":checked", "3")
	a.click(helpfulness + `[value="5"]`)
	b.holds(helpfulness+":checked", "5")
	b.counts(".saved", 0)
}

func TestASecondLeadIsToldOfARulingThatTheyHaveNotSeen(t *testing.T) {
	m := newTeam(t)
	disputesScreen(m)
	first := newHand(m, "/audit/disputes")
	second := signedIn(t, m.URL, testkit.AddKey(t, m.lead, "Second lead", "Lead").Secret)
	second.open("/audit/disputes")
	first.press("4")
	first.sees(".dispute", "Ruled", "By Lead")
	second.press("2")
	second.sees(".dispute", "Not saved", "since been ruled by Lead: 4")
	second.click(button("Save mine"))
	second.sees(".dispute", "Ruled", "By Second lead")

	// Back must not put these rulings on the disputes that have moved up.
	first.press("3", "c")
	first.write("The reason")
	first.slowClick(".dispute:nth-of-type(3) [data-row-link]", 1)
	first.at("/traces/")
	testkit.Must(first.GoBack())(t)
	first.sees("main", "Open (2)")
	first.counts(".dispute :checked, .dispute .comment:not(:placeholder-shown)", 0)
	first.press("5", "u")
	first.sees(".dispute:has(.current)", "Withdrawn")
}

func TestARefusalStaysInViewUntilItIsDealtWith(t *testing.T) {
	m, b := scoredTrace(t)
	b.expectStatus("422")
	b.fill(helpfulness+".comment", strings.Repeat("x", 2100))
	for _, way := range []string{"#span-row-1 bdi", `[aria-label="Next trace"]`} {
		b.evaluate(`document.querySelector("#toast").replaceChildren()`)
		b.slowClick(way, 1)
		b.sees("#toast", "isn’t saved")
		b.sees(helpfulness, "Not saved", "2")
		b.at(tracePath(2) + "$")
		b.counts("#span-row-0[aria-selected=true]", 1)
	}

	warnings := make(chan string, 1)
	b.OnDialog(func(dialog playwright.Dialog) {
		_ = dialog.Dismiss()
		warnings <- dialog.Type()
	})
	b.check(b.Close(playwright.PageCloseOptions{RunBeforeUnload: new(true)}))
	testkit.Equal(t, "the warning", <-warnings, "beforeunload")

	b.click(helpfulness + button("Discard"))
	b.hasFocusIn(helpfulness)
	b.press("]")
	b.at(tracePath(1))
	m.stored("helpfulness=2")
}

func TestNothingMovesUnderASlowPress(t *testing.T) {
	m, b := scoredTrace(t)
	b.expectStatus("422")
	b.fill(helpfulness+".comment", strings.Repeat("x", 2100)) // its refusal takes up room
	b.slowClick(score("tone")+`[value='"warm"']`, 1)
	m.stored("helpfulness=2", `tone="warm"`)
	b.fill(helpfulness+".comment", "Shorter")
	b.slowClick(helpfulness+"[data-clear]", 2)
	b.sees(helpfulness, "Deleted")
	m.stored(`tone="warm"`)
	b.press("u")
	m.stored("helpfulness=2 Shorter", `tone="warm"`)
}

func TestKeysGoToTheQuestionThatIsHighlighted(t *testing.T) {
	m, b := scoredTrace(t)
	m.setScale("accuracy", 0, 10)
	b.reload()
	b.press("1", "0", "y", "K", "K", "c")
	b.write("Exact")
	b.press("Escape")
	m.stored("accuracy=10 Exact", "correct=true", "helpfulness=2")
	b.press("1", "n")
	m.stored("accuracy=1 Exact", "correct=false", "helpfulness=2")
	b.addScore("accuracy", "7", "")
	m.stored("accuracy=7 Exact", "correct=false", "helpfulness=2")
}

func TestTenIsOneChangeToUndo(t *testing.T) {
	m, b := scoredTrace(t)
	m.setScale("accuracy", 0, 10)
	b.reload()
	b.press("7")
	m.stored("accuracy=7", "helpfulness=2")
	b.press("K", "1", "0")
	m.stored("accuracy=10", "helpfulness=2")
	b.press("u")
	m.stored("accuracy=7", "helpfulness=2")
}

func TestAKeyPressedWhileLeavingScoresNothing(t *testing.T) {
	m, b := scoredTrace(t)
	m.setScale("accuracy", 0, 5)
	b.reload()
	// A page with no content never arrives, and the old one stays, as it does on a slow network.
	b.check(b.Route("**/queues", func(route playwright.Route) {
		_ = route.Fulfill(playwright.RouteFulfillOptions{Status: new(http.StatusNoContent)})
	}))
	b.evaluate(`document.querySelector('nav a[href$="/queues"]').click()`)
	b.press("4")
	b.sees("body", "Not scored")
	m.stored("helpfulness=2")
}

func TestASpanThatDoesNotLoadIsNotSelected(t *testing.T) {
	m, b := scoredTrace(t)
	b.connect(network{offline: true})
	b.click("#span-row-1 bdi")
	b.sees("#toast", "can’t be reached")
	b.counts("#span-row-0[aria-selected=true]", 1)
	b.at(tracePath(2) + "$")
	b.connect(network{})

	held := make(chan playwright.Route, 1)
	b.check(b.Route("**/pane?*", func(route playwright.Route) { held <- route }))
	b.click("#span-row-1 bdi")
	route := <-held
	b.press("y")
	b.counts("#side > [inert]", 1)
	b.check(route.Continue())
	b.at("span=")
	b.press("n")
	m.stored("helpfulness=2", "correct=false")
	testkit.Equal(t, "the scored span", domain.OrZero(m.scores(domain.ScoreQuery{Name: "correct"})[0].SpanID),
		testkit.SpanID(1))
}

func TestDeleteAndUndoOutlastAnOutageAndANarrowerCriterion(t *testing.T) {
	m, b := scoredTrace(t)
	b.connect(network{offline: true})
	b.click(helpfulness + "[data-clear]")
	b.sees(helpfulness, "Not deleted")
	b.holds(helpfulness+":checked", "2")
	b.connect(network{})
	b.click(helpfulness + button("Retry"))
	b.sees(helpfulness, "Deleted")
	b.hasFocusIn(helpfulness)
	m.stored()

	m.setScale("helpfulness", 3, 5)
	b.connect(network{offline: true})
	b.click(helpfulness + "[data-undo]")
	b.sees(helpfulness, "Not saved")
	b.hasFocusIn(helpfulness)
	b.connect(network{})
	b.reload()
	b.click(helpfulness + button("Save"))
	m.stored("helpfulness=2")

	b.fill(helpfulness+".comment", "Then Tab")
	b.press("Tab", "Tab")
	m.stored("helpfulness=2 Then Tab")
	b.waitForSaves()
	b.press("Enter")
	b.sees(helpfulness, "Deleted")
	b.hasFocusIn(helpfulness)
}

func TestADraftNeverHidesANewerScore(t *testing.T) {
	m, b := scoredTrace(t)
	b.connect(network{offline: true})
	b.click(helpfulness + `[value="3"]`)
	b.sees(helpfulness, "Not saved")
	m.score(m.LeadKey, 2, "helpfulness", domain.Number(5), "")
	b.connect(network{})
	b.click(helpfulness + button("Retry"))
	b.sees(helpfulness, "changed elsewhere, to 5")
	m.score(m.LeadKey, 2, "helpfulness", domain.Number(4), "")
	b.reload()
	b.holds(helpfulness+":checked", "4")
	b.sees(helpfulness, "changed after your unsaved draft: 3")
	b.click(helpfulness + button("Discard"))
	b.reload()
	b.counts(".draft-note", 0)
	m.stored("helpfulness=4")
}

func TestADoubleClickDoesAThingOnce(t *testing.T) {
	m, b := scoredTrace(t)
	var writes atomic.Int32
	b.OnRequest(func(request playwright.Request) {
		onlyCounts := strings.Contains(request.URL(), "/queues/preview")
		if request.Method() == "POST" && !onlyCounts {
			writes.Add(1)
		}
	})
	// A second click that the browser counts as such, and one that it doesn't, as after a small slip.
	for i, twice := range []func(selector string){
		func(selector string) { b.slowClick(selector, 2) },
		func(selector string) {
			testkit.Must(b.field(selector).Evaluate(`button => (button.click(), button.click())`, nil))(t)
		},
	} {
		writes.Store(0)
		b.open("/queues/new")
		b.fill("[name=title]", fmt.Sprint("Queue ", i))
		b.click("[name=criteria][value=tone]")
		twice(button("Create queue"))
		b.sees("main", "This queue is empty")

		b.open("/settings/keys")
		name := fmt.Sprint("Reviewer ", i)
		b.fill("main [name=name]", name)
		twice("main form.panel .primary")
		b.sees(".fresh", name)
		secret := b.text("[data-secret]")
		b.click(`tr:has-text("` + name + `") [data-open^="#rotate"]`)
		twice("dialog[open] .primary")
		b.counts(`[data-secret]:text-is("`+secret+`"), .problem`, 0)
		testkit.Must(m.Client(b.text("[data-secret]")).Me(t.Context()))(t)
		testkit.Equal(t, "the writes sent", writes.Load(), 3)
	}
}

func TestSkipStillWorksAfterAClickThatCameTooSoon(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(3)
	b := m.reviewing(m.addQueue(domain.QueueChange{}), m.LeadKey)
	b.press("y", "4", "2")
	b.evaluate(`for (const button of ["#rubric .primary", "[data-key=s]"]) document.querySelector(button).click()`)
	b.sees("#pane", "Question 2")
	b.press("s")
	b.sees("#pane", "Question 3")
}

func TestASessionPageGrowsWithWhatIsShown(t *testing.T) {
	m := newTeam(t)
	for turn := range uint64(3) {
		chat := testkit.Chat(turn+1, fmt.Sprint("Question ", turn), "Answer")
		chat.Attributes["session.id"] = "chat"
		m.send(chat)
	}
	b := m.leadTab()
	sizeWith := func(from, to int) int {
		for i := from; i < to; i++ {
			m.setScale(fmt.Sprintf("name%03d", i), 1, 5)
		}
		return len(testkit.Must(testkit.Must(b.Context().Request().Get("/sessions?id=chat"))(t).Body())(t))
	}
	few := sizeWith(0, 10)
	if many := sizeWith(10, 300); many > few+100 {
		t.Errorf("the page takes %d bytes with 300 criteria, and %d with 10", many, few)
	}
	b.open("/sessions?id=chat")
	b.click("text=Show 294 more scores")
	b.click(score("name299") + `[value="4"]`)
	m.stored("name299=4")
}
