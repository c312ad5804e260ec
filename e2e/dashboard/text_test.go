package dashboard_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

const formattedAnswer = "## Steps\n\n2. Open **__init__.py** in `\\\\server\\share`\n5. Work out 2*3*4\n\n" +
	"| a | b |\n|---|---|\n| `x|y` | 2 | extra |\n\n> See [the docs](https://example.com) 😀\n\n" +
	"```go\nreturn 1\n```\n\n$$a*b + c*d$$\n\nThe end."

// toolCall is a tool's span under the root of a trace.
func toolCall(trace uint64, arguments, result string) testkit.Span {
	return testkit.Span{Trace: trace, ID: 2, Parent: 1, Name: "charge", End: time.Second, Attributes: testkit.Attributes{
		"gen_ai.operation.name":      "execute_tool",
		"gen_ai.tool.call.arguments": arguments,
		"gen_ai.tool.call.result":    result,
	}}
}

// selected is what a reviewer gets by selecting all of an element, with its spaces and line breaks.
func (b *tab) selected(selector string) string {
	b.t.Helper()
	return fmt.Sprint(b.evaluate(fmt.Sprintf(`() => {
		getSelection().selectAllChildren(document.querySelector(%q));
		return getSelection().toString();
	}`, selector)))
}

func TestOnlyAModelsProseIsFormatted(t *testing.T) {
	m := newTeam(t)
	const question, diff = "# Is **this** 2*3*4?", "- old\n+ new\n    # indented *x*"
	m.send(testkit.Chat(1, question, formattedAnswer), toolCall(1, diff, `{"charged":[],"failed":["Visa ending 4242"]}`))
	root := toolCall(2, "{'a': '*x* 2*3*4'}", "**done**")
	root.Parent = 0
	m.send(root)
	b := m.leadTab()

	b.open(tracePath(1))
	testkit.Equal(t, "the question", b.selected(".from-user .prose"), question)
	b.sees(".answer strong", "__init__.py")
	b.sees(".answer", "5.", "2*3*4", `\\server\share`, "x|y", "extra")
	b.sees(".step summary", "failed")
	b.click(".step summary")
	testkit.Equal(t, "the tool's input", b.selected(".step .prose"), diff)
	b.sees(".step .json", "charged: []", "failed", "Visa ending 4242")

	b.open(tracePath(2))
	b.sees("#pane", "{'a': '*x* 2*3*4'}", "**done**")
}

func TestOneKeyShowsEverythingAsSent(t *testing.T) {
	m := newTeam(t)
	const result = `{"sky": "\u5927\u96ea",  "n": 1.50}`
	for trace := range uint64(2) {
		chat := testkit.Chat(trace+1, "What now?", formattedAnswer)
		chat.Attributes["session.id"] = "chat"
		m.send(chat, toolCall(trace+1, "now", result))
	}
	queue := m.addQueue(domain.QueueChange{})
	b := m.leadTab()
	isAsSent := func() {
		t.Helper()
		b.sees(".answer", "## Steps")
		testkit.Equal(t, "the answer", b.selected(".answer .prose"), formattedAnswer)
	}
	for _, path := range []string{tracePath(1), "/sessions?id=chat", "/queues/" + queue.ID + "/review"} {
		b.open(path)
		b.counts(".formula:not(.typeset)", 0)
		b.press("r")
		isAsSent()
		b.counts(`[data-as-sent][aria-pressed="true"]`, 1)
		b.reload()
		isAsSent()
		b.press("r")
		b.counts(".answer .syntax:visible", 0)
	}

	b.press("r", "s")
	b.sees("#pane", "What now?")
	isAsSent()

	b.open(tracePath(1) + "?span=" + testkit.SpanID(2))
	b.sees(".answer", `"sky"`, "1.50")
	b.press("r")
	b.sees(".answer", `sky: "大雪"`)
}

