package dashboard_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/playwright-community/playwright-go"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/domain"
	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

// sendCase sends a case, and returns the path of its latest trace.
func (m team) sendCase(name string) string {
	m.t.Helper()
	m.SendCapture(m.t, m.LeadKey, captures.Case(m.t, name))
	return "/traces/" + testkit.Must(m.lead.Traces(m.t.Context(), domain.TraceQuery{Limit: 1}))(m.t).Traces[0].ID
}

// turnOf is one model call in a session, given roles and texts in turn.
func turnOf(session string, trace uint64, answer string, input ...string) testkit.Span {
	span := testkit.Chat(trace, "", answer)
	span.Start = time.Duration(trace) * time.Minute
	span.End = span.Start + time.Second
	span.Attributes["session.id"] = session
	span.Attributes["gen_ai.input.messages"] = testkit.Messages(input...)
	return span
}

// readsInOrder checks that the messages in view are just these.
func (b *tab) readsInOrder(texts ...string) {
	b.t.Helper()
	shown := b.evaluate(`[...document.querySelectorAll(".message .prose")]
		.filter((text) => !text.closest("details:not([open])")).map((text) => text.textContent.trim()).join(" | ")`)
	testkit.Equal(b.t, "the messages", shown, any(strings.Join(texts, " | ")))
}

func (b *tab) until(condition string) {
	b.t.Helper()
	testkit.Eventually(b.t, condition, func() bool { return b.evaluate(condition) == true })
}

func TestASessionShowsEachMessageOnce(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	m.send(turnOf("two", 1, "Hi", "user", "Hello"),
		turnOf("two", 2, "Done", "user", "Hello", "assistant", "Hi", "user", "Book a table", "user", "For two"))
	b.open("/sessions?id=two")
	b.readsInOrder("Hello", "Hi", "Book a table", "For two", "Done")
	b.counts(".history", 0)
	b.open(tracePath(2))
	b.readsInOrder("Book a table", "For two", "Done")
	b.sees(".history", "2 earlier messages")

	m.sendCase("langgraph-repeats")
	b.open("/sessions?id=plan-chat")
	b.readsInOrder("Hello", "Hi", "Cancel my plan", "Cancelled.")
	b.counts(".history", 0)
	b.click(".turn:last-of-type [data-row-link]")
	b.sees("#pane .history", "2 earlier messages")
	b.readsInOrder("Cancel my plan", "Cancelled.")

	b.open(m.sendCase("langgraph-state"))
	b.readsInOrder("Cancel my plan", "Cancelled.")
	b.sees("#pane .answer", "plan", "none", "steps")
	b.sees("#pane", "gold")

	m.SendCapture(t, m.LeadKey, captures.Named(t, "openlit-tools-stream-error"))
	b.open("/sessions?id=sess-lit")
	b.counts(".step", 1)
	b.counts(".message:not(.step *)", 4)
	for i, text := range []string{"weather in Lisbon?", "Lisbon is 21 degrees", "灯台はどこですか？", "灯台は港の北にあります。"} {
		b.sees(fmt.Sprint(".message:not(.step *) >> nth=", i), text)
	}

	b.open(m.sendCase("mastra"))
	b.readsInOrder("Weather in Oslo?", "It is 21 degrees in Oslo.")
}

func TestFailuresAreAlwaysInView(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	root := testkit.Span{Trace: 1, ID: 1, End: time.Hour, Error: "Gave up", Attributes: testkit.Attributes{
		"session.id": "long", "input.value": "Check every order",
	}}
	spans := []testkit.Span{root}
	for step := range uint64(600) {
		span := testkit.Span{Trace: 1, ID: step + 2, Parent: 1, Start: time.Duration(step) * time.Second}
		span.End = span.Start
		if step%2 == 0 {
			span.Name = fmt.Sprint("check_", step/2)
			span.Attributes = testkit.Attributes{"gen_ai.operation.name": "execute_tool"}
		}
		if step == 400 {
			span.Error = "Order 200 is locked"
		}
		spans = append(spans, span)
	}
	failed := turnOf("long", 2, "", "user", "Try again")
	failed.Error = "429 Too many requests"
	failed.Edit = func(span ptrace.Span) { span.SetDroppedAttributesCount(7) }
	delete(failed.Attributes, "gen_ai.output.messages")
	m.send(append(spans, failed)...)

	for _, path := range []string{tracePath(1), "/sessions?id=long"} {
		b.open(path)
		b.sees(".steps", "check_0", "192 more steps", "Order 200 is locked", "96 more steps", "check_299", "Gave up")
	}
	b.sees(".turn:last-of-type", "429 Too many requests", "dropped 7 attributes")

	refused := testkit.Chat(3, "", "Sorry.")
	refused.Attributes["gen_ai.input.messages"] = `[{"role":"user","content":"Pay"},
		{"role":"assistant","content":[{"type":"tool_use","id":"c1","name":"charge","input":{}}]},
		{"role":"user","content":[{"type":"tool_result","tool_use_id":"c1","content":"No funds","is_error":true}]}]`
	m.send(refused, testkit.Span{Trace: 4, ID: 1, Error: "Timed out"})
	b.open(tracePath(3))
	b.sees(".tool-call .failure", "The tool failed", "No funds")
	b.open(tracePath(4))
	b.sees("#pane", "Timed out", "carries no prompts or answers")
}

