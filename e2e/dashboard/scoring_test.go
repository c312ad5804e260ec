package dashboard_test

import (
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestScoringByKeyboardWithDeleteAndUndo(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(testkit.Chat(1, "First question", "First answer"), testkit.Chat(2, "Second question", "Second answer"))
	b := signedIn(t, m.URL, m.reviewer("Reviewer A").Secret)
	b.press("j", "Enter")
	b.at(tracePath(2))
	b.press("y", "4", "c")
	b.write("just 1 key, yes") // letters and digits in a field are only text
	b.press("Escape", "2", "]")
	b.at(tracePath(1))
	m.stored("correct=true", "helpfulness=4 just 1 key, yes", `tone="curt"`)

	b.press("j")
	b.sees("#side", "for this span")
	b.press("n")
	b.sees(score("correct"), "Saved")
	b.counts(".tree-row[aria-selected=true] .scored", 1)
	testkit.Equal(t, "the scored span",
		domain.OrZero(m.scores(domain.ScoreQuery{Trace: testkit.TraceID(1)})[0].SpanID), testkit.SpanID(1))

	b.press("[")
	b.at(tracePath(2))
	b.click(score("helpfulness") + "[data-clear]")
	b.sees(score("helpfulness"), "Deleted")
	m.stored("correct=true", "correct=false", `tone="curt"`)
	b.click(score("helpfulness") + "[data-undo]")
	m.stored("correct=true", "correct=false", "helpfulness=4 just 1 key, yes", `tone="curt"`)
}

func TestQuickEditsEndOnTheLastValue(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(testkit.Chat(1, "Question", "Answer"))
	b := m.leadTab()
	b.open(tracePath(1))
	// The first request is held back, so it would arrive last if the others didn't wait for it.
	// A route for one use won't do: as it ends, Playwright may let go of what it holds.
	held := make(chan playwright.Route, 1)
	var requests atomic.Int32
	b.check(b.Route("**/scores", func(route playwright.Route) {
		if requests.Add(1) == 1 {
			held <- route
		} else {
			go func() { _ = route.Continue() }() // the stored score shows whether it went
		}
	}))
	for _, value := range []string{"1", "5", "2", "3"} {
		b.click(score("helpfulness") + `[value="` + value + `"]`)
	}
	b.sees(score("helpfulness"), "Saving")
	b.check((<-held).Continue())
	m.stored("helpfulness=3")
	b.sees(score("helpfulness"), "Saved")
	b.reload()
	b.holds(score("helpfulness")+":checked", "3")
	b.counts(`text="Draft, not saved"`, 0)
}

func TestBadValuesAreRefusedBesideTheirField(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(testkit.Chat(1, "Question", "Answer"))
	b := m.leadTab()
	b.expectStatus("422")
	b.open(tracePath(1))
	for _, bad := range []struct{ name, value, field, problem string }{
		{"quality", "0,9", "value", "has a comma"},
		{"two words", "1", "name", "A-Z a-z 0-9"},
		{"helpfulness", "7", "value", "from 1 up to 5"},
		{"quality", "", "value", "finite number"},
	} {
		b.addScore(bad.name, bad.value, "Kept")
		b.sees(".add-score .field:has([name="+bad.field+"]) .problem", bad.problem)
		b.holds(".add-score [name=comment]", "Kept")
	}
	m.stored()

	b.addScore("quality", " 0.9 ", "")
	b.sees(score("quality"), "Saved")
	b.fill(score("quality")+".typed", "0,5")
	b.press("Enter")
	b.sees(score("quality"), "has a comma", "Not saved")
	b.addScore("correct", "Yes", "")
	m.stored("quality=0.9", "correct=true")
	b.counts(score("correct"), 1)
}

func TestAnOutageKeepsWhatWasTyped(t *testing.T) {
	t.Parallel()
	postgres := testkit.Must(testkit.StartPostgres())(t)
	t.Cleanup(postgres.Close)
	server := testkit.Serve(t, testkit.Must(postgres.NewDatabase(t.Context()))(t))
	m := team{server, t, server.Lead()}
	m.addCriteria()
	m.send(testkit.Chat(1, "Question", "Answer"))
	b := m.leadTab()
	b.expectStatus("503")
	b.expectOutage()
	b.open(tracePath(1))

	testkit.Check(t, postgres.Crash())
	b.fill(score("correct")+".comment", "Typed while the database was down")
	b.click(score("correct") + "[value=false]")
	b.sees(score("correct"), "Not saved", "unavailable")
	testkit.Check(t, postgres.Start())
	testkit.Eventually(t, "the server has its database back", func() bool { return m.lead.Health(t.Context()) == nil })
	b.click(score("correct") + `button:text-is("Retry")`)
	m.stored("correct=false Typed while the database was down")

	m.Kill()
	b.click(score("tone") + `[value='"warm"']`)
	b.sees(score("tone"), "Not saved", "can’t be reached")
	m.Restart()
	b.reload()
	b.sees(score("tone"), "Draft, not saved")
	b.click(score("tone") + `button:text-is("Save")`)
	m.stored("correct=false Typed while the database was down", `tone="warm"`)
}

func TestTheExpectedAnswerIsShownAsADiff(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "When does it leave?", "It leaves at noon."))
	b := signedIn(t, m.URL, m.reviewer("Reviewer A").Secret)
	b.open(tracePath(1))
	b.press("e")
	b.holds(".expected textarea", "It leaves at noon.")
	b.fill(".expected textarea", "It leaves at dawn.")
	b.press("Control+Enter")
	b.sees(".expected del", "noon")
	b.sees(".expected ins", "dawn")

	lead := m.leadTab()
	lead.open(tracePath(1))
	lead.sees(".expected", "Expected by Reviewer A", "dawn")

	b.fill(".expected textarea", "")
	b.press("Escape")
	b.sees(".expected", "No correction")
	testkit.Equal(t, "the corrections left",
		len(testkit.Must(m.lead.Annotations(t.Context(), testkit.TraceID(1)))(t).Corrections), 0)
}

