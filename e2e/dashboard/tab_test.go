// Package dashboard_test uses the dashboard as people do: the real binary, in Chromium.
package dashboard_test

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"github.com/playwright-community/playwright-go"

	"divergent/internal/testkit"
	"divergent/internal/testkit/browser"
)

func TestMain(m *testing.M) { testkit.Main(m) }

var chromium = sync.OnceValues(func() (playwright.Browser, error) {
	launched, stop, err := browser.Launch()
	if err == nil {
		testkit.AtExit(stop)
	}
	return launched, err
})

const patience = 30_000 // milliseconds

var expect = playwright.NewPlaywrightAssertions(patience)

// tab is one person's browser. A console error, a policy violation or a request to another site fails its test.
type tab struct {
	playwright.Page
	t *testing.T

	mu       sync.Mutex
	problems []string
	expected []*regexp.Regexp
}

func newTab(t *testing.T, site string) *tab {
	t.Helper()
	profile := testkit.Must(testkit.Must(chromium())(t).NewContext(playwright.BrowserNewContextOptions{
		BaseURL:     &site,
		Viewport:    &playwright.Size{Width: 1440, Height: 900},
		Permissions: []string{"clipboard-read", "clipboard-write"},
	}))(t)
	profile.SetDefaultTimeout(patience)
	b := &tab{Page: testkit.Must(profile.NewPage())(t), t: t}
	b.OnConsole(func(message playwright.ConsoleMessage) {
		if message.Type() == "error" || message.Type() == "warning" {
			b.note(message.Text())
		}
	})
	b.OnPageError(func(err error) { b.note(err.Error()) })
	b.OnRequest(func(request playwright.Request) {
		if !strings.HasPrefix(request.URL(), site+"/") && !strings.HasPrefix(request.URL(), "data:") {
			b.note("a request to " + request.URL())
		}
	})
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := b.Locator("body").InnerText()
			t.Logf("%s showed:\n%.2500s", b.URL(), text)
		}
		_ = profile.Close()
		b.mu.Lock()
		defer b.mu.Unlock()
		for _, problem := range b.problems {
			if !slices.ContainsFunc(b.expected, func(pattern *regexp.Regexp) bool { return pattern.MatchString(problem) }) {
				t.Errorf("the browser reported: %s", problem)
			}
		}
	})
	return b
}

// anotherTab is in the same browser, so it is signed in alike and has the same drafts.
func (b *tab) anotherTab() *tab { return &tab{Page: testkit.Must(b.Context().NewPage())(b.t), t: b.t} }

func (b *tab) note(problem string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.problems = append(b.problems, problem)
}

// expectStatus allows the line that Chromium itself logs for a failure that the test brings about.
func (b *tab) expectStatus(statuses string) {
	b.expected = append(b.expected,
		regexp.MustCompile(`^Failed to load resource: the server responded with a status of (`+statuses+`)`))
}

// expectOutage allows what Chromium and htmx log while the test has the server out of reach.
func (b *tab) expectOutage() {
	b.expected = append(b.expected,
		regexp.MustCompile(`net::ERR_(CONNECTION_|INTERNET_DISCONNECTED|EMPTY_RESPONSE)|Failed to fetch`))
}

// signedIn gives a tab on the list of traces, where most tests start, if the key may read them.
func signedIn(t *testing.T, site, key string) *tab {
	t.Helper()
	b := newTab(t, site)
	b.open("/signin")
	b.signIn(key)
	mayReadTraces := testkit.Must(b.Locator(`.topbar a[href$="/traces"]`).Count())(t) > 0
	if mayReadTraces && strings.HasSuffix(b.URL(), "/home") {
		b.open(strings.TrimSuffix(b.URL(), "/home") + "/traces")
	}
	return b
}

func (b *tab) signIn(key string) {
	b.t.Helper()
	b.fill("[name=key]", key)
	b.press("Enter")
	b.sees(".topbar", "Queues")
	b.settle()
}

func (b *tab) check(err error) {
	b.t.Helper()
	testkit.Check(b.t, err)
}

