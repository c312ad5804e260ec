package markup_test

import (
	"strings"
	"testing"

	"divergent/views/markup"
)

func TestRunawayMarkdownIsShownAsItIs(t *testing.T) {
	for _, text := range []string{strings.Repeat("> ", 20_000), strings.Repeat("**word** ", 10_000)} {
		if markup.Markdown(text) != markup.Plain(text) {
			t.Errorf("%.20q… was parsed", text)
		}
	}
}

func TestTheHTMLGrowsInStepWithTheText(t *testing.T) {
	wideTable := strings.Repeat("|a", 3000) + "\n" + strings.Repeat("|-", 3000) + "\n" + strings.Repeat("a|\n", 3000)
	for _, text := range []string{wideTable, strings.Repeat("[a](", 5000), strings.Repeat(`\(*a `, 5000)} {
		if size := len(markup.Markdown(text)); size > 50*len(text) {
			t.Errorf("%.20q… of %d bytes gives %d", text, len(text), size)
		}
	}
}

func TestDiffMarksWords(t *testing.T) {
	got := markup.Diff("It leaves at noon.", "It leaves at <dawn>.")
	if !strings.Contains(got, "<del>noon</del><ins>&lt;dawn&gt;</ins>") {
		t.Errorf("the diff is %s", got)
	}
}

func FuzzNothingComesAliveOrIsLost(f *testing.F) {
	for _, text := range staysAsSent {
		f.Add(text)
	}
	f.Add("```\"><img src=x>\ncode\n```\n![x](data:image/svg+xml;base64,AA) [a](HTTP://x \"t\")")
	f.Add("![[b](http://y)](http://z) $\"><b>x$ \x00")
	f.Add(strings.Repeat("é", 5000))
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		parse(t, markup.Image(text))
		parse(t, markup.Diff("before", text))
		want := strings.ReplaceAll(text, "\x00", "\ufffd")
		for _, rendered := range []string{markup.Markdown(text), markup.Plain(text), markup.Code(text, "go")} {
			if got := parse(t, rendered).asSent(); got != want {
				t.Errorf("%q became %q", text, got)
			}
		}
	})
}
