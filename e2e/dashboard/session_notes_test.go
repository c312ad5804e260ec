package dashboard_test

import (
	"fmt"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

// saveNote finishes the note in the form, and returns it as it was stored.
func (m team) saveNote(b *tab, text string) domain.Note {
	m.t.Helper()
	b.write(text)
	b.press("Control+Enter")
	b.sees(".note", text)
	b.holds(".new-note textarea", "")
	return testkit.Must(m.lead.Notes(m.t.Context(), domain.NoteQuery{}))(m.t).Notes[0].Note
}

func (b *tab) scrollToTurn(number int) {
	b.evaluate(fmt.Sprintf(`document.querySelector('[data-turn="%d"]').scrollIntoView()`, number))
}

// pressOnText is a script for what dragging over text does besides selecting it.
const pressOnText = `
	for (const type of ["pointerdown", "pointerup"]) document.body.dispatchEvent(new PointerEvent(type));
	document.activeElement.blur();`

// selectWords selects the last place where an element of one text has some words.
func (b *tab) selectWords(selector, words string) {
	b.evaluate(fmt.Sprintf(`() => {
		const [text, words] = [document.querySelector(%q).firstChild, %q];
		const at = text.data.lastIndexOf(words);
		`+pressOnText+`
		getSelection().setBaseAndExtent(text, at, text, at + words.length);
	}`, selector, words))
}

func TestANoteGoesOnTheTurnInViewAndSaysWhich(t *testing.T) {
	m := newTeam(t)
	m.addCriteria()
	m.send(longChat(20)...)
	for turn := range uint64(12) {
		m.addNote(m.LeadKey, turn+1, domain.NewNote{Text: "Earlier"})
	}
	b := m.leadTab()
	b.open("/sessions?id=chat")
	b.counts(".note [data-show-turn]", 12)
	b.scrollToTurn(11)
	b.press("w")
	b.sees(".new-note .place", "Turn 11")
	b.isInView("#scores .question")
	testkit.Equal(t, "its turn", m.saveNote(b, "First").TraceID, testkit.TraceID(11))
	b.scrollToTurn(14)
	testkit.Equal(t, "the turn of one typed straight after", m.saveNote(b, "Second").TraceID, testkit.TraceID(14))

	b.reload()
	b.sees(".note", "Turn 14", "Second")
	b.click(".note [data-show-turn]")
	b.isInView(`[data-turn="14"]`)
	b.open("/traces?q=second")
	b.sees("tr[data-row]", "in a note")
}

func TestASelectionInAStepsSummaryIsNotedOnItsSpan(t *testing.T) {
	m := newTeam(t)
	tool := toolCall(2, `{"order": 3}`, `{"status": "shipped \"late\" caf\u00e9", "n": 3, "was": "late"}`)
	tool.Start, tool.End = 2*time.Minute, 2*time.Minute+time.Second
	m.send(append(longChat(3), tool)...)
	b := m.leadTab()
	b.open("/sessions?id=chat")
	const result = `[data-gist-of="output"]`
	quoteOf := func(words string) domain.Quote {
		b.selectWords(result, words)
		b.press("w")
		b.sees(".new-note .place", "Turn 2")
		note := m.saveNote(b, "On "+words)
		testkit.Equal(t, "its place",
			[]string{note.TraceID, domain.OrZero(note.SpanID)}, []string{testkit.TraceID(2), testkit.SpanID(2)})
		return domain.OrZero(note.Quote)
	}
	testkit.Equal(t, "a value", quoteOf(`late" café`).Exact, `late\" café`)
	b.sees(".note .quote", `late" café`)
	b.press("Escape", "r")
	b.sees(".note .quote", `late\" café`)
	b.press("r")
	testkit.Equal(t, "a key with its value", quoteOf("n: 3").Exact, `n":3`)
	testkit.Equal(t, "what follows a repeated word", quoteOf("late").Suffix, `"}`)

	b.selectWords(".step b bdi", "charge")
	b.press("w")
	b.sees(".new-note", "Turn 2 · charge", "Nothing is quoted")
	testkit.Equal(t, "its span", domain.OrZero(m.saveNote(b, "Wrong tool").SpanID), testkit.SpanID(2))

	b.press("Escape")
	b.selected(`[data-turn="3"] .reading`)
	b.press("w")
	b.sees(".new-note", "Turn 3", "Question 3.", "only this part of your selection")
}

func TestAnAnnotatorNotesAnyTurnOfASessionItem(t *testing.T) {
	m := newTeam(t)
	m.send(longChat(12)...)
	m.addNote(m.LeadKey, 5, domain.NewNote{Text: "zebrafish"})
	annotator := testkit.AddKey(t, m.lead, "Annotator A", "Annotator")
	queue := m.addQueue(domain.QueueChange{
		Kind: new(domain.SessionQueue), QuietSeconds: new(0), Reviewers: &[]string{annotator.ID},
	})
	b := newTab(t, m.URL)
	b.open("/signin?next=/queues/" + queue.ID + "/review")
	b.fill("[name=key]", annotator.Secret)
	b.press("Enter")
	b.sees(`[data-turn="5"]`, "Question 5.")
	b.scrollToTurn(5)
	b.press("w")
	b.sees(".new-note .place", "Turn 5")
	testkit.Equal(t, "its turn", m.saveNote(b, "Unhelpful").TraceID, testkit.TraceID(5))
	b.reload()
	b.sees(".note", "Turn 5", "Unhelpful")
	b.lacks("zebrafish")
}