// awaitFirstFrame comes before every action but a click, which waits by itself. A test can read a page that
// no person could see yet: it is drawn, and given its focus, only once its scripts have run.
func (b *tab) awaitFirstFrame() {
	_, _ = b.Evaluate(`window.firstFrame ??= new Promise(requestAnimationFrame)`) // fails if the page has moved on
}

// field finds something to fill in or choose from.
func (b *tab) field(selector string) playwright.Locator {
	b.t.Helper()
	found := b.Locator(selector)
	b.check(found.First().WaitFor(playwright.LocatorWaitForOptions{State: playwright.WaitForSelectorStateAttached}))
	b.awaitFirstFrame()
	return found
}

func (b *tab) open(path string) {
	b.t.Helper()
	testkit.Must(b.Goto(path))(b.t)
	b.awaitFirstFrame()
}

func (b *tab) reload() {
	b.t.Helper()
	testkit.Must(b.Reload())(b.t)
}

// settle waits until the whole page has arrived. The driver's own WaitForLoadState
// looks and then listens, so it waits for ever for a page that arrives in between.
func (b *tab) settle() {
	b.t.Helper()
	testkit.Eventually(b.t, "the page has arrived", func() bool {
		state, _ := b.Evaluate(`document.readyState`) // fails while one page gives way to the next
		return state == "complete"
	})
}

func (b *tab) at(urlPattern string) {
	b.t.Helper()
	b.check(expect.Page(b.Page).ToHaveURL(regexp.MustCompile(urlPattern)))
	b.settle()
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.check(b.Locator(selector).Locator("visible=true").First().Click())
}

func (b *tab) fill(selector, text string) {
	b.t.Helper()
	b.check(b.field(selector).Locator("visible=true").First().Fill(text))
}

func (b *tab) press(keys ...string) {
	b.t.Helper()
	b.awaitFirstFrame()
	for _, key := range keys {
		b.check(b.Keyboard().Press(key))
	}
}

// write types key by key. The driver's own Type inserts text without pressing any.
func (b *tab) write(text string) {
	b.t.Helper()
	b.awaitFirstFrame()
	for _, character := range text {
		if character < utf8.RuneSelf {
			b.check(b.Keyboard().Press(string(character)))
		} else {
			b.check(b.Keyboard().InsertText(string(character)))
		}
	}
}

// sees waits until each text is visible in the first element that matches.
func (b *tab) sees(selector string, texts ...string) {
	b.t.Helper()
	for _, text := range texts {
		b.check(
			expect.Locator(b.Locator(selector).First()).ToContainText(
				text,
				playwright.LocatorAssertionsToContainTextOptions{UseInnerText: new(true)},
			),
		)
	}
}

func (b *tab) counts(selector string, count int) {
	b.t.Helper()
	b.check(expect.Locator(b.Locator(selector)).ToHaveCount(count))
}

func (b *tab) holds(selector, value string) {
	b.t.Helper()
	b.check(expect.Locator(b.Locator(selector).First()).ToHaveValue(value))
}

func (b *tab) text(selector string) string {
	b.t.Helper()
	return testkit.Must(b.Locator(selector).First().InnerText())(b.t)
}

// lacks checks that no text is anywhere in the page's HTML, shown or not.
func (b *tab) lacks(texts ...string) {
	b.t.Helper()
	html := testkit.Must(b.Content())(b.t)
	for _, text := range texts {
		if strings.Contains(html, text) {
			b.t.Errorf("%s holds %q", b.URL(), text)
		}
	}
}

func (b *tab) evaluate(script string) any {
	b.t.Helper()
	b.awaitFirstFrame()
	return testkit.Must(b.Evaluate(script))(b.t)
}

func score(name string) string { return `form.score[data-name="` + name + `"] ` }

// addScore scores by a name, which need not be in use.
func (b *tab) addScore(name, value, comment string) {
	b.t.Helper()
	b.evaluate(`document.activeElement.blur()`)
	b.press("a")
	b.fill(".add-score [name=name]", name)
	b.fill(".add-score [name=value]", value)
	b.fill(".add-score [name=comment]", comment)
	b.click(`button:text-is("Add score")`)
}
