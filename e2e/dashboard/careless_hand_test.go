package dashboard_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/testkit"
)

// pressTime is how long a finger stays on the button. A test's usual click takes no time, and so can't be lost.
const pressTime = 100 * time.Millisecond

// hand is a browser, worked at a person's pace over a network that the test controls.
type hand struct {
	*tab
	devtools playwright.CDPSession
	network  network
}

type network struct {
	offline bool
	latency int // milliseconds
}

func newHand(m team, path string) *hand { return handOn(m.leadTab(), path) }

func handOn(b *tab, path string) *hand {
	b.expectOutage()
	b.open(path)
	h := &hand{tab: b, devtools: testkit.Must(b.Context().NewCDPSession(b.Page))(b.t)}
	testkit.Must(h.devtools.Send("Network.enable", nil))(b.t)
	return h
}

func (h *hand) connect(to network) {
	h.network = to
	conditions := map[string]any{
		"offline":            to.offline,
		"latency":            to.latency,
		"downloadThroughput": -1,
		"uploadThroughput":   -1,
	}
	testkit.Must(h.devtools.Send("Network.emulateNetworkConditions", conditions))(h.t)
}

// slowClick presses where the control is, and lets go there, wherever the control has gone by then.
func (h *hand) slowClick(selector string, clicks int) {
	h.t.Helper()
	control := h.Locator(selector).Locator("visible=true").First()
	mouse := h.Mouse()
	testkit.Eventually(h.t, "the press is on "+selector, func() bool {
		h.check(control.Hover())
		h.check(mouse.Down())
		isOn := testkit.Must(control.Evaluate(`control => control.matches(":active, :hover")`, nil))(h.t) == true
		if !isOn { // it moved before the press, so the person aims again
			h.check(mouse.Move(0, 0))
			h.check(mouse.Up())
		}
		return isOn
	})
	time.Sleep(pressTime)
	h.check(mouse.Up())
	for click := 2; click <= clicks; click++ {
		time.Sleep(pressTime)
		h.check(mouse.Down(playwright.MouseDownOptions{ClickCount: &click}))
		h.check(mouse.Up(playwright.MouseUpOptions{ClickCount: &click}))
	}
}

// retype replaces the text of the field that has focus, key by key.
func (h *hand) retype(text string) {
	h.t.Helper()
	h.press("Control+a")
	h.write(text)
}

// returnToWindow does what a window manager would, and waits for the page to catch up.
func (h *hand) returnToWindow() {
	h.evaluate(`async () => {
		const fetchNow = fetch, replies = [];
		window.fetch = (...request) => {
			const reply = fetchNow(...request);
			replies.push(reply.then((response) => response.clone().text()));
			return reply;
		};
		dispatchEvent(new Event("focus"));
		window.fetch = fetchNow;
		await Promise.all(replies);
		await new Promise((resolve) => setTimeout(resolve, 50));
	}`)
}

func (h *hand) waitForSaves() {
	h.t.Helper()
	h.settle()
	h.counts(`.state:text-matches("Saving|Deleting"), .htmx-request, #pane > [inert]`, 0)
}

func (h *hand) count(selector string) int {
	return testkit.Must(h.Locator(selector).Locator("visible=true").Count())(h.t)
}

func (h *hand) hasDrafts() bool { return h.evaluate(`localStorage.length > 0`) == true }

// control is a question, or an expected answer, as it is on screen.
type control struct {
	subject
	selector  string
	shows     opinion
	saysSaved bool
}

// A ruling on a pair goes by side a, which is in one pair only.
var pairInKey = regexp.MustCompile(`^/pairs/(\w+)/\w+/`)

// controls reads the page's controls. Each names its subject in its draft's key: /traces/TRACE/KIND/SPAN/NAME.
func (h *hand) controls() (controls []control) {
	const read = `() => {
		const inRubric = (box) => "/traces/" + box.closest("[data-trace]").dataset.trace + "/scores//";
		const boxes = [...document.querySelectorAll("form[data-autosave], #rubric .question")];
		return JSON.stringify(boxes.map((box) => ({
			key: box.dataset.draft ?? inRubric(box) + box.dataset.field.replace("scores.", ""),
			field: box.dataset.field,
			value: box.querySelector(":checked")?.value ?? box.querySelector(".typed")?.value,
			text: box.querySelector("textarea").value.trim(),
			state: box.querySelector(".state")?.textContent,
		})));
	}`
	var found []struct{ Key, Field, Value, Text, State string }
	h.settle()
	h.check(json.Unmarshal([]byte(h.evaluate(read).(string)), &found))
	for _, each := range found {
		parts := append(strings.Split(pairInKey.ReplaceAllString(each.Key, "/traces/$1/"), "/"), "")
		selector := fmt.Sprintf(`form[data-draft=%q] `, each.Key)
		if each.Field != "" {
			selector = fmt.Sprintf(`#rubric [data-field=%q] `, each.Field)
		}
		controls = append(controls, control{
			subject:   subject{kind: parts[3], trace: parts[2], span: parts[4], name: parts[5]},
			selector:  selector,
			shows:     opinion{each.Value, each.Text},
			saysSaved: strings.Contains(each.State, "Saved") || strings.Contains(each.State, "Ruled"),
		})
	}
	return controls
}
