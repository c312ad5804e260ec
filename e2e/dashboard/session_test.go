package dashboard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// longChat is a session whose every turn resends all that was said before it.
func longChat(turns uint64) (spans []testkit.Span) {
	var history []string
	for number := uint64(1); number <= turns; number++ {
		answer := fmt.Sprint("Answer ", number, ".")
		history = append(history, "user", fmt.Sprint("Question ", number, "."))
		spans = append(spans, turnOf("chat", number, answer, history...))
		history = append(history, "assistant", answer)
	}
	return spans
}

const currentTurn = ".turn.current"

func (b *tab) isInView(selector string) {
	b.t.Helper()
	b.until(`(({top}) => top >= 0 && top < innerHeight - 40)(document.querySelector('` + selector +
		`').getBoundingClientRect())`)
}

func TestALongSessionOpensAtAnyTurnAndReadsBothWays(t *testing.T) {
	m := newTeam(t)
	spans := longChat(120)
	spans[99].Error = "Timed out"
	slices.Reverse(spans)
	m.send(spans...)
	b := m.leadTab()

	b.open(tracePath(60))
	b.click(`.facts a:text-is("chat"), .facts a:has(:text-is("chat"))`)
	b.sees(currentTurn, "Turn 60", "Question 60.")
	b.isInView(currentTurn)
	b.click("[data-earlier-turns]")
	b.sees(`[data-turn="49"]`, "Question 49.")
	b.isInView(`[data-turn="50"]`)
	b.counts(".history", 0)

	b.press("x")
	b.sees(currentTurn, "Turn 100", "Timed out")
	b.fill("#go-to-turn [name=turn]", "1")
	b.press("Enter")
	b.sees(currentTurn, "Question 1.")
	b.until(`(document.querySelector("#pane").scrollTo(0, 1e7), document.querySelectorAll(".turn").length === 120)`)
	b.counts(".message", 240)

	b.open("/sessions?id=chat&turn=500")
	b.sees("main", "no such turn", "Question 1.")
}

func TestOnePanelScoresTheSessionOrATurn(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(longChat(3)...)
	b := m.leadTab()
	b.open("/traces?q=question")
	b.click(`.toolbar .tab:text("Sessions")`)
	b.at(`/sessions\?q=question`)
	b.press("j", "Enter")
	b.sees("#scores", "for the session")
	b.press("y")
	m.stored("correct=true")
	b.press("j", "s")
	b.sees("#scores", "for turn 2")
	b.press("n")
	m.stored("correct=false", "correct=true")
	b.sees(currentTurn+" .turn-scores", "correct", "no")
	b.reload()
	b.sees("#scores", "for turn 2")
	b.press("j")
	b.sees("#scores", "for turn 3")
	b.counts("#scores :checked", 0) // though the session's score is on this turn

	scores := m.scores(domain.ScoreQuery{})
	testkit.Equal(t, "what was scored",
		[]any{scores[0].Part(), scores[0].TraceID, scores[1].Part(), scores[1].TraceID},
		[]any{domain.SessionPart("chat"), testkit.TraceID(3), domain.WholeTrace, testkit.TraceID(2)})
	b.press("Escape")
	b.at(`/sessions\?q=question`)
	b.sees("tr.current", "3 turns", "correct")
}

func TestShowAllLeavesATurnsHistoryOut(t *testing.T) {
	m := newTeam(t)
	spans := longChat(2)
	spans[1].Attributes["gen_ai.output.messages"] = testkit.Messages("assistant",
		strings.Repeat("word ", 8000)+"The end.")
	m.send(spans...)
	b := m.leadTab()
	b.open("/sessions?id=chat")
	b.click("[data-show-all]")
	b.sees(`[data-turn="2"]`, "The end.")
	b.counts(".history", 0)
}

func TestEarlierTurnsGoByWhenTheyStarted(t *testing.T) {
	m := newTeam(t)
	for _, turn := range slices.Backward(longChat(7)) {
		m.send(turn)
	}
	criteria := m.addCriteria()
	queue := testkit.Must(m.lead.CreateQueue(t.Context(), domain.QueueChange{Name: new("Turns"), Criteria: &criteria}))(t)
	testkit.Must(m.lead.AddItems(t.Context(), queue.ID, domain.NewItems{Traces: []string{testkit.TraceID(6)}}))(t)
	b := m.leadTab()
	b.open("/queues/" + queue.ID + "/review")
	b.press("p")
	b.sees(".earlier", "Question 1.", "Answer 5.")
	b.counts(".earlier .message", 10)
}

func TestALeadQueuesSessionsAndAReviewerJudgesThemWhole(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(longChat(3)...)
	b := m.leadTab()
	b.open("/queues/new")
	b.fill("[name=title]", "Conversations")
	b.click(`[name=kind][value=sessions]`)
	b.fill("[name=quiet_seconds]", "0")
	b.click(`[name=criteria][value=correct]`)
	b.click("#queue-form .primary")
	b.sees("main", "This queue is empty")
	b.click("text=Go to the sessions")
	b.click("#selection button")
	b.sees("dialog[open]", "This will add 1 item")
	b.click("dialog[open] .primary")
	b.sees("dialog[open]", "Added 1 item")

	queue := testkit.Must(m.lead.Queues(t.Context()))(t).Queues[0]
	r := signedIn(t, m.URL, m.reviewer("Reviewer").Secret)
	r.open("/queues/" + queue.ID + "/review")
	r.readsInOrder("Question 1.", "Answer 1.", "Question 2.", "Answer 2.", "Question 3.", "Answer 3.")
	r.press("n", "Control+Enter")
	r.sees("main", "This queue is done")
	testkit.Equal(t, "what was scored", m.scores(domain.ScoreQuery{})[0].Part(), domain.SessionPart("chat"))

	testkit.Must(m.lead.SetSessionScore(t.Context(),
		domain.SessionJudgement{Session: "chat", Name: "correct", Value: domain.Bool(true)}))(t)
	b.open("/audit/disputes?name=correct")
	b.press("t")
	b.sees(".dispute", "whole session", "Question 2.")
	b.press("y")
	b.sees(".dispute", "Ruled")
	b.open("/sessions?id=chat")
	b.sees("#scores", "Ruled by")
}

func sessionPageScreen(m team) workplace {
	m.addCriteria()
	m.send(longChat(2)...)
	chooseASubject := func(w *walk) {
		w.carelessClick(pick(w, []string{`[data-subject="session"]`, `[data-turn="1"] [data-score-turn]`}))
		w.waitForSaves()
		w.counts("#scores > [inert]", 0)
	}
	return workplace{
		pages: []string{"/sessions?id=chat", "/sessions?id=chat&scoring=turn"},
		edits: []move{chooseAValue, chooseAValue, typeAComment},
		endings: []move{
			stay, reloadThePage, chooseASubject, chooseASubject, deleteAndPerhapsUndo, addAScoreByName,
			followAndComeBack(`[data-turn="1"] [data-row-link]`),
		},
		check: checkOneSubjectIsChosen,
	}
}

// checkOneSubjectIsChosen compares the address, the switch and what the controls score.
func checkOneSubjectIsChosen(w *walk) {
	isTurn := strings.Contains(w.URL(), "scoring=turn")
	w.counts(`[data-subject="turn"][aria-pressed="`+fmt.Sprint(isTurn)+`"]`, 1)
	for _, c := range w.controls() {
		testkit.Equal(w.t, "whether a control scores the session", domain.TracePart(c.span).IsSession(), !isTurn)
	}
}