// A selection is mapped by counting the characters that were sent before each of its ends.
func TestASelectionMapsBackToWhatWasSent(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "What now?", formattedAnswer))
	b := m.leadTab()
	b.open(tracePath(1))
	b.counts(".answer math", 1)
	wrong := b.evaluate(fmt.Sprintf(`async () => {
		const sent = %q;
		const script = document.querySelector("script[type=module]").src;
		const { sentText } = await import(new URL("as-sent.js", script));
		const root = document.querySelector(".answer .markdown");
		const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
		const wrong = [];
		while (texts.nextNode()) {
			const node = texts.currentNode;
			if (node.parentElement.closest(".added")) continue;
			for (let offset = 0; offset < node.length; offset++) {
				const before = new Range();
				before.setStart(root, 0);
				before.setEnd(node, offset);
				if (sent[sentText(before.cloneContents()).length] !== node.data[offset]) wrong.push(node.data);
			}
		}
		return sentText(root) === sent ? wrong.join() : sentText(root);
	}`, formattedAnswer))
	testkit.Equal(t, "the text that maps to other characters", wrong, any(""))
}

func TestFormulasAreTypesetOrLeftAsSent(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, `Is $$x$$ a formula here?`, "It costs $5 or $10."))
	m.send(testkit.Chat(2, "Area?", `\(\pi r^2\), \(f'(\pmb{x})\), \[ \frac{A}{r^2} \] and $$\nosuch{a*b}$$`))
	b := m.leadTab()
	b.open(tracePath(1))
	b.sees("#pane", "$$x$$", "$5 or $10")
	b.counts(`script[src*="temml"]`, 0)

	b.open(tracePath(2))
	b.counts(".answer math", 3)
	b.counts(".answer mfrac", 1)
	b.sees(".answer", `$$\nosuch{a*b}$$`)
	b.counts(".answer .tex:visible", 1)
}

func TestLongTextFadesOnlyWhenCutAndKeepsItsPlace(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, strings.Repeat("A line of the question.\n", 100), strings.Repeat("It fits well. ", 125)),
		toolCall(1, "log", strings.Repeat("A line of the log.\n", 2000)+"The last line."))
	b := m.leadTab()
	b.open(tracePath(1))
	mask := func(selector string) any {
		return b.evaluate(fmt.Sprintf(`getComputedStyle(document.querySelector(%q)).maskImage`, selector))
	}
	b.sees(".from-user", "Show more")
	testkit.Equal(t, "the mask on an answer that fits", mask(".answer .prose"), any("none"))
	b.counts(".answer [data-unclamp]:visible", 0)
	b.click(".from-user [data-unclamp]")
	b.sees(".from-user", "Show less")
	testkit.Equal(t, "the mask on a question that is open", mask(".from-user .prose"), any("none"))
	b.click(".from-user [data-unclamp]")

	b.click(".step summary")
	b.click(`.step button:has-text("Show all")`)
	b.counts(`button:has-text("Show all")`, 0)
	b.counts(".step[open]", 1)
	b.check(expect.Locator(b.Locator(".step .plain").Last()).ToBeFocused())
	b.check(expect.Locator(b.Locator(".step summary")).ToBeInViewport())
}

func TestImagesTablesAndRedactionsInAnAnswer(t *testing.T) {
	const pixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJg"
	padding := strings.Repeat("AAAA", 50_000) // a real image is longer than any text that is shown at first
	m := newTeam(t)
	m.send(testkit.Chat(1, "My key is sk-proj-Zx81kQ0aLmN7pR4tVw2YbC9dEf3Gh5Jk", ""+
		"![a dot](data:image/png;base64,"+pixel+"ggAA"+padding+") ![far](https://images.example/a.png)\n\n"+
		"| ID | الاسم |\n|---|---|\n| 1 | علي |"))
	b := m.leadTab()
	b.open(tracePath(1))
	b.sees(".from-user mark.redacted", "[redacted]")
	b.check(expect.Locator(b.Locator(".answer img")).ToHaveJSProperty("naturalWidth", 1))
	b.sees(".answer .remote-image a", "https://images.example/a.png")
	firstIsRightmost := b.evaluate(`() => {
		const [first, second] = document.querySelectorAll(".answer th");
		return first.getBoundingClientRect().left > second.getBoundingClientRect().left;
	}`)
	testkit.Equal(t, "whether an Arabic table starts on the right", firstIsRightmost, any(true))
}
