package dashboard_test

import (
	"divergent/internal/testkit"
)

// noteWork is the model of the notes that a person has written, as team.notes lists them.
type noteWork struct {
	written []string
	typed   string // into the form for a new note, and not yet sent
}

func notesScreen(m team) workplace {
	m.sendQuestions(2)
	work := &noteWork{}
	return workplace{
		pages:   []string{tracePath(2)},
		edits:   []move{work.typeANote},
		endings: []move{work.clickAdd, work.pressTheKeysTwice, work.reloadAndAdd, work.moveOn},
		check:   work.check,
	}
}

func (n *noteWork) typeANote(w *walk) {
	text := w.newText()
	w.say("notes %q", text)
	w.evaluate(`getSelection().selectAllChildren(document.querySelector(".answer .prose"))`)
	w.slowClick(".notes [data-start-note]", 1)
	w.retype(text)
	n.typed = text + " []"
}

// send does something that saves the note. If the network is down, it must say so, and work when done again.
func (n *noteWork) send(w *walk, save func()) {
	save()
	if w.network.offline {
		w.sees(".sent", "Not saved")
		w.goOnline()
		save()
	}
	w.holds(".new-note textarea", "")
	w.counts(".sent", 0)
	n.written = append(n.written, n.typed)
}

func (n *noteWork) clickAdd(w *walk) {
	n.send(w, func() { w.carelessClick(".new-note .button") })
}

func (n *noteWork) pressTheKeysTwice(w *walk) {
	w.say("presses Ctrl+Enter twice")
	n.send(w, func() { w.press("Control+Enter", "Control+Enter") })
}

func (n *noteWork) reloadAndAdd(w *walk) {
	reloadThePage(w)
	w.sees(".new-note .quote", "Answer")
	n.clickAdd(w)
}

func (n *noteWork) moveOn(w *walk) {
	followAndComeBack(`[aria-label="Next trace"]`)(w)
	n.written = append(n.written, n.typed)
}

func (n *noteWork) check(w *walk) {
	testkit.Equal(w.t, "the notes", w.m.notes(), n.written)
}
