package dashboard_test

import (
	"testing"
	"time"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func TestANoteBegunWhileASpanLoadsGoesToThatSpan(t *testing.T) {
	m, b := scoredTrace(t)
	held := make(chan playwright.Route, 1)
	b.check(b.Route("**/pane?*", func(route playwright.Route) { held <- route }))
	b.click("#span-row-1 bdi")
	request := <-held
	b.write("wYes, once")
	b.check(request.Continue())
	b.holds(nextNote, "Yes, once")
	note := m.saveNote(b.tab, " again")
	testkit.Equal(t, "the note", []any{note.Text, note.SpanID != nil}, []any{"Yes, once again", true})
	m.stored("helpfulness=2")
}

func TestANoteBegunWhileTheNextTraceLoadsGoesToThatTrace(t *testing.T) {
	m, b := scoredTrace(t)
	held := make(chan playwright.Route, 1)
	b.check(b.Route("**"+tracePath(1), func(route playwright.Route) { held <- route }))
	b.press("]")
	request := <-held
	for _, key := range "wno" { // the page can't be asked anything while it waits for the next
		b.check(b.Keyboard().Press(string(key)))
	}
	b.check(request.Continue())
	b.at(tracePath(1))
	b.holds(nextNote, "no")
	testkit.Equal(t, "the note's trace", m.saveNote(b.tab, " fee").TraceID, testkit.TraceID(1))
	m.stored("helpfulness=2")
}

func TestTypingOnAfterANoteIsSavedScoresNothing(t *testing.T) {
	m, b := scoredTrace(t)
	m.addNote(m.LeadKey, 2, domain.NewNote{Text: "Vague"})
	b.check(b.Clock().SetFixedTime(time.Now())) // so that a busy machine makes no pause
	b.reload()
	b.click("[data-edit-note]")
	b.fill("form.edit textarea", "Vague and long")
	b.press("Control+Enter")
	b.sees(".note-text", "Vague and long")
	b.write("no 3")
	b.sees("#toast", "its field has closed")

	b.fill(nextNote, "Rude")
	b.slowClick(".new-note .button", 2)
	b.write("no 3")
	b.holds(nextNote, "no 3")
	m.stored("helpfulness=2")

	b.press("Escape", "n")
	m.stored("correct=false", "helpfulness=2")
}
