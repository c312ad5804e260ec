package markup

import (
	"html"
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
	var out strings.Builder
	out.WriteString(`<div class="code"><div class="code-bar"><span>` + html.EscapeString(info) +
		`</span><button type="button" class="link" data-copy-from="pre">Copy</button></div><pre tabindex="0" dir="ltr"><code>`)
	rest := strings.TrimSuffix(code, "\n")
	language, _, _ := strings.Cut(info, " ")
	language = strings.ToLower(language)
	if languages()[language] {
		rest = highlight(&out, lexers.Get(language), rest)
	}
	return out.String() + html.EscapeString(rest) + `</code></pre></div>`
}

// highlight writes as much of the code as it can, and returns the rest.
func highlight(out *strings.Builder, lexer chroma.Lexer, code string) (rest string) {
	next, err := lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, code)
	for deadline := time.Now().Add(highlightFor); err == nil && time.Now().Before(deadline); {
		token := next()
		if token == chroma.EOF || !strings.HasPrefix(code, token.Value) {
			break
		}
		code = code[len(token.Value):]
		if class := classOf(token.Type); class != "" {
			out.WriteString(`<span class="` + class + `">` + html.EscapeString(token.Value) + `</span>`)
		} else {
			out.WriteString(html.EscapeString(token.Value))
		}
	}
	return code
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
