package dashboard_test

import (
	"slices"
	"sync/atomic"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/testkit"
)

const nextNote = ".new-note:not(.sent) textarea"

// notesOnASlowNetwork writes notes one after another, and gives their requests, none of which has left yet.
func notesOnASlowNetwork(t *testing.T, texts ...string) (m team, b *tab, requests []playwright.Route) {
	m = newTeam(t)
	m.sendQuestions(1)
	b = m.leadTab()
	b.open(tracePath(1))
	held := make(chan playwright.Route, len(texts))
	var sent atomic.Int64
	b.check(b.Route("**/traces/*/notes", func(route playwright.Route) {
		if int(sent.Add(1)) <= len(texts) {
			held <- route
		} else {
			_ = route.Continue()
		}
	}))
	b.press("w")
	for _, text := range texts {
		b.write(text)
		b.press("Control+Enter", "Control+Enter")
		requests = append(requests, <-held)
	}
	return m, b, requests
}

func TestNotesWrittenFasterThanTheyAreSavedStayApart(t *testing.T) {
	m, b, requests := notesOnASlowNetwork(t, "Too long", "Rude", "Wrong date")
	b.write("No sou")
	for i, request := range requests {
		b.check(request.Continue())
		b.counts(".note", i+1)
	}
	b.write("rce")
	b.press("Control+Enter")
	m.storedNotes("Too long []", "Rude []", "Wrong date []", "No source []")
	b.counts(".sent", 0)
	b.holds(nextNote+":focus", "")
}

func TestANoteThatFailsWaitsBesideTheNext(t *testing.T) {
	m, b, requests := notesOnASlowNetwork(t, "Too long", "Rude")
	b.expectOutage()
	b.write("No sou")
	for _, request := range requests {
		b.check(request.Abort("internetdisconnected"))
	}
	b.counts(".sent.failed", 2)
	b.holds(nextNote+":focus", "No sou")

	b.holds(".sent textarea", "Rude")
	b.click(".sent [data-discard-note]")
	b.counts(".sent", 1)
	b.click(".sent .button")
	m.storedNotes("Too long []")
	b.counts(".sent", 0)
	b.holds(nextNote+":focus", "No sou")
}

func TestAReloadBringsBackOnlyTheNotesThatDidNotArrive(t *testing.T) {
	m, b, requests := notesOnASlowNetwork(t, "Arrived", "Lost")
	b.expectOutage()
	testkit.Must(requests[0].Fetch())(t) // the server has it, and the page never hears so
	for _, request := range requests {
		b.check(request.Abort("internetdisconnected"))
	}
	b.counts(".sent.failed", 2)

	b.OnDialog(func(dialog playwright.Dialog) { _ = dialog.Accept() })
	b.reload()
	b.sees(".sent .draft-note", "Draft restored")
	b.counts(".sent", 1)
	b.holds(".sent textarea", "Lost")
	b.holds(nextNote, "")
	b.click(".sent .button")
	m.storedNotes("Arrived []", "Lost []")
	b.counts(".sent", 0)
	b.reload()
	b.counts(".note", 2)
	b.counts(".sent", 0)
}

func TestWritingOnCallsOffLeaving(t *testing.T) {
	m, b, requests := notesOnASlowNetwork(t, "First")
	b.click(`.topbar a:text-is("Queues")`)
	b.press("w")
	b.write("Sec")
	b.check(requests[0].Continue())
	b.counts(".note", 1)
	b.write("ond")
	b.holds(nextNote, "Second")
	b.click(".new-note .button")
	b.write("Third")
	b.click(`.topbar a:text-is("Queues")`)
	b.at("/queues$")
	m.storedNotes("First []", "Second []", "Third []")
}

func TestATabThatRestoredADraftKeepsUpWithIt(t *testing.T) {
	m, first, requests := notesOnASlowNetwork(t, "Failed")
	first.expectOutage()
	first.check(requests[0].Abort("internetdisconnected"))
	first.write("Half")
	second := first.anotherTab()
	second.open(first.URL())
	second.holds(nextNote, "Half")

	second.fill(".sent textarea", "Failed, then better")
	second.press("Control+Enter")
	first.counts(".sent", 0)
	first.fill(nextNote, "Half, then whole")
	second.holds(nextNote, "Half, then whole")
	first.press("Control+Enter")
	second.holds(nextNote, "")

	// What each begins by itself is its own.
	first.fill(nextNote, "One")
	second.fill(nextNote, "Another")
	for _, b := range []*tab{second, first} {
		b.click(`.topbar a:text-is("Queues")`)
		b.at("/queues$")
	}
	notes := slices.Sorted(slices.Values(m.notes()))
	testkit.Equal(
		t,
		"the notes",
		notes,
		[]string{"Another []", "Failed, then better []", "Half, then whole []", "One []"},
	)
}

func TestOnlyTheTabThatIsWritingANoteSendsItByLeaving(t *testing.T) {
	m, first, _ := notesOnASlowNetwork(t)
	first.write("Half")
	second := first.anotherTab()
	second.open(first.URL())
	first.write(" and")
	second.holds(nextNote, "Half and")
	second.click(`.topbar a:text-is("Queues")`)
	second.at("/queues$")
	first.write(" the rest")
	first.press("Control+Enter")
	m.storedNotes("Half and the rest []")
}
