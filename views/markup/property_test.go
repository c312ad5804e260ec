package markup_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"divergent/views/markup"
)

var fragments = []string{
	"*", "**", "***", "_", "__", "~", "~~", "`", "``", "```", "```go\n", `\`, `\(`, `\)`, `\[`, `\]`, "$", "$$",
	"[", "]", "(", ")", "![", "](https://example.com/q)", "](data:image/png;base64,AAAA)", "https://example.com/q",
	"# ", "#", "> ", ">", "- ", "+ ", "* ", "7. ", "2) ", "---", "|", " | ", "\n|---|:-:|\n", "<b>", "&lt;", "&#35;",
	" ", " ", "    ", "\t", "\n", "\n", "\n\n", "\r\n", "\r", `{"`, `\u0413`, "[redacted]",
	"word", "x", "42", "=", ".", ":", "مرحبا", "大雪", "😀",
}

// soup is Markdown's characters in any order.
var soup = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(fragments), 0, 60).Draw(t, "fragments"), "")
})

// Since every character is there once and in order, counting them maps any selection back to the source.
func TestAnyTextIsOnThePageWholeAndInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := soup.Draw(t, "text")
			for _, rendered := range []string{markup.Markdown(text), markup.Plain(text), "<p>" + markup.Preview(text)} {
				if got := parse(t, rendered).asSent(); got != text {
					t.Fatalf("%q became %q", text, got)
				}
			}
		}
	})
}

// What may be hidden, and the element that must then be there to stand for it.
var markupUses = []struct {
	syntax   *regexp.Regexp
	elements string
}{
	{regexp.MustCompile(`\]\((https?|data):\S*\)`), "<a |<img "},
	{regexp.MustCompile("```.*"), "<code>"},
	{regexp.MustCompile(`(\\u[0-9a-f]{4})+`), "unescaped"},
	{regexp.MustCompile(`!?\[|\]\(|\)`), "<a |<img "},
	{regexp.MustCompile("`"), "<code>"},
	{regexp.MustCompile(`[|:]`), "<table"},
	{regexp.MustCompile(`-`), "<table|<hr>|•"},
	{regexp.MustCompile(`\*`), "<em>|<strong>|<hr>|•"},
	{regexp.MustCompile(`_`), "<em>"},
	{regexp.MustCompile(`~~`), "<del>"},
	{regexp.MustCompile(`#`), "heading"},
	{regexp.MustCompile(`>`), "<blockquote"},
}

func TestOnlyMarkupThatWasUsedIsHidden(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			text := soup.Draw(t, "text")
			rendered := markup.Markdown(text)
			for _, each := range parse(t, rendered) {
				if each.hidden && unexplained(each.text, rendered) != "" {
					t.Fatalf("%q hides %q: %s", text, each.text, rendered)
				}
			}
		}
	})
}

func unexplained(hidden, rendered string) string {
	for _, use := range markupUses {
		for element := range strings.SplitSeq(use.elements, "|") {
			if strings.Contains(rendered, element) {
				hidden = use.syntax.ReplaceAllString(hidden, "")
			}
		}
	}
	return strings.TrimSpace(hidden)
}

// Here the test knows which characters it meant as markup, so it knows just what must be shown.
func TestLookalikesSurviveInsideRealMarkup(t *testing.T) {
	lookalikes := rapid.SampledFrom([]string{
		`2*3*4`, `__init__.py`, `\\server\share\_old`, `^\d+\.\d+$`, `&lt;b&gt;`, `5~10`, `~6`, `a_b_c`, `x**2`,
		`<b>`, `[1]`, `m[i](x)`, `$5`, `a * b`, `#1`, `مرحبا`, `😀`,
	})
	inlines := rapid.SampledFrom([]string{"%s", "**%s**", "*%s*", "~~%s~~", "`%s`", "[%s](https://example.com)"})
	blocks := rapid.SampledFrom([]struct{ format, marker string }{
		{"%s", ""}, {"## %s", ""}, {"> %s", ""}, {"- %s", "•"}, {"9. %s", "9."}, {"| %s |\n|---|", ""},
		{"| h |\n|---|\n| | %s |", "h"},
	})
	rapid.Check(t, func(t *rapid.T) {
		var text, want string
		for range rapid.IntRange(1, 8).Draw(t, "blocks") {
			words := "a " + strings.Join(rapid.SliceOfN(lookalikes, 1, 5).Draw(t, "words"), " ") + " z"
			block := blocks.Draw(t, "block")
			text += fmt.Sprintf(block.format, fmt.Sprintf(inlines.Draw(t, "inline"), words)) + "\n\n"
			want += block.marker + words
		}
		if got := parse(t, markup.Markdown(text)).shown(); got != want {
			t.Fatalf("%q shows as %q, not %q", text, got, want)
		}
	})
}

// drawJSON makes a value, and lists its keys and values as they should read.
func drawJSON(t *rapid.T, depth int) (raw string, leaves []string) {
	quoted := func() (string, string) {
		text := "s" + soup.Draw(t, "string")
		encoded, _ := json.Marshal(text)
		return string(encoded), text
	}
	kind := rapid.SampledFrom([]string{"{}", "[]", "string", "scalar"}).Draw(t, "kind")
	if kind == "string" {
		raw, text := quoted()
		return raw, []string{`"` + text + `"`}
	}
	if kind == "scalar" || depth == 0 {
		raw = rapid.SampledFrom([]string{"null", "false", "1.50", "9007199254740993", "-1e400"}).Draw(t, "scalar")
		return raw, []string{raw}
	}
	var members []string
	for range rapid.IntRange(0, 3).Draw(t, "members") {
		label := ""
		if kind == "{}" {
			key, text := quoted()
			label = key + ":"
			leaves = append(leaves, text+":")
		}
		member, inner := drawJSON(t, depth-1)
		members = append(members, label+member)
		leaves = append(leaves, inner...)
	}
	if len(members) == 0 {
		return kind, []string{kind}
	}
	return kind[:1] + strings.Join(members, ",") + kind[1:], leaves
}

func TestJSONShowsEveryKeyAndValueInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		raw, leaves := drawJSON(t, 6)
		rest := parse(t, markup.JSON(raw)).shown()
		for _, leaf := range leaves {
			_, after, found := strings.Cut(rest, leaf)
			if !found {
				t.Fatalf("%s lacks %q", raw, leaf)
			}
			rest = after
		}
	})
}
