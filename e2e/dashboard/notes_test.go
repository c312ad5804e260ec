package dashboard_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// notes lists every note as "text [modes]", oldest first.
func (m team) notes() (all []string) {
	query := domain.NoteQuery{NotePaging: domain.NotePaging{Limit: 200}}
	for _, note := range slices.Backward(testkit.Must(m.lead.Notes(m.t.Context(), query))(m.t).Notes) {
		all = append(all, fmt.Sprintf("%s [%s]", note.Text, strings.Join(note.Modes, ", ")))
	}
	return all
}

func (m team) storedNotes(want ...string) {
	m.t.Helper()
	testkit.Eventually(m.t, fmt.Sprintf("the notes are %q", want), func() bool { return slices.Equal(m.notes(), want) })
}

func (m team) addNote(key string, trace uint64, note domain.NewNote) domain.Note {
	return testkit.Must(m.Client(key).AddNote(m.t.Context(), testkit.TraceID(trace), note))(m.t)
}

func TestNotingTaggingAndReplying(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(2)
	m.addNote(m.LeadKey, 1, domain.NewNote{Modes: []string{"Invented policy"}})
	reviewer := m.reviewer("Reviewer A")
	b := signedIn(t, m.URL, reviewer.Secret)
	b.open(tracePath(2))

	b.check(
		b.Locator(".answer .prose p").Dblclick(
			playwright.LocatorDblclickOptions{Position: &playwright.Position{X: 10, Y: 10}},
		),
	)
	b.click(".note-offer")
	b.sees(".new-note .quote", "Answer")
	b.write("Order #12 is wrong #pol")
	b.sees(".tag-menu [aria-selected=true]", "Invented policy")
	b.press("Enter")
	b.write("#too curt")
	b.press("Control+Enter")
	m.storedNotes(" [Invented policy]", "Order #12 is wrong [Invented policy, too curt]")
	b.sees(".note", "Answer", "Order #12 is wrong", "too curt")
	b.counts(".new-note .tags input", 0)

	written := testkit.Must(m.lead.Notes(t.Context(), domain.NoteQuery{}))(t).Notes[0]
	testkit.Must(
		m.lead.UpdateNote(t.Context(), written.TraceID, written.ID, domain.NoteChange{AddModes: []string{"Late"}}),
	)(t)
	b.click("[data-edit-note]")
	b.fill(".note .edit textarea", "Reworded")
	b.click(`.note .edit [value="too curt"]`)
	b.click(".note .edit .button")
	m.storedNotes(" [Invented policy]", "Reworded [Invented policy, Late]")

	lead := m.leadTab()
	lead.open(tracePath(2))
	lead.click(".thread summary")
	lead.fill(".reply textarea", "Which order?")
	lead.click(`[aria-label="Next trace"]`) // moving on saves what was typed
	lead.at(tracePath(1))
	b.open("/home")
	b.sees(".listed-note", "Lead", "Which order?", "Reworded")
	b.click(".listed-note [data-row-link]")
	b.sees(".note.current", "Which order?")
}

func TestAnAnnotatorNotesTheirItemAndSubmittingKeepsIt(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(2)
	annotator := testkit.AddKey(t, m.lead, "Annotator A", "Annotator")
	m.addNote(m.LeadKey, 1, domain.NewNote{Text: "zebrafish", Modes: []string{"guppy"}})
	m.addNote(m.LeadKey, 2, domain.NewNote{Text: "zebrafish"})
	queue := m.addQueue(domain.QueueChange{Reviewers: &[]string{annotator.ID}})
	b := newTab(t, m.URL)
	b.open("/signin?next=/queues/" + queue.ID + "/review")
	b.fill("[name=key]", annotator.Secret)
	b.press("Enter")
	b.at("/review")
	b.press("w")
	b.write("Unhelpful")
	b.lacks("zebrafish", "guppy")
	b.press("Escape", "s")
	m.storedNotes("zebrafish [guppy]", "zebrafish []", "Unhelpful []")
}

