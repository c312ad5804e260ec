package dashboard_test

import (
	"fmt"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const rows = "tr[data-row]"

func TestFiltersLiveInTheURL(t *testing.T) {
	m := newTeam(t)
	var spans []testkit.Span
	for i := uint64(1); i <= 60; i++ {
		span := testkit.Chat(i, fmt.Sprint("Question ", i), "Answer")
		if i%20 == 0 {
			span.Error, span.Attributes["user.id"] = "It broke", "user-7"
		}
		spans = append(spans, span)
	}
	m.send(append(spans, testkit.Chat(61, "灯台はどこですか", "港の北です"))...)
	m.score(m.LeadKey, 40, "quality", domain.Number(0.2), "")
	b := m.leadTab()
	b.counts(rows, 50)
	b.sees(".activity", "61 traces", "3 with errors")
	b.click("a[rel=next]")
	b.counts(rows, 11)

	b.press("/")
	b.write("灯台")
	b.press("Enter")
	b.at(`/traces\?q=%E7%81%AF%E5%8F%B0$`)
	b.counts(rows, 1)
	b.click("text=Clear all")

	b.click(`summary:has-text("Filter")`)
	b.counts(`#suggest-user [value="user-7"]`, 1)
	b.fill("[name=user]", "user-7")
	b.press("Enter")
	b.at(`/traces\?user=user-7$`)
	b.counts(rows, 3)

	// Previous and next follow the filter, and Escape returns to the row.
	b.press("j", "Enter")
	b.at(tracePath(60))
	b.press("]")
	b.at(tracePath(40) + `\?user=user-7`)
	b.press("Escape")
	b.at(`/traces\?user=user-7$`)
	b.sees(rows+".current", "Question 40")

	b.click("text=Not scored by me")
	b.counts(rows, 2)
	testkit.Must(b.GoBack())(t)
	b.counts(rows, 3)
	b.reload()
	b.counts(rows, 3)
	b.click(".chip.removable")
	b.counts(rows, 50)

	b.expectStatus("422")
	b.click(`summary:has-text("Filter")`)
	b.fill("[name=since]", "last week")
	b.fill("[name=score]", "quality<0.5")
	b.press("Enter")
	b.sees(".field:has([name=since]) .problem", "30m, 1h or 7d")
	b.fill("[name=since]", "1h")
	b.press("Enter")
	b.counts(rows, 1)
}

func TestNewTracesAreAnnouncedWithoutMovingTheRows(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	m.send(testkit.Chat(1, "First", "Answer"))
	b.click("text=1 new trace")
	b.sees(".activity", "1 trace")
	place := *testkit.Must(b.Locator(rows).BoundingBox())(t)

	m.send(testkit.Chat(2, "Second", "Answer"), testkit.Chat(3, "Third", "Answer"))
	b.sees(".new-traces", "2 new traces")
	testkit.Equal(t, "the row's place", *testkit.Must(b.Locator(rows).BoundingBox())(t), place)
	b.click(".new-traces a")
	b.counts(rows, 3)
}

func TestSampleDataIsMarkedAndRemovable(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.click("text=Load sample data")
	b.counts(rows+` .badge:text-is("sample")`, 50)
	m.send(testkit.Chat(1, "A real question", "Answer"))
	b.open(tracePath(1))
	b.lacks("sample.correct")

	b.open("/traces")
	b.click(`button:text-is("Remove the sample data")`)
	b.click(`button:text-is("Remove")`)
	b.counts(rows, 1)
	b.open("/queues")
	b.sees("main", "No queues yet")
	b.open("/audit")
	b.sees("main", "No scores yet")
}

func TestAScoreOrANoteEndsTheExpiryThatIsShown(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.sendQuestions(2)
	b := m.leadTab()
	b.open(tracePath(1))
	b.sees(".trace-head", "expires in 30 d")
	b.click(score("correct") + "[value=true]")
	b.sees(".trace-head", "doesn’t expire")

	b.open(tracePath(2))
	b.sees(".trace-head", "expires in 30 d")
	b.press("w")
	b.write("Vague")
	b.press("Control+Enter")
	b.sees(".trace-head", "doesn’t expire")
}

func TestAnAnnotatorsBookmarkOfTheListLeadsHome(t *testing.T) {
	m := newTeam(t)
	annotator := testkit.AddKey(t, m.lead, "Annotator A", "Annotator")
	b := newTab(t, m.URL)
	b.open("/traces?errors=true")
	b.fill("[name=key]", annotator.Secret)
	b.press("Enter")
	b.at("/home$")
	b.sees("main", "Nothing to review")
}

func TestDeletingATraceAsksFirst(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "Kept", "Answer"), testkit.Chat(2, "Deleted", "Answer"))
	b := m.leadTab()
	b.open(tracePath(2))
	b.sees(".trace-head", "expires in 30 d")
	b.click(`[aria-label="Delete this trace"]`)
	b.click(`button:text-is("Cancel")`)
	b.reload()
	b.click(`[aria-label="Delete this trace"]`)
	b.click(`button:text-is("Delete trace")`)
	b.at("/traces$")
	b.counts(rows, 1)
	b.expectStatus("404")
	b.open(tracePath(2))
	b.sees("main", "Not found")
}

func TestTheFilterPanelStaysInASmallWindow(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(1)
	b := m.leadTab()
	for _, size := range [][2]int{{1366, 768}, {1101, 600}, {1024, 600}, {390, 800}} {
		b.check(b.SetViewportSize(size[0], size[1]))
		b.open("/traces")
		b.click(`.filters summary:has-text("Filter")`)
		b.inView(".filter-fields")
		b.inView(`.filter-fields button:text-is("Apply")`)
	}
}
