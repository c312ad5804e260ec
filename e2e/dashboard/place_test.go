package dashboard_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const backArrow = `.trace-head [data-key=Escape]`

func (m team) sendChats(count uint64) {
	var spans []testkit.Span
	for i := uint64(1); i <= count; i++ {
		spans = append(spans, testkit.Chat(i, fmt.Sprintf("Question %d.", i), "Answer"))
	}
	m.send(spans...)
}

func (b *tab) back() {
	b.t.Helper()
	testkit.Must(b.GoBack())(b.t)
}

// inView waits until an element is wholly inside the window.
func (b *tab) inView(selector string) {
	b.t.Helper()
	whole := playwright.LocatorAssertionsToBeInViewportOptions{Ratio: new(0.99)}
	b.check(expect.Locator(b.Locator(selector).First()).ToBeInViewport(whole))
}

func TestTheBackArrowReturnsToThePageAndTheRow(t *testing.T) {
	m := newTeam(t)
	m.sendChats(110)
	b := m.leadTab()
	b.click("a[rel=next]")
	b.at("before=")
	secondPage := b.URL()
	b.click(rows + `:has-text("Question 30.") [data-row-link]`)
	b.at(tracePath(30))
	b.reload()
	b.click(backArrow)
	b.sees(rows+".current", "Question 30.")
	testkit.Equal(t, "the address", b.URL(), secondPage)

	// Next leads off the page, and back is then to a page that has the trace.
	b.click(rows + `:has-text("Question 11.") [data-row-link]`)
	b.at(tracePath(11))
	b.press("]")
	b.at(tracePath(10))
	b.press("Escape")
	b.sees(rows+".current", "Question 10.")

	b.open(secondPage)
	b.click(rows + `:has-text("Question 30.") [data-row-link]`)
	b.click(`[aria-label="Delete this trace"]`)
	b.click(`button:text-is("Delete trace")`)
	b.at(`/traces\?before=`)
	b.sees(rows, "Question 60.")
}

func TestTheBackArrowReturnsToTheScreenThatOpenedTheTrace(t *testing.T) {
	m := newTeam(t)
	for i := uint64(1); i <= 2; i++ {
		turn := testkit.Chat(i, fmt.Sprint("Question ", i), "Answer")
		turn.Attributes["session.id"] = "chat 1"
		m.send(turn)
	}
	queue := m.addQueue(domain.QueueChange{})
	m.score(m.LeadKey, 2, "correct", domain.Bool(true), "")
	m.score(m.reviewer("Reviewer").Secret, 2, "correct", domain.Bool(false), "")
	b := m.leadTab()
	for _, path := range []string{
		"/sessions?id=chat+1&turn=" + testkit.TraceID(2),
		"/queues/" + queue.ID + "?state=open",
		"/audit/history?name=correct",
		"/audit/disputes?name=correct",
	} {
		b.open(path)
		b.click(`main a[href^="` + tracePath(2) + `"]`)
		b.click(backArrow)
		b.at(regexp.QuoteMeta(path) + "$")
	}

	b.open(tracePath(1) + "?from=//elsewhere.example")
	b.click(backArrow)
	b.at("/traces$")
}

func TestTypedTimesAreInTheViewersZone(t *testing.T) {
	m := newTeam(t)
	m.sendChats(1)
	b := newTab(t, m.URL)
	// Fourteen hours ahead, where the date often differs from UTC's too.
	const zoneName = "Pacific/Kiritimati"
	debugger := testkit.Must(b.Context().NewCDPSession(b.Page))(t)
	testkit.Must(debugger.Send("Emulation.setTimezoneOverride", map[string]any{"timezoneId": zoneName}))(t)
	b.open("/signin")
	b.signIn(m.LeadKey)
	b.open("/traces")

	received := testkit.Must(m.lead.Traces(t.Context(), domain.TraceQuery{}))(t).Traces[0].ReceivedAt
	local := received.In(time.FixedZone(zoneName, 14*60*60))
	b.check(b.Locator(rows + " .received time").Hover())
	b.check(expect.Locator(b.Locator(rows+" .received time")).ToHaveAttribute("title", local.Format(time.DateTime)))

	filter := func(since, until string, count int) {
		t.Helper()
		b.open("/traces")
		b.click(`summary:has-text("Filter")`)
		b.fill("[name=since]", since)
		b.fill("[name=until]", until)
		b.press("Enter")
		b.at(`since=.*%2B14%3A00&until=.*%2B14%3A00`)
		b.counts(rows, count)
		b.holds("[name=since]", since)
		b.holds("[name=until]", until)
		b.sees(".chips", since, until)
	}
	whole := local.Truncate(time.Minute)
	filter(whole.Add(-time.Second).Format(time.DateTime), whole.Add(61*time.Second).Format(time.DateTime), 1)
	filter(local.Format(time.DateOnly), local.Format(time.DateOnly), 1)
	yesterday := local.AddDate(0, 0, -1).Format(time.DateOnly)
	filter(yesterday, yesterday, 0)
}

