package dashboard_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/collector/pdata/ptrace"

	"divergent/internal/testkit"
	"divergent/internal/testkit/captures"
)

const selectedRow = ".tree-row[aria-selected=true]"

func TestEveryCaptureReadsAsAConversation(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	for _, capture := range captures.All(t) {
		m.SendCapture(t, m.LeadKey, capture)
		for _, trace := range capture.Traces {
			b.open("/traces/" + trace.ID)
			b.counts(".tree-row", trace.SpanCount+1)
			for _, span := range trace.Spans {
				if len(span.OutputRoles) == 0 {
					continue
				}
				b.click(`.tree-row[href$="` + span.ID + `"]`)
				b.sees(".span-head", span.ID)
				b.sees("#pane .answer", span.OutputContains...)
				if shown := b.text("#pane"); strings.Contains(shown, `"role"`) || strings.Contains(shown, `"content"`) {
					t.Errorf("%s, span %s, shows messages as raw JSON:\n%s", capture.Name, span.Name, shown)
				}
			}
		}
	}
	b.open("/traces/" + captures.Named(t, "openinference-openai-attribute-limits").Traces[0].ID)
	b.press("j")
	b.sees("#pane", "dropped 32 attributes")

	b.open("/traces/" + captures.Named(t, "openinference-openai-agent-tools").Traces[0].ID)
	b.sees("#pane", "What is the weather in Lisbon?", "get_weather", "Lisbon is 21 degrees")
	b.click(".tree-row:last-child")
	b.sees(".tool-call", "get_weather", "Arguments", "Lisbon", "Result", "light breeze")
	b.sees(".history", "1 earlier message as in the previous call")

	// With several unrelated calls in a trace, the last answer is shown under its own question.
	b.open("/traces/" + captures.Named(t, "openllmetry-old-openai-long-tools-image").Traces[0].ID)
	b.counts(".step", 2)
	inOrder := regexp.MustCompile(`(?s)turn-13 lantern.*You counted every lantern.*Describe this picture.*one teal pixel`)
	if shown := b.text("#pane"); !inOrder.MatchString(shown) {
		t.Errorf("an answer isn't under its own question:\n%s", shown)
	}

	b.open("/traces/" + captures.Named(t, "openinference-anthropic-cache-tools").Traces[0].ID)
	b.sees(".tool-call", "get_weather", "light breeze")

	b.open("/traces/" + captures.Named(t, "openinference-langchain-rag").Traces[0].ID)
	b.click(`.step summary:has-text("2 documents")`)
	b.sees(".documents", "guide-0.md", "Timetable: the Quillmoor boat", "Pier three")

	b.open("/traces/" + captures.Named(t, "openinference-openai-long-image-stream").Traces[1].ID)
	b.until(`document.querySelector(".inline-image").naturalWidth === 1`)
}

func TestTheSpanTree(t *testing.T) {
	m := newTeam(t)
	span := func(id, parent uint64, name string) testkit.Span {
		return testkit.Span{
			Trace:  1,
			ID:     id,
			Parent: parent,
			Name:   name,
			Start:  time.Duration(id) * time.Second,
			End:    20 * time.Second,
		}
	}
	failed := span(3, 2, "failed")
	needle := span(4, 1, "haystack")
	failed.Error = "It broke"
	failed.Edit = func(s ptrace.Span) {
		event := s.Events().AppendEmpty()
		event.SetName("exception")
		event.Attributes().PutStr("exception.stacktrace", "at step (app.js:7)")
	}
	needle.Attributes = testkit.Attributes{"note": "a Needle in it", "big": int64(9007199254740993)}
	m.send(span(1, 0, "root"), span(2, 1, "step"), failed, needle, span(5, 99, "orphan"), span(6, 7, "hen"),
		span(7, 6, "egg"), span(8, 8, "own parent"))
	b := m.leadTab()
	b.open(tracePath(1))
	b.counts(".tree-row", 9)
	b.counts(`.tree-row:has-text("in a cycle")`, 2)
	b.sees(`.tree-row:has-text("orphan")`, "parent missing")

	b.press("j", "Enter")
	b.counts(".tree-row", 6)
	b.press("x")
	b.sees(selectedRow, "failed")
	b.sees("#pane", "It broke")
	b.click(".exception summary")
	b.sees(".exception", "app.js:7")

	b.press("/")
	b.write("needle")
	b.press("Enter")
	b.sees(selectedRow, "haystack")
	b.sees("#found", "1 found")
	b.sees("#pane", "9007199254740993")
	b.click(`summary:text-is("Raw")`)
	b.sees("#pane .json", "9007199254740993")

	b.click(`.tree-row:has-text("egg")`)
	b.sees(".span-head", "egg")
	b.click("[data-copy-link]")
	b.sees("#toast", "Copied")
	testkit.Equal(t, "the copied link", b.evaluate(`navigator.clipboard.readText()`),
		any(m.URL+tracePath(1)+"?span="+testkit.SpanID(7)))
	testkit.Must(b.GoBack())(t)
	b.sees(".span-head", "haystack")
	b.reload()
	b.sees(selectedRow, "haystack")
	b.press("?")
	b.sees("#help", "Next span with an error")
}

func TestHugeTracesAndMessagesOpen(t *testing.T) {
	m := newTeam(t)
	const spans = 25_000
	many := make([]testkit.Span, spans)
	for i := range many {
		many[i] = testkit.Span{
			Trace:  1,
			ID:     uint64(i + 1),
			Parent: uint64(i / 10),
			Name:   fmt.Sprint("step ", i+1),
			Start:  time.Duration(i),
			End:    time.Second,
		}
	}
	many[spans-1].Parent, many[spans-1].Name = 0, "the last"
	m.send(many...)
	m.send(testkit.Chat(2, strings.Repeat("A long question. ", 600_000), "The short answer."))
	b := m.leadTab()
	b.open(tracePath(1))
	b.click(".tree-row")
	b.press("End")
	b.sees(".span-head", "the last")
	b.check(expect.Locator(b.Locator(selectedRow)).ToBeInViewport())

	b.open(tracePath(2))
	b.sees("#pane", "truncated", "The short answer.")
	if size := len(testkit.Must(b.Content())(t)); size > 200_000 {
		t.Errorf("the page is %d bytes before the message is asked for", size)
	}
	b.click(`button:has-text("Show all")`)
	b.counts(`button:has-text("Show all")`, 0)
	testkit.Equal(t, "all of it is there",
		b.evaluate(`document.querySelector(".from-user .prose").textContent.length > 8e6`), any(true))
}
