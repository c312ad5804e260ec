package dashboard_test

import (
	"fmt"
	"slices"
	"strings"

	"divergent/internal/testkit"
)

// valuesOf are the answers to the criteria of addCriteria.
var valuesOf = map[string][]string{
	"correct":     {"true", "false"},
	"helpfulness": {"1", "2", "3", "4", "5"},
	"better":      {`"a"`, `"b"`, `"tie"`},
	"tone":        {`"warm"`, `"curt"`},
}

// anyControl picks one whose field hasn't been edited in this step, if there is one that suits.
func (w *walk) anyControl(field string, suits func(control) bool) (_ control, found bool) {
	controls := slices.DeleteFunc(w.controls(), func(c control) bool { return w.edited[c.selector+field] || !suits(c) })
	if len(controls) == 0 {
		return control{}, false
	}
	c := pick(w, controls[:min(len(controls), 4)]) // few, so that the two browsers meet
	w.edited[c.selector+field] = true
	return c, true
}

func isQuestion(c control) bool { return c.kind != "correction" }

func chooseAValue(w *walk) {
	if c, found := w.anyControl("value", isQuestion); found {
		w.choose(c)
	}
}

func (w *walk) choose(c control) {
	others := slices.DeleteFunc(slices.Clone(valuesOf[c.name]), func(value string) bool { return value == c.shows.value })
	value := pick(w, others)
	w.say("chooses %s for %v", value, c.subject)
	w.carelessClick(c.selector + "[value='" + value + "']")
	w.model[c.subject] = opinion{value, w.model[c.subject].text}
}

func typeAComment(w *walk) {
	c, found := w.anyControl("comment", isQuestion)
	if !found {
		return
	}
	text := w.newText()
	w.say("comments %q on %v", text, c.subject)
	w.slowClick(c.selector+".comment", 1)
	w.retype(text)
	w.model[c.subject] = opinion{w.model[c.subject].value, text}
	w.checkSavedIsTrue()
	if w.model[c.subject].value == "" {
		w.edited[c.selector+"value"] = true
		w.choose(c)
	}
}

func editTheExpectedAnswer(w *walk) {
	c, found := w.anyControl("text", func(c control) bool { return c.kind == "correction" })
	if !found {
		return
	}
	if w.count(c.selector+"textarea") == 0 {
		w.carelessClick(c.selector + "summary")
	}
	if w.chance(0.7) {
		text := w.newText()
		w.say("expects %q of %v", text, c.subject)
		w.slowClick(c.selector+"textarea", 1)
		w.retype(text)
		w.model[c.subject] = opinion{text: text}
	}
	w.carelessClick(c.selector + ".button")
}

// deleteAndPerhapsUndo ends a step: nobody knows what they meant by an edit to something that is being deleted.
func deleteAndPerhapsUndo(w *walk) {
	c, found := w.anyControl("delete", func(c control) bool { return w.count(c.selector+"[data-clear]") > 0 })
	if !found {
		return
	}
	w.say("deletes %v", c.subject)
	chosen := w.model[c.subject]
	w.carelessClick(c.selector + "[data-clear]")
	w.model[c.subject] = opinion{}
	network := w.network
	w.insist()
	w.checkStore()
	// Undo brings back what was on screen, which the page of the other browser may have had wrong.
	if c.shows != chosen || w.chance(0.3) {
		return
	}
	w.say("undoes that")
	w.connect(network)
	w.carelessClick(c.selector + "[data-undo]")
	w.model[c.subject] = chosen
}

func addAScoreByName(w *walk) {
	w.insist()
	c, found := w.anyControl("add", isQuestion)
	if !found {
		return
	}
	value := pick(w, valuesOf[c.name])
	w.say("adds %s as %v", value, c.subject)
	if w.count(".add-score [name=name]") == 0 {
		w.carelessClick(".add-score summary")
	}
	w.fill(".add-score [name=name]", c.name)
	w.fill(".add-score [name=value]", strings.Trim(value, `"`))
	w.carelessClick(".add-score .button")
	w.model[c.subject] = opinion{value, w.model[c.subject].text}
}

func stay(*walk) {}

func (w *walk) goOnline() { w.connect(network{latency: w.network.latency}) }

func reloadThePage(w *walk) {
	w.say("reloads")
	w.goOnline()
	w.reload()
}

// followAndComeBack follows a link, unless a refusal holds the person back, and then presses Back.
func followAndComeBack(link string) move {
	return func(w *walk) {
		w.goOnline()
		if w.count(link) == 0 {
			return
		}
		w.say("follows %s, and goes back", link)
		from := w.URL()
		w.evaluate(`document.querySelector("#toast").replaceChildren()`)
		w.slowClick(link, 1)
		testkit.Eventually(w.t, "the link is followed or refused", func() bool {
			said, _ := w.Locator("#toast").TextContent()
			return w.URL() != from || said != ""
		})
		if w.URL() != from {
			w.settle()
			testkit.Must(w.GoBack())(w.t)
		}
	}
}

func selectASpan(w *walk) {
	w.carelessClick(fmt.Sprintf("#span-row-%d bdi", w.rand.IntN(2)))
	w.waitForSaves()
}