func TestASessionIsOneChatScoredInPlace(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	first := testkit.Chat(1, "Name a river.", "The Tagus.")
	second := testkit.Chat(2, "", "The Douro.")
	second.Attributes["gen_ai.input.messages"] = testkit.Messages("user", "Name a river.", "assistant", "The Tagus.",
		"user", "Another?")
	second.Start, second.End = first.End, 2*first.End
	first.Attributes["session.id"] = "chat/1 & ?"
	second.Attributes["session.id"] = "chat/1 & ?"
	m.send(second, first, testkit.Chat(3, "Elsewhere", "Unrelated"))
	b := m.leadTab()
	b.open(tracePath(2))
	b.click(`a:has-text("chat/1")`)
	b.at("/sessions")
	b.counts(".message", 4)
	b.sees(".turn", "Name a river.", "The Tagus.")
	b.press("s")
	b.sees("#scores", "for turn 2")
	b.press("n")
	m.stored("correct=false")
	testkit.Equal(t, "the scored turn", m.scores(domain.ScoreQuery{})[0].TraceID, testkit.TraceID(2))
}

func TestAnAgentsScoreShowsUnderItsName(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "Question", "Answer"))
	key := testkit.AddKey(t, m.lead, "Triage agent", "Evaluator")
	transport := &mcp.StreamableClientTransport{
		Endpoint:   m.URL + "/mcp",
		HTTPClient: testkit.Authorized(http.DefaultTransport, "Bearer "+key.Secret),
	}
	agent := testkit.Must(
		mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil),
	)(t)
	defer agent.Close()
	testkit.Must(agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "score_trace", Arguments: map[string]any{
		"trace":   testkit.TraceID(1),
		"span":    testkit.SpanID(1),
		"name":    "cause",
		"value":   "timeout",
		"comment": "The tool hung",
	}}))(t)

	b := m.leadTab()
	b.open(tracePath(1))
	b.click(".tree-row:has(.scored)")
	b.sees(".said", "Triage agent", "timeout", "The tool hung")
	b.OnDialog(func(dialog playwright.Dialog) { _ = dialog.Accept() })
	b.click(`[aria-label="Delete cause by Triage agent"]`)
	m.stored()
}
