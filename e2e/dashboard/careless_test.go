package dashboard_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

var (
	carelessSeed  = flag.Uint64("careless.seed", 1, "the seed of the careless person's walks")
	carelessSteps = flag.Int("careless.steps", 8, "the steps in each of the careless person's walks")
)

// carelessScreens are where the careless person works. A screen that stores something is listed here.
var carelessScreens = map[string]func(team) workplace{
	"trace page":    tracePageScreen,
	"review screen": reviewScreen,
	"session page":  sessionPageScreen,
	"pairs":         pairReviewScreen,
	"pair disputes": pairDisputesScreen,
	"disputes":      disputesScreen,
	"notes":         notesScreen,
}

// workplace is what a careless person can do in one part of the dashboard.
type workplace struct {
	// pages are where its controls are. Work starts on the first.
	pages []string
	// edits change one thing on the page, and the model to match. They don't wait for it to be saved.
	edits []move
	// endings are what the person does next, with the edits perhaps still on their way.
	endings []move
	// check compares whatever else the screen keeps with the model.
	check func(*walk)
}

type move func(*walk)

// subject is what one control is about. Its kind is that in its address: scores, ruling or correction.
type subject struct{ kind, trace, span, name string }

// opinion is a value as JSON, with a comment or an expected answer.
type opinion struct{ value, text string }

// walk is one person's work in two browsers, with a model of what they chose.
type walk struct {
	*hand // the browser in front
	other *hand
	m     team
	rand  *rand.Rand

	screen workplace
	model  map[subject]opinion
	edited map[string]bool // the fields changed in this step, so that none is changed back
	diary  []string
	texts  int
}

// A careless person works with real press times, double clicks, Enter in fields, Back, reload, a second browser, and a
// slow or absent network. What is stored must be what they chose, and "Saved" must never be false.
func TestACarelessPerson(t *testing.T) {
	t.Parallel()
	for name, setUp := range carelessScreens {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			w := &walk{m: m, screen: setUp(m), rand: rand.New(rand.NewPCG(*carelessSeed, uint64(len(name))))}
			w.hand = newHand(m, w.screen.pages[0])
			w.other = newHand(m, w.screen.pages[0])
			w.model = w.store()
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("with -careless.seed %d, the person:\n%s", *carelessSeed, strings.Join(w.diary, "\n"))
				}
			})
			for range *carelessSteps {
				w.step()
			}
		})
	}
}

func (w *walk) step() {
	w.edited = map[string]bool{}
	if w.chance(0.4) {
		w.say("goes to the other browser")
		w.hand, w.other = w.other, w.hand
		w.returnToWindow()
	}
	network := pick(w, []network{{}, {latency: 60}, {latency: 250}, {offline: true}})
	w.say("has the network %+v", network)
	w.connect(network)

	for range 1 + w.rand.IntN(3) {
		pick(w, w.screen.edits)(w)
		w.checkSavedIsTrue()
	}
	pick(w, w.screen.endings)(w)
	w.checkSavedIsTrue()

	w.insist()
	for _, page := range w.screen.pages {
		if w.hasDrafts() {
			w.say("looks for a draft on %s", page)
			w.open(page)
			w.insist()
		}
	}
	w.checkStore()
	w.checkSavedIsTrue()
	if w.screen.check != nil {
		w.screen.check(w)
	}
}

func (w *walk) say(format string, args ...any) {
	w.diary = append(w.diary, fmt.Sprintf(format, args...))
}

func (w *walk) chance(share float64) bool { return w.rand.Float64() < share }

func pick[T any](w *walk, among []T) T { return among[w.rand.IntN(len(among))] }

// newText is a text that hasn't been typed before. After its Enter come keys that are shortcuts outside a field.
func (w *walk) newText() string {
	w.texts++
	return fmt.Sprintf("%d\n1 su]", w.texts)
}

// carelessClick is one slow press or, as often, two.
func (w *walk) carelessClick(selector string) {
	clicks := 1 + w.rand.IntN(2)
	w.say("  clicks %s, %d times", selector, clicks)
	w.slowClick(selector, clicks)
}

// insist gets back online, and answers every refusal, conflict and draft on the page by keeping the person's own work.
func (w *walk) insist() {
	const ways = `form[data-autosave] :is(.problem, .draft-note, .state) ` +
		`button:text-matches("^(Retry|Save|Save mine|Delete anyway|Use the draft)$")`
	w.connect(network{})
	w.press("Tab") // out of any field
	for w.waitForSaves(); w.count(ways) > 0; w.waitForSaves() {
		w.say("  answers %q", w.text(ways))
		w.click(ways)
	}
}

// store reads all that the lead has said.
func (w *walk) store() map[subject]opinion {
	stored := map[subject]opinion{}
	for _, trace := range testkit.Must(w.m.lead.Traces(w.t.Context(), domain.TraceQuery{}))(w.t).Traces {
		said := testkit.Must(w.m.lead.Annotations(w.t.Context(), trace.ID))(w.t)
		for _, score := range said.Scores {
			about := subject{"scores", trace.ID, string(score.Part()), score.Name}
			if score.Author.Name == "Lead" {
				stored[about] = opinion{score.Value.JSON(), domain.OrZero(score.Comment)}
			}
		}
		for _, ruling := range said.Rulings {
			about := subject{"ruling", trace.ID, string(ruling.Part()), ruling.Name}
			stored[about] = opinion{ruling.Value.JSON(), domain.OrZero(ruling.Comment)}
		}
		for _, correction := range said.Corrections {
			stored[subject{"correction", trace.ID, domain.OrZero(correction.SpanID), ""}] = opinion{text: correction.Text}
		}
	}
	w.storedOfPairs(stored)
	return stored
}

func (w *walk) checkStore() {
	maps.DeleteFunc(w.model, func(_ subject, chosen opinion) bool { return chosen == opinion{} })
	stored := w.store()
	if maps.Equal(stored, w.model) {
		return
	}
	subjects := maps.Clone(stored)
	maps.Copy(subjects, w.model)
	for about := range subjects {
		if stored[about] != w.model[about] {
			w.t.Errorf("%v is stored as %q, but the person chose %q", about, stored[about], w.model[about])
		}
	}
	w.t.FailNow()
}

// checkSavedIsTrue reads the store between two looks at the page, so that a save in between isn't taken for a lie.
func (w *walk) checkSavedIsTrue() {
	before := w.controls()
	stored := w.store()
	for i, control := range w.controls() {
		isSteady := i < len(before) && control == before[i]
		if isSteady && control.saysSaved && control.shows != stored[control.subject] {
			w.t.Fatalf("%v says that %q is saved, but the server has %q", control.subject, control.shows,
				stored[control.subject])
		}
	}
}
