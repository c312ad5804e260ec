package markup_test

import (
	"strings"
	"testing"

	"divergent/views/markup"
)

var staysAsSent = []string{
	`2*3*4`, `2 * 3 * 4`, `2**3**4`, `(a+b)*(c+d)*(e+f)`, `长*宽*高`, `*.py,*.js`, `src/**/*.go and lib/**/x`,
	`f(*args, **kwargs)`, `**** **** 4242`, `********`, `j***@example.com`, `a \*star\*`, `SELECT count(*), max(*)`,
	`__init__.py`, `call __init__ first`, `snake_case_name`, `_id_`, `___`,
	`\\server\share\_old`, `C:\Users\`, "a\\\nb", `^\d+\.\d+$`, `\(\d+\)`, `see \[1\]`, `\(optional\)`,
	`sed 's/\(a\)/\1/'`, `regex \(foo\) and \[a-z\]`, `* * * * *`, `* * * * * run`, `rm -rf *tmp*`,
	"# install deps\npip install x",
	`&lt;b&gt; &amp; &#35; &copy;`, `5~10 or 20~30 days`, `~5 to ~6`, "~~~~~\ntitle",
	`$5 and $10`, `$5-$10`, `from 5$ to 6$`, `$HOME/$USER`, `${a}${b}`, `$$ 50% of x $$`, `$\phantom{wrong} x$`,
	`>= 5`, `>>> print(1)`, `>`, `#hashtag`, `#`, `-`, "a title\n===", "def f():\n    return  1",
	`<script>alert(1)</script>`, `<context>notes</context>`, `<!-- a comment -->`, `<b hx-get="/x">bold</b>`,
	`<https://example.com>`, `[click](javascript:alert(1))`, `[1]: https://example.com/source`, `m[i](x)`,
	`[](https://example.com)`, `[a](https://example.com "title")`, `![a](/planted)`, `https://example.com/_a_/*b*/c`,
	`{'path': 'a__b__c.txt', 'content': 'one\ntwo *x* 2*3*4'}`, `\u0413 is a letter`, "a | b\nc | d", "one\r\ntwo",
}

func TestWhatIsNotMeantAsMarkupStaysAsSent(t *testing.T) {
	for _, text := range staysAsSent {
		rendered := parse(t, markup.Markdown(text))
		if got := rendered.shown(); got != text {
			t.Errorf("%q shows as %q", text, got)
		}
		if got := rendered.within("formula"); got != "" {
			t.Errorf("%q has the formula %q", text, got)
		}
	}
}

func TestAPreviewKeepsAFencesLanguageOutOfItsCode(t *testing.T) {
	const line = "Use ```regex ^a$ ``` here"
	if got := parse(t, markup.Preview(line)).shown(); got != line {
		t.Errorf("it shows as %q", got)
	}
}

func TestMarkdownRenders(t *testing.T) {
	for _, c := range []struct{ text, element, want string }{
		{"a **bold:** word", "strong", "bold:"},
		{"这是**重点**内容", "strong", "重点"},
		{"**a *b***", "em", "b"},
		{"**2*3*4** and **`x`**", "strong", "2*3*4x"},
		{"(*one*), _two words_.", "em", "onetwo words"},
		{"~~gone~~", "del", "gone"},
		{"``a ` *b*``", "code", "a ` *b*"},
		{"# Press #", "heading", "Press #"},
		{"> one\n> two", "blockquote", "one\ntwo"},
		{"2. a\n5. b\n9) c", "marker", "2.5.9)"},
		{"- a\n  * b", "marker", "••"},
		{"- old\n+ new", "marker", "-+"},
		{"| a | b |\n|---|---|\n| 1 | 2 | extra |", "td", "12extra"},
		{"Here:\n| a |\n|---|\n| `x|y` |\nDone", "td", "x|y"},
		{"```go\nreturn 1\n```", "t-keyword", "return"},
		{"1. run\n   ```\n   a\n     b\n   ```", "pre", "a\n  b\n"},
		{"[the **docs**](https://example.com/a_(b))", "a", "the docs"},
		{"(see **https://example.com/a**).", "a", "https://example.com/a"},
		{"![a cat](https://example.com/a.png)", "remote-image", "Remote image, not loaded: a cat https://example.com/a.png"},
		{"key " + strings.Repeat("QUJD", 100), "base64", strings.Repeat("QUJD", 100)},
		{`$$a*b + c*d$$`, "display", `$$a*b + c*d$$`},
		{`It is \(\pi r^2\), $x_1$ or \[ a * b \]`, "formula", `\(\pi r^2\)$x_1$\[ a * b \]`},
		{"So:\n$$\na\n- b\n$$\n**done**", "display", "$$\na\n- b\n$$\n"},
	} {
		rendered := markup.Markdown(c.text)
		if got := parse(t, rendered).within(c.element); got != c.want {
			t.Errorf("%q has %q in %s, not %q: %s", c.text, got, c.element, c.want, rendered)
		}
	}
}

func TestMarkdownAttributes(t *testing.T) {
	large := "data:image/png;base64," + strings.Repeat("A", 2*markup.MaxMarkdownBytes)
	for text, want := range map[string]string{
		"| a |\n|--:|\n| 1 |":                `<td align="right">`,
		"| ID | الاسم |\n|-|-|\n| 1 | علي |": `<table tabindex="0" dir="rtl">`,
		"Python هي لغة برمجة":                `<p dir="rtl">`,
		"[docs](https://example.com)":        `href="https://example.com"`,
		"![a](" + large + ")":                `src="` + large + `"`,
		"> \\[\n> a < b\n> \\]":              "data-tex=\"\na &lt; b\n\"",
	} {
		if got := markup.Markdown(text); !strings.Contains(got, want) {
			t.Errorf("%.80q gives %.300s, without %.80s", text, got, want)
		}
	}
}

func TestEveryRedactionIsMarked(t *testing.T) {
	for _, rendered := range []string{
		markup.Plain("key=[redacted]"),
		markup.Plain(strings.Repeat(".", 8<<10-3) + "[redacted]"),
		markup.JSON(`{"key":"a [redacted] b"}`),
		markup.Markdown("**[redacted]**"),
		markup.Markdown("`[redacted]`"),
		markup.Markdown("[file](https://example.com/?sig=[redacted])"),
		markup.Markdown("```python\nkey = [redacted]\n```"),
	} {
		if got := parse(t, rendered).within("redacted"); got != "[redacted]" {
			t.Errorf("%q is marked in %.300s", got, rendered)
		}
	}
}

func TestEscapedUnicodeInDataIsReadable(t *testing.T) {
	for text, want := range map[string]string{
		`[{"content": "\u0413\u0434\u0435 \u043`: `[{"content": "Где \u043`,
		`{"a": "\ud83d\ude00 \ud83d`:             `{"a": "😀 \ud83d`,
		`"\u5927\u96ea"`:                         `"大雪"`,
		`{"a": "\\u0413 \u0022 \u202e`:           `{"a": "\\u0413 \u0022 \u202e`,
		`What does \u0413 mean?`:                 `What does \u0413 mean?`,
	} {
		rendered := parse(t, markup.Plain(text))
		if rendered.shown() != want || rendered.asSent() != text {
			t.Errorf("%s shows as %s, and as sent as %s", text, rendered.shown(), rendered.asSent())
		}
	}
	if got := parse(t, markup.JSON(`{"a":"{\"b\":\"\\u5927\"}"}`)).shown(); got != `a: "{"b":"大"}"` {
		t.Errorf("JSON in JSON shows as %s", got)
	}
}
