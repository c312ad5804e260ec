package dashboard_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

var (
	quoteSeed  = flag.Uint64("quotes.seed", 1, "the seed of the texts and selections that are quoted")
	quoteTexts = flag.Int("quotes.texts", 4, "how many traces are quoted")
)

const selectionsInEach = 8

// fragments are what the quoted texts are made of.
var fragments = []string{
	"the same phrase ", "the same phrase ", strings.Repeat("ha ", 500), "**bold *and* more** ", "`a|b` ", "2*3*4 ",
	"[a link](https://example.com) ", "\n\n## Heading\n\n", "\n\n- one\n- two\n\n", "\n\n> quoted\n\n", "\r\n",
	"\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n", "\n\n```go\nreturn \"x\"\n```\n\n", "👩‍👩‍👧😀🇫🇷 ", "שלום עולם ",
	"مرحبا بالعالم 123 ", "返金です ", "e\u0301 ", `<b>&amp;"\ `, "\t",
}

func randomText(random *rand.Rand) string {
	var text strings.Builder
	for range 4 + random.IntN(12) {
		text.WriteString(fragments[random.IntN(len(fragments))])
	}
	return "Start " + text.String()
}

// quotedTrace has a message that comes twice, Markdown, and JSON with escapes and repeated values.
func quotedTrace(trace uint64, random *rand.Rand) []testkit.Span {
	question := randomText(random)
	chat := testkit.Chat(trace, question, randomText(random))
	chat.Attributes["gen_ai.input.messages"] = testkit.Messages("user", question, "user", question)
	value, _ := json.Marshal(randomText(random)) // a string can't fail
	result := `{"a": ` + string(value) + `, "list": ["ok", "ok", 1.50, {}], "\u5927\u96ea": "caf\u00e9 \ud83d\ude00"}`
	return []testkit.Span{chat, toolCall(trace, `{'cut': '\u0413\u0413 ok', 'short`, result)}
}

// shownCharacters lists, as window.shown, each character of an app's that can be seen. It knows nothing of quotes.
const shownCharacters = `() => {
	for (const fold of document.querySelectorAll(".reading details.step, .reading .json details")) fold.open = true;
	const ours = ".added:not(.unescaped), .t-comment, summary > .t-string";
	window.shown = [];
	for (const text of document.querySelectorAll(".reading :is(.markdown, .plain, .json-box .json)")) {
		if (text.parentElement.closest(".json-box .json")) continue;
		const characters = [];
		const walker = document.createTreeWalker(text, NodeFilter.SHOW_TEXT);
		while (walker.nextNode()) {
			const node = walker.currentNode;
			const holder = node.parentElement;
			const isTreesOwn = text.matches(".json") && !holder.closest("bdi, .t-number, .plain");
			if (!holder.checkVisibility() || holder.closest(ours) || isTreesOwn) continue;
			for (const match of node.data.matchAll(/\S/gu)) characters.push([node, match.index, match[0].length]);
		}
		if (characters.length > 0) window.shown.push(characters);
	}
	return window.shown.map((characters) => characters.length);
}`

const selectCharacters = `([text, first, last]) => {
	const [from, to] = [window.shown[text][first], window.shown[text][last]];
	` + pressOnText + `
	getSelection().setBaseAndExtent(from[0], from[1], to[0], to[1] + to[2]);
}`

// highlighted gives the current note's highlight as runs of shown characters: [text, first, last].
const highlighted = `() => {
	const ranges = [...CSS.highlights.get("noting")];
	const runs = [];
	for (const [text, characters] of window.shown.entries()) {
		for (const [index, [node, at, length]] of characters.entries()) {
			const covers = (range) => range.startContainer === node && range.startOffset <= at && at + length <= range.endOffset;
			if (!ranges.some(covers)) continue;
			if (runs.at(-1)?.[0] === text && runs.at(-1)[2] === index - 1) runs.at(-1)[2] = index;
			else runs.push([text, index, index]);
		}
	}
	return JSON.stringify(runs);
}`

func (b *tab) highlightOf(note domain.Note) string {
	b.t.Helper()
	b.click("#" + note.ID + " .quote")
	return b.evaluate(highlighted).(string)
}

func TestAnySelectionComesBackOnTheSameCharacters(t *testing.T) {
	m := newTeam(t)
	b := m.leadTab()
	random := rand.New(rand.NewPCG(*quoteSeed, 0))
	for trace := uint64(1); trace <= uint64(*quoteTexts); trace++ {
		m.send(quotedTrace(trace, random)...)
		b.open(tracePath(trace))
		b.press("r") // so every other trace is quoted as sent
		lengths := b.evaluate(shownCharacters).([]any)

		var selections []string
		for i := range selectionsInEach {
			text := i % len(lengths)
			length := lengths[text].(int)
			first := random.IntN(length)
			last := min(first+random.IntN([]int{2, 12, 200}[random.IntN(3)]), length-1)
			testkit.Must(b.Evaluate(selectCharacters, []int{text, first, last}))(t)
			b.press("w", "x", "Control+Enter")
			b.counts(".note", i+1)
			b.holds(".new-note textarea", "")
			selections = append(selections, fmt.Sprintf("[[%d,%d,%d]]", text, first, last))
		}

		b.reload()
		b.evaluate(shownCharacters)
		notes := testkit.Must(m.lead.TraceNotes(t.Context(), testkit.TraceID(trace), domain.Viewpoint{}))(t).Notes
		for i, note := range notes {
			what := fmt.Sprintf("with -quotes.seed %d, the highlight of %+v", *quoteSeed, note.Quote)
			testkit.Equal(t, what, b.highlightOf(note), selections[i])
		}
	}
}

// highlightedText is the text that can be seen under each note's highlight, with a bar between its pieces.
func (b *tab) highlightedText() string {
	b.t.Helper()
	return b.evaluate(`async () => {
		await new Promise((resolve) => setTimeout(resolve));
		const isShown = (range) => range.startContainer.parentElement.checkVisibility();
		return [...CSS.highlights.get("noted")].filter(isShown).join("|");
	}`).(string)
}

func TestAQuoteShowsInEveryViewOfItsText(t *testing.T) {
	m := newTeam(t)
	m.send(testkit.Chat(1, "Can I?", "Yes, **within 90** days. Yes, within reason."),
		toolCall(1, "{}", `{"why": "a \"worn\" caf\u00e9 boot"}`))
	quote := func(span string, quote domain.Quote) {
		note := domain.NewNote{Text: "x", SpanID: span, Quote: &quote}
		testkit.Must(m.lead.AddNote(t.Context(), testkit.TraceID(1), note))(t)
	}
	quote("", domain.Quote{Side: "output", Exact: "90** days"})
	quote(testkit.SpanID(2), domain.Quote{Side: "output", Exact: `"worn" café`})
	b := m.leadTab()
	b.open(tracePath(1))
	b.click(".step summary")
	testkit.Equal(t, "formatted", b.highlightedText(), `"worn" café|90| days`)
	b.press("r")
	testkit.Equal(t, "as sent", b.highlightedText(), `\"worn\" café|90|**| days`)
	b.click(".note .quote")
	b.counts("form[inert]", 0) // as they would be if the page took that for leaving
	b.press("r", "j")
	b.sees(".span-head", testkit.SpanID(1))
	testkit.Equal(t, "in the span that gave the answer", b.highlightedText(), "90| days")
}
