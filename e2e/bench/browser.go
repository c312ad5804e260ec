package main

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/playwright-community/playwright-go"

	"divergent/e2e/bench/workload"
	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/browser"
	"divergent/static"
)

const (
	browserSpans = 25_000
	clickedScore = "clarity"
)

// Times are taken inside the page, up to the frame that shows the result, so that the driver's own delays stay out.
const probe = `
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))));
window.usable = new Promise((done) => addEventListener("DOMContentLoaded", () => done(painted())));
window.longest = 0;
new PerformanceObserver((tasks) => tasks.getEntries().forEach((task) => (longest = Math.max(longest, task.duration)))).observe({type: "longtask"});
window.timeUntil = async (act, selector) => {
  await painted();
  const before = document.querySelector(selector), started = performance.now();
  const shown = new Promise((done) => new MutationObserver((_, observer) => {
    if ((document.querySelector(selector) ?? before) !== before) done(observer.disconnect());
  }).observe(document.body, {childList: true, subtree: true}));
  act();
  await shown;
  return (await painted()) - started;
};
window.press = (key, ctrlKey) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, ctrlKey, bubbles: true, cancelable: true}));`

type tab struct{ playwright.Page }

func (t tab) time(script string) time.Duration {
	var milliseconds float64
	must(fmt.Sscan(fmt.Sprint(must(t.Evaluate(script))), &milliseconds))
	return time.Duration(milliseconds * float64(time.Millisecond))
}

// open times a page from the start of navigation until its scripts have run and it is drawn.
func (t tab) open(path, shows string) time.Duration {
	must(t.Goto(path))
	took := t.time(`usable`)
	expect(must(t.Locator(shows).Count()) > 0, "%s doesn't show %s", path, shows)
	return took
}

func measureBrowser(b *bench) {
	d := b.scored(b.engines[0], b.largest())
	chromium, stop, err := browser.Launch()
	check(err)
	defer stop()
	profile := must(
		chromium.NewContext(
			playwright.BrowserNewContextOptions{BaseURL: &d.URL, Viewport: &playwright.Size{Width: 1440, Height: 900}},
		),
	)
	check(profile.AddInitScript(playwright.Script{Content: new(probe)}))
	must(profile.Request().Post("/signin", playwright.APIRequestContextPostOptions{Form: map[string]any{"key": d.key}}))
	t := tab{must(profile.NewPage())}

	queue := must(
		d.api.CreateQueue(b.ctx, domain.QueueChange{Name: new("In the browser"), Criteria: &[]string{clickedScore}}),
	)
	var list, trace, span, score, next timings
	for i := range b.repeats {
		id := d.sent.spread(i).id
		list = append(list, t.open("/traces", "tr[data-row]"))
		must(d.api.SetScore(b.ctx, id, domain.Judgement{Name: clickedScore, Value: domain.Number(1)}))
		trace = append(trace, t.open("/traces/"+id, ".tree-row"))
		score = append(
			score,
			t.time(
				`timeUntil(() => document.querySelector('[data-name="`+clickedScore+`"] [value="2"]').click(), ".state .saved")`,
			),
		)
		for range 3 {
			span = append(span, t.time(`timeUntil(() => press("j"), ".span-head")`))
		}
		must(d.api.AddItems(b.ctx, queue.ID, domain.NewItems{Traces: []string{id}}))
	}
	t.open("/queues/"+queue.ID+"/review", "#rubric")
	for range b.repeats {
		time.Sleep(500 * time.Millisecond) // any sooner, and the page takes it for a second press by accident
		next = append(next, t.time(`timeUntil(() => press("Enter", true), "#reviewed")`))
	}
	must(d.api.DeleteQueue(b.ctx, queue.ID))

	hugeID, longID := d.sendOutsized()
	var huge timings
	for range min(b.repeats, 5) {
		huge = append(huge, t.open("/traces/"+hugeID, ".tree-row"))
	}
	long := t.open("/traces/"+longID, ".from-user")
	t.time(`timeUntil(() => document.querySelector(".from-user [hx-get]").click(), ".reading")`)
	frozen := t.time(`new Promise((done) => setTimeout(() => done(longest), 500))`)
	must(d.api.DeleteTrace(b.ctx, hugeID))
	must(d.api.DeleteTrace(b.ctx, longID))

	size := d.assetBytes()
	b.heading("In Chromium, with " + show(d.load.spans) + " spans stored")
	b.table(
		[]string{
			"List",
			"Trace",
			"Switch span",
			"Save a score",
			"Next item of a queue",
			"A " + show(min(browserSpans, b.hugeSpans)) + "-span trace",
			"An 8 MiB message",
		},
		[][]any{{list, trace, span, score, next, huge, long}},
	)
	within := func(what string, took time.Duration, limit time.Duration) {
		b.target(what, "under "+limit.String(), took, took < limit)
	}
	b.target("Chromium: CSS and JavaScript, compressed", "under 60 kB", fmt.Sprintf("%.1f kB", float64(size)/1000),
		size < 60_000)
	within("Chromium: the list usable, p95", list.p95(), 100*time.Millisecond)
	within("Chromium: a trace usable, p95", trace.p95(), 150*time.Millisecond)
	within("Chromium: a span switch and a saved score, p95", max(span.p95(), score.p95()), 50*time.Millisecond)
	within("Chromium: a queue's next item, p95", next.p95(), 100*time.Millisecond)
	within("Chromium: a huge trace shows, p95", huge.p95(), time.Second)
	within("Chromium: longest freeze with 8 MiB shown in full", frozen, 500*time.Millisecond)
}

func (d *dataset) sendOutsized() (hugeID, longID string) {
	huge := (d.seed + 1).Traces(workload.SpansPerTrace)[:1]
	huge[0].Spans = min(browserSpans, d.hugeSpans)
	for request := range workload.Requests(workload.Uniform(huge, (*workload.Facts).Step), workload.SpansPerRequest) {
		asProtobuf.send(d.Site, d.key, toProtobuf(request))
	}
	asProtobuf.send(d.Site, d.key,
		testkit.Request(testkit.Chat(1, strings.Repeat("A long question. ", domain.MaxContentBytes/17), "An answer.")))
	return huge[0].ID.String(), testkit.TraceID(1)
}

func (d *dataset) assetBytes() (total int) {
	_, rest, _ := bytes.Cut(d.get("/signin"), []byte(static.Prefix))
	version, _, _ := strings.Cut(string(rest), "/")
	for _, name := range []string{static.Styles, static.Htmx, static.Script} {
		total += len(call(d.Site, http.MethodGet, static.Prefix+version+"/"+name, "", nil, "Accept-Encoding", "gzip"))
	}
	return total
}