func TestWhatIsTypedGoesWithTheFilterThatIsClicked(t *testing.T) {
	m := newTeam(t)
	failed := testkit.Chat(1, "A refund, please", "No")
	failed.Error = "It broke"
	other := testkit.Chat(2, "Hello", "No")
	other.Error = "It broke"
	m.send(failed, other, testkit.Chat(3, "Another refund", "Yes"))
	b := m.leadTab()
	b.fill("[name=q]", "refund")
	b.click(`.offer:text-is("With errors")`)
	b.at(`errors=true&q=refund$`)
	b.counts(rows, 1)

	b.fill("[name=q]", "hello")
	b.click(`summary:has-text("Any time")`)
	b.click("text=Last hour")
	b.at(`since=1h`)
	b.sees(rows, "Hello")

	b.fill("[name=q]", "no")
	b.click(".activity g >> nth=-1")
	b.at(`until=`)
	b.counts(rows, 2)

	b.fill("[name=q]", "refund")
	b.click(`.chip:has-text("Has the words")`)
	b.counts(`.chip:has-text("Has the words")`, 0)
}

func TestAfterBackTheControlsAgreeWithTheAddress(t *testing.T) {
	m := newTeam(t)
	m.sendChats(2)
	m.score(m.LeadKey, 1, "first", domain.Number(1), "")
	m.score(m.LeadKey, 1, "second", domain.Number(1), "")
	b := m.leadTab()
	b.click(rows + " [name=trace]")
	b.click(`summary:has-text("Filter")`)
	b.click("[name=errors]")
	b.click(`button:text-is("Apply")`)
	b.at("errors=true")
	b.back()
	b.counts(rows, 2)
	b.counts("main input:checked", 0)

	b.open("/audit?name=first")
	b.fill("[name=model]", "small-model")
	second := playwright.SelectOptionValues{Values: &[]string{"second"}}
	testkit.Must(b.field("select[name=name]").SelectOption(second))(t)
	b.at("name=second")
	b.back()
	b.at("name=first$")
	b.holds("select[name=name]", "first")
	b.holds("[name=model]", "")
}

func TestALinkToAMissingSpanOpensItsTrace(t *testing.T) {
	m := newTeam(t)
	m.sendChats(1)
	b := m.leadTab()
	for _, span := range []string{testkit.SpanID(99), "cut-sho"} {
		b.open(tracePath(1) + "?span=" + span)
		b.sees("main", "This trace has no span "+span, "Question 1.")
	}
	b.addScore("quality", "4", "")
	m.stored("quality=4")
	testkit.Equal(t, "the score's span", m.scores(domain.ScoreQuery{})[0].SpanID, nil)
}