func TestSourcesToolsAndReasoningAreShown(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.open(m.sendCase("citations-dropped"))
	b.sees(".answer .citations", "Timetable")
	b.counts(`.citations a[href="https://example.org/timetable"]`, 1)

	path := m.sendCase("tool-definitions")
	for _, query := range []string{"", "?span=" + testkit.SpanID(1)} {
		b.open(path + query)
		b.sees(".tools > summary", "1 tool on offer", "book_table")
		b.click(".tools > summary")
		b.click(".tools details > summary")
		b.sees(".tools", "Reserves a table", "guests")
	}

	b.open(m.sendCase("reasoning-think-tags"))
	b.readsInOrder("Is 91 prime?", "No.")
	b.sees(".answer summary", "Reasoning", "Let me try small divisors")

	b.open(m.sendCase("reasoning-openinference"))
	b.sees("#pane .answer", "Seven times thirteen.", "Reasoning, encrypted by the provider", "No.")

	for _, trace := range testkit.Must(m.lead.Traces(t.Context(), domain.TraceQuery{}))(t).Traces {
		testkit.Must(m.lead.SetScore(t.Context(), trace.ID, domain.Judgement{Name: "read", Value: domain.Number(1)}))(t)
	}
	export := testkit.Must(m.Try("GET", "/api/export?format=jsonl", m.LeadKey, nil))(t).Body
	for _, want := range []string{"https://example.org/timetable", "book_table"} {
		if !bytes.Contains(export, []byte(want)) {
			t.Errorf("the export lacks %s: %s", want, export)
		}
	}
}

func TestMediaCanBeSeenHeardAndSaved(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	b.open(m.sendCase("audio-parts"))
	b.counts("#pane audio", 2)
	b.until(`[...document.querySelectorAll("audio")].every((clip) => clip.duration > 0)`)

	b.open(m.sendCase("langchain-media"))
	b.counts("#pane .inline-image", 3)
	b.until(`[...document.querySelectorAll(".inline-image")].every((image) => image.naturalWidth > 0)`)

	b.open(m.sendCase("pdf-part"))
	download := testkit.Must(b.ExpectDownload(func() error {
		return b.GetByRole("link", playwright.PageGetByRoleOptions{Name: "lease.pdf"}).Click()
	}))(t)
	testkit.Equal(t, "the file's name", download.SuggestedFilename(), "lease.pdf")
	saved := testkit.Must(os.ReadFile(testkit.Must(download.Path())(t)))(t)
	testkit.Equal(t, "the file is a PDF", bytes.HasPrefix(saved, []byte("%PDF-")), true)
}

func TestAScreenshotInAToolResultCanBeEnlargedInAQueue(t *testing.T) {
	m := newTeam(t)
	var screenshot bytes.Buffer
	testkit.Check(t, png.Encode(&screenshot, image.NewGray(image.Rect(0, 0, 3000, 2000))))
	result := fmt.Sprintf(`{"content":[{"type":"image","mimeType":"image/png","data":%q}],"isError":false}`,
		base64.StdEncoding.EncodeToString(screenshot.Bytes()))
	m.send(testkit.Chat(1, "Open the shop", "It is open."), testkit.Span{
		Trace: 1, ID: 2, Parent: 1, Name: "screenshot",
		Attributes: testkit.Attributes{"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.result": result},
	})
	queue := m.addQueue(domain.QueueChange{Name: new("Shops"), Criteria: new(m.addCriteria())})
	b := signedIn(t, m.URL, m.reviewer("Reviewer A").Secret)
	b.open("/queues/" + queue.ID + "/review")
	b.click(".step > summary")
	b.sees(".step", "isError")
	b.counts(`.step .inline-image[width="630"][height="420"]`, 1)
	b.until(`document.querySelector(".step .inline-image").naturalWidth === 3000`)

	const width = `document.querySelector(".enlarged img").width`
	b.click(".step .inline-image")
	b.until(width + ` > document.querySelector(".inline-image").width && ` + width + ` < innerWidth`)
	b.click(".enlarged img")
	b.until(width + ` === 3000`)
	b.press("Escape")
	b.counts(".enlarged", 0)
	b.sees(".step", "isError")
}