func TestSortingNotesIntoModes(t *testing.T) {
	m := newTeam(t)
	m.sendQuestions(5)
	reviewer := m.reviewer("Reviewer A").Secret
	m.addNote(reviewer, 1, domain.NewNote{Text: "one", Modes: []string{"Rude"}})
	proposed := m.addNote(reviewer, 2, domain.NewNote{Text: "two"})
	m.addNote(reviewer, 3, domain.NewNote{Text: "three"})
	m.addNote(reviewer, 4, domain.NewNote{Text: "four"})
	m.addNote(reviewer, 5, domain.NewNote{Text: "five"})
	judge := testkit.AddKey(t, m.lead, "Judge", "Evaluator").Secret
	m.addNote(judge, 2, domain.NewNote{ReplyTo: proposed.ID, Modes: []string{"Curt"}})
	b := m.leadTab()
	b.open("/audit/modes?mode_by=people")

	b.press("1", "#")
	b.write("事実の捏造")
	b.press("Enter", "Escape", "1", "u", "2", "a")
	m.storedNotes("one [Rude]", "two [Curt]", "three [事実の捏造]", "four [事実の捏造]", "five [Rude]", " [Curt]")
	b.sees("#mode-counts", "0 notes")
	b.sees(`[data-mode="事実の捏造"]`, "2", "of 5", "40%")

	b.click(`[data-mode="Curt"] th a`)
	b.click(button("Rename or merge"))
	b.fill("[name=into]", "CURT")
	b.sees("#rename-mode .primary", "Rename")
	b.fill("[name=into]", "rude")
	b.sees("#rename-mode .primary", "Merge 2 notes into Rude") // with the proposal, which the filter leaves out
	b.press("Enter")
	b.sees("#mode", "Rude")
	b.sees(`[aria-labelledby="mode"]`, "3 notes on 3 traces")
	b.click(`[data-mode="Rude"] .mode-count`)
	b.counts("tr[data-row]", 3)

	for range 2 { // the second time finds what the first made
		b.open("/audit/modes?mode=事実の捏造")
		b.click(button("Queue its traces"))
		b.at("/queues/queue_")
	}
	queues := testkit.Must(m.lead.Queues(t.Context()))(t).Queues
	testkit.Equal(t, "queues and items", []int{len(queues), queues[0].Counts.Items}, []int{1, 2})
	b.open("/queues/" + queues[0].ID + "/review")
	b.sees("#rubric legend", "事実の捏造")
	b.open("/audit/modes?mode=rude")
	b.click(button("Make a criterion"))
	b.holds("#editor [name=title]", "Rude")
	b.counts("#editor [name=lower_is_better]:checked", 1)

	m.addNote(reviewer, 1, domain.NewNote{Modes: []string{"ÜBER groß"}})
	b.open("/audit/modes?mode=ÜBER groß")
	b.click(button("Make a criterion"))
	b.at("edit=uber_gross")
}

func TestAQueueAsksForNotesInTheLeadsOrder(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	search := toolCall(1, "boots", "")
	search.Attributes = testkit.Attributes{
		"openinference.span.kind":                "RETRIEVER",
		"retrieval.documents.0.document.content": "Only if faulty.",
	}
	m.send(testkit.Chat(1, "Question", "Answer"), search)
	b := m.leadTab()
	b.expectStatus("422")
	b.open("/queues/new")
	b.fill("[name=title]", "Open coding")
	b.click("[name=criteria][value=correct]")
	b.click("[name=note_questions][value=text]")
	b.fill(`[name="question.text.title"]`, "何が問題？")
	b.click(`[name="question.text.required"]`)
	b.click("[name=note_questions][value=modes]")
	b.fill(`[name="question.modes.modes"]`, "Rude\n\nVague\nLate\n")
	b.click(`[data-name=text] .up`)
	b.click("[name=unfold_documents]")
	b.reload() // the draft has the order too
	b.sees(".ordered > :first-child", "Free text")
	b.click(button("Create queue"))
	b.at("/queues/queue_")
	queue := testkit.Must(m.lead.Queues(t.Context()))(t).Queues[0]
	testkit.Equal(t, "order", queue.QuestionNames(), []string{"text", "correct", "modes"})
	testkit.Must(m.lead.AddItems(t.Context(), queue.ID, domain.NewItems{Traces: []string{testkit.TraceID(1)}}))(t)

	b.open("/queues/" + queue.ID + "/review")
	b.sees(".documents", "Only if faulty.")
	b.press("Escape", "J", "n", "1", "3", "Control+Enter")
	b.sees(`[data-field="notes.text"]`, "Answer this")
	b.write("Two\nlines")
	b.press("Control+Enter")
	m.storedNotes("Two\nlines []", " [Rude, Late]")
	b.click(`a:has-text("Amend the last")`)
	b.holds(`[name="notes.text"]`, "Two\nlines")
	b.click(`[name="notes.modes"][value=Rude]`)
	b.press("Control+Enter")
	m.storedNotes("Two\nlines []", " [Late]")
}