func TestFindBringsTheMatchIntoView(t *testing.T) {
	m := newTeam(t)
	filler := func(lines int) string { return strings.Repeat("Nothing of note is on this line.\n", lines) }
	spans := []testkit.Span{{Trace: 1, ID: 1, Name: "root", End: time.Second}}
	for id := uint64(2); id < 80; id++ {
		spans = append(spans, testkit.Span{Trace: 1, ID: id, Parent: 1, Name: "step", End: time.Second})
	}
	long := testkit.Chat(1, filler(200)+"lighthouse\n"+filler(200)+"lighthouse\n"+filler(900)+"harbour", "Answer")
	long.ID, long.Parent, long.Start = 80, 1, time.Millisecond
	long.Attributes["shop.basket_id"] = "17"
	m.send(append(spans, long)...)
	b := m.leadTab()
	b.check(b.SetViewportSize(1280, 640))

	const matchesInView = `[...CSS.highlights.get("found")].map((match) => {
		const box = match.getBoundingClientRect();
		const top = document.elementFromPoint(box.left + 2, box.top + box.height / 2);
		return box.width > 0 && top !== null && top.contains(match.startContainer);
	})`
	seesMatch := func(index int) {
		t.Helper()
		testkit.Eventually(t, "the match is on screen", func() bool {
			return b.evaluate(fmt.Sprintf("%s[%d] === true", matchesInView, index)) == true
		})
	}
	for _, text := range []string{"basket_id", "harbour", "lighthouse"} {
		b.open(tracePath(1) + "?span=" + testkit.SpanID(2))
		b.fill("#find", text)
		b.sees("#found", "1 found")
		b.inView(".tree-row.found")
		b.press("Enter")
		seesMatch(0)
		b.check(expect.Locator(b.Locator("#find")).ToBeFocused())
	}
	b.press("Enter")
	seesMatch(1)
}

func TestScreensSayWhenATraceHappened(t *testing.T) {
	m := newTeam(t)
	old := testkit.Chat(1, "Question", "Answer")
	old.Attributes["session.id"] = "chat"
	old.Start = time.Since(testkit.Epoch) - 3*24*time.Hour
	old.End = old.Start + time.Second
	m.send(old)
	queue := m.addQueue(domain.QueueChange{})
	m.score(m.LeadKey, 1, "correct", domain.Bool(true), "")
	m.score(m.reviewer("Reviewer").Secret, 1, "correct", domain.Bool(false), "")
	b := m.leadTab()
	for _, path := range []string{"/traces", tracePath(1), "/sessions?id=chat", "/queues/" + queue.ID + "/review"} {
		b.open(path)
		b.sees("main .happened", "3 d ago", "received just now")
	}
	for _, path := range []string{"/queues/" + queue.ID, "/audit/disputes"} {
		b.open(path)
		b.sees("main [data-row]", "3 d ago")
	}
}

func TestScoresAreFoundAsTheRowsShowThem(t *testing.T) {
	m := newTeam(t)
	testkit.Must(m.lead.LoadSample(t.Context()))(t)
	b := m.leadTab()
	for _, each := range []struct{ test, chip, shown string }{
		{"helpfulness>=4", "sample.helpfulness is at least 4", "helpfulness"},
		{"correct==no", "sample.correct is no", "no"},
	} {
		b.open("/traces")
		b.click(`summary:has-text("Filter")`)
		b.fill("[name=score]", each.test)
		b.press("Enter")
		b.sees(".chips", each.chip)
		b.sees(rows+" .scores", each.shown)
	}

	// Once the name has scores of its own, it means only those.
	m.sendChats(1)
	m.score(m.LeadKey, 1, "helpfulness", domain.Number(5), "")
	b.open("/traces?score=helpfulness>=4")
	b.counts(rows, 1)
	b.open("/traces?q=%3F%3F%3F")
	b.sees("main", "No traces match")
}

func TestDeletingATraceCountsWhatGoesAndSaysSoAfterwards(t *testing.T) {
	m := newTeam(t)
	m.sendChats(2)
	b := m.leadTab()
	b.open(tracePath(1))
	m.score(m.LeadKey, 1, "correct", domain.Bool(true), "")
	m.score(m.reviewer("Reviewer").Secret, 1, "correct", domain.Bool(false), "")
	b.click(`[aria-label="Delete this trace"]`)
	b.sees("#dialog", "1 span", "2 scores")
	b.click(`button:text-is("Delete trace")`)
	b.at("/traces$")
	b.expectStatus("404")
	b.open(tracePath(1))
	b.sees("main", "was deleted")
	b.lacks("sent it yet")
}
