package dashboard_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

var picturesFolder = flag.String("pictures", "", "the folder in which to save the manual's pictures")

// picture saves the part of the window that holds these elements, or all of it if none is named.
func (b *tab) picture(name string, selectors ...string) {
	b.t.Helper()
	if *picturesFolder == "" {
		return
	}
	b.settle()
	b.check(b.Mouse().Move(0, 0))
	options := playwright.PageScreenshotOptions{
		Path:       new(filepath.Join(*picturesFolder, name)),
		Animations: playwright.ScreenshotAnimationsDisabled,
	}
	if len(selectors) > 0 {
		options.Clip = b.areaAround(selectors)
	}
	testkit.Must(b.Screenshot(options))(b.t)
}

func (b *tab) areaAround(selectors []string) *playwright.Rect {
	const margin = 12
	size := b.ViewportSize()
	left, top, right, bottom := float64(size.Width), float64(size.Height), 0.0, 0.0
	for _, selector := range selectors {
		box := testkit.Must(b.Locator(selector).First().BoundingBox())(b.t)
		left, top = min(left, box.X-margin), min(top, box.Y-margin)
		right, bottom = max(right, box.X+box.Width+margin), max(bottom, box.Y+box.Height+margin)
	}
	return &playwright.Rect{X: left, Y: top, Width: right - left, Height: bottom - top}
}

func TestPicturesOfTheSampleData(t *testing.T) {
	m := newTeam(t)
	testkit.Must(m.lead.LoadSample(t.Context()))(t)
	b := m.leadTab()
	b.check(b.SetViewportSize(1360, 800))
	b.press("j", "Enter")
	b.at("/traces/")
	b.press("y", "4")
	b.sees(score("sample.helpfulness"), "Saved")
	b.sees("#pane", "Assistant")
	b.picture("screenshot.png")
}

// This follows docs/walkthrough.md, and checks the figures that it quotes.
func TestPicturesOfTheWalkthrough(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.check(b.SetViewportSize(1100, 660))
	importGeneratedAnswers(b)
	noteAnInventedPolicy(b)
	b.check(b.SetViewportSize(1100, 440))
	reviewTheNewRelease(m, b)

	b.check(b.SetViewportSize(1100, 2400))
	b.open("/audit?name=correct")
	b.sees("#agreement", "0.91")
	b.sees(".judge", "Generated judge", "88%", "11 of the 20")
	b.picture("walkthrough/judge.png", ".judge")

	b.open("/audit/compare?name=correct")
	b.sees("#verdict", "Better", "+32.4 points", "+14.8 to +50.1")
	b.picture("walkthrough/compare.png", "#verdict", "#sides")
}

func importGeneratedAnswers(b *tab) {
	const name = "generated-answers.csv"
	file := testkit.Must(os.ReadFile(filepath.Join("..", "..", "docs", "walkthrough", name)))(b.t)
	b.chooseFile(name, string(file))
	for _, author := range []string{"Generated reviewer A", "Generated reviewer B", "Generated judge"} {
		b.pick(column(author)+"[name=use]", "Label")
		b.fill(column(author)+"[name=label_name]", "correct")
	}
	b.pick(column("Generated judge")+"[name=label_giver]", "A machine")
	b.sees("#import-preview .score-chips", "correct", "Generated judge")
	b.evaluate(`scrollTo(0, 0)`)
	b.picture("walkthrough/import.png")
	b.click("[data-start-import]")
	b.sees("#import-outcome", "Imported 80 traces and 240 scores")
	b.click("text=Open the traces")
	b.at("/traces")
}

func noteAnInventedPolicy(b *tab) {
	b.open("/traces?q=voucher+tent")
	b.press("j", "Enter")
	b.at("/traces/")
	b.check(b.Locator(".answer .prose p").SelectText())
	b.press("w")
	b.write("The shop allows 30 days, and has no voucher #Invented policy")
	b.press("Enter", "Control+Enter")
	b.sees(".note", "has no voucher", "Invented policy")
	b.picture("walkthrough/note.png")

	b.open("/audit/modes")
	b.sees("#mode-counts", "Invented policy")
}

func reviewTheNewRelease(m team, b *tab) {
	b.open("/queues/new")
	b.fill("[name=title]", "Release 1.1")
	b.fill("[name=instructions]", "Returns: within 30 days. Delivery: 3 to 5 working days. Warranty: two years.")
	b.click("[name=criteria][value=correct]")
	b.click("text=Create queue")
	b.at("/queues/queue_")

	b.open("/traces?version=1.1")
	b.click("#selection button")
	b.sees("#dialog", "This will add 40 items")
	b.click(`button:text-is("Add")`)
	b.sees("#dialog", "Added 40 items")

	queue := testkit.Must(m.lead.Queues(b.t.Context()))(b.t).Queues[0]
	b.open("/queues/" + queue.ID + "/review")
	b.sees("main", "Can I return the tent")
	b.press("y")
	b.picture("walkthrough/review.png")
	b.press("Control+Enter")
	b.sees("main", "How long will my tent take")
	testkit.Equal(b.t, "the lead's scores", len(m.scores(domain.ScoreQuery{Author: "me"})), 1)
}
