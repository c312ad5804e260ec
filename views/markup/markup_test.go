package markup_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"divergent/views/markup"
)

var (
	allowedTags = strings.Fields(`html head body div p span a img ul ol li em strong del ins code pre blockquote hr br
		table thead tbody tr th td details summary bdi button`)
	allowedAttributes = strings.Fields(
		`class dir href title target rel alt src tabindex align start open type data-copy-from`,
	)
)

// shown parses HTML as a browser would, fails on anything that could run or fetch, and returns its text.
func shown(t testing.TB, markup string) string {
	t.Helper()
	document, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return "" // nested deeper than this parser reads
	}
	var text strings.Builder
	for node := range document.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		} else if node.Type != html.ElementNode || !slices.Contains(allowedTags, node.Data) {
			t.Fatalf("%q is in %s", node.Data, markup)
		}
		for _, attribute := range node.Attr {
			value := strings.ToLower(attribute.Val)
			if !slices.Contains(allowedAttributes, attribute.Key) ||
				(attribute.Key == "href" && !strings.HasPrefix(value, "http") && !strings.HasPrefix(value, "mailto:")) ||
				(attribute.Key == "src" && (!strings.HasPrefix(value, "data:image/") || strings.HasPrefix(value, "data:image/svg"))) {
				t.Fatalf("%s=%q is in %s", attribute.Key, attribute.Val, markup)
			}
		}
	}
	return text.String()
}

var staysVisible = []string{
	`<script>alert(1)</script>`,
	`<context>notes</context>`,
	`<!-- a comment -->`,
	`<b hx-get="/x">bold</b>`,
	`<https://example.com>`,
	`[click](javascript:alert(1))`,
	`[1]: https://example.com/source`,
	"a title\n===",
	`5 < 6 & 7 > 2`,
}

func TestMarkdownLeavesTagsAndOddLinksAsText(t *testing.T) {
	for _, text := range staysVisible {
		if got := strings.Join(
			strings.Fields(shown(t, markup.Markdown(text))),
			" ",
		); got != strings.Join(
			strings.Fields(text),
			" ",
		) {
			t.Errorf("%q shows as %q", text, got)
		}
	}
}

func TestMarkdownRenders(t *testing.T) {
	for text, want := range map[string]string{
		"**bold**":                           "<strong>bold</strong>",
		"one\r\ntwo":                         "one<br>",
		"| a |\n|--:|\n| 1 |":                `<td align="right">1</td>`,
		"```go\nreturn 1\n```":               `<span class="t-keyword">return</span>`,
		"[docs](https://example.com)":        `href="https://example.com"`,
		"![a](data:image/png;base64,AAAA)":   `src="data:image/png;base64,AAAA"`,
		"![a](https://example.com/a.png)":    "Remote image, not loaded",
		"key " + strings.Repeat("QUJD", 100): `<span class="base64"`,
	} {
		if got := markup.Markdown(text); !strings.Contains(got, want) {
			t.Errorf("%q gives %s, without %s", text, got, want)
		}
	}
}

func TestRunawayMarkdownIsShownAsItIs(t *testing.T) {
	wideTable := strings.Repeat("|a", 3000) + "\n" + strings.Repeat("|-", 3000) + "\n" + strings.Repeat("a\n", 3000)
	for _, text := range []string{strings.Repeat(">", 20_000), strings.Repeat("[a](", 5000), wideTable} {
		if markup.Markdown(text) != markup.Plain(text) {
			t.Errorf("%.20q… was parsed", text)
		}
	}
}

func TestJSONKeepsDigitsAndDiffMarksWords(t *testing.T) {
	if got := shown(
		t,
		markup.JSON(`{"<id>":[9007199254740993,"<b>"]}`),
	); !strings.Contains(got, "9007199254740993") ||
		!strings.Contains(got, `"<b>"`) {
		t.Errorf("the JSON shows as %q", got)
	}
	if got := markup.Diff(
		"It leaves at noon.",
		"It leaves at <dawn>.",
	); !strings.Contains(
		got,
		"<del>noon</del><ins>&lt;dawn&gt;</ins>",
	) {
		t.Errorf("the diff is %s", got)
	}
}

func FuzzNothingComesAlive(f *testing.F) {
	for _, text := range staysVisible {
		f.Add(text)
	}
	f.Add(
		"```\"><img src=x>\ncode\n```\n![x](data:image/svg+xml;base64,AA) [a](HTTP://x \"t\") www.example.com ![[b](http://y)](http://z)",
	)
	f.Add(strings.Repeat("é", 5000))
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		shown(t, markup.Markdown(text))
		shown(t, markup.Image(text))
		shown(t, markup.Diff("before", text))
		if want := strings.ReplaceAll(
			text,
			"\x00",
			"\ufffd",
		); shown(t, markup.Plain(text)) != want &&
			!strings.Contains(text, "\r") {
			t.Errorf("plain text changed: %q", text)
		}
	})
}
