package markup

import (
	"strings"
	"sync"
	"time"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Lexers backtrack, so what they haven't coloured in this time stays plain.
const highlightFor = 100 * time.Millisecond

// Asked for a name that it doesn't know, chroma spends milliseconds trying it as a file's.
var languages = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{"yml": true}
	for _, name := range lexers.Names(true) {
		known[strings.ToLower(name)] = true
	}
	return known
})

// Code renders a block of code with a copy button, highlighted if info starts with a language's name.
func Code(code, info string) string {
	w := &writer{source: code}
	w.code([]stretch{{0, len(code)}}, info)
	return w.out.String()
}

func (w *writer) code(lines []stretch, info string) {
	code := strings.TrimSuffix(w.joined(lines), "\n")
	w.tag(`<div class="code"><div class="code-bar added"><span>` + visible(info) + `</span>`)
	w.tag(`<button type="button" class="link" data-copy="` + escape(code) + `">Copy</button></div>`)
	w.tag(`<pre tabindex="0" dir="ltr"><code>`)
	for _, token := range highlight(code, info) {
		lines = w.token(lines, len(token.Value), classOf(token.Type))
	}
	w.showLines(lines)
	w.tag(`</code></pre></div>`)
}

// token shows the first length bytes of some lines, and returns what is left of them.
func (w *writer) token(lines []stretch, length int, class string) []stretch {
	if class != "" {
		w.tag(`<span class="` + class + `">`)
		defer w.tag(`</span>`)
	}
	for length > 0 {
		line := &lines[0]
		taken := min(length, line.stop-line.start)
		w.hide(line.start)
		w.show(line.start + taken)
		line.start += taken
		length -= taken
		if line.start == line.stop {
			lines = lines[1:]
		}
	}
	return lines
}

// highlight splits as much of the code as it can into tokens.
func highlight(code, info string) (tokens []chroma.Token) {
	language, _, _ := strings.Cut(strings.ToLower(info), " ")
	if !languages()[language] {
		return nil
	}
	next, err := lexers.Get(language).Tokenise(&chroma.TokeniseOptions{State: "root"}, code)
	if err != nil {
		return nil
	}
	for deadline := time.Now().Add(highlightFor); time.Now().Before(deadline); {
		token := next()
		if token == chroma.EOF || !strings.HasPrefix(code, token.Value) {
			break
		}
		code = code[len(token.Value):]
		tokens = append(tokens, token)
	}
	return tokens
}

func classOf(token chroma.TokenType) string {
	switch {
	case token.InCategory(chroma.Comment):
		return "t-comment"
	case token.InCategory(chroma.Keyword), token == chroma.OperatorWord, token == chroma.GenericDeleted:
		return "t-keyword"
	case token.InSubCategory(chroma.LiteralNumber):
		return "t-number"
	case token.InCategory(chroma.Literal), token == chroma.GenericInserted:
		return "t-string"
	case token == chroma.NameFunction, token == chroma.NameClass, token == chroma.NameTag, token == chroma.NameBuiltin:
		return "t-name"
	}
	return ""
}
