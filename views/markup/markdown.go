package markup

import (
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// MaxMarkdownBytes is the longest text, less its images, that is read as Markdown.
const MaxMarkdownBytes = 48 << 10

// Markdown renders a model's prose. Where a character may or may not be meant as markup, it is shown.
// Data, and text that would take too long, are shown as they are.
func Markdown(source string) string {
	if looksLikeData(source) || tooCostly(source) {
		return Plain(source)
	}
	w := &markdownWriter{writer: writer{source: source}, keepsSigns: addedLine.MatchString(source)}
	w.tag(`<div class="markdown">`)
	w.blocks(blockParser().Parse(text.NewReader([]byte(source))))
	w.hide(len(source))
	w.tag(`</div>`)
	return w.out.String()
}

// Preview renders the one-line start of an answer, in which only code and emphasis are markup.
func Preview(line string) string {
	if looksLikeData(line) {
		return visible(line)
	}
	w := &markdownWriter{writer: writer{source: line}}
	w.inlineWith(stretch{0, len(line)}, func(at int, line stretch) piece {
		// On one line a fence's language would read as part of its code, so the fence stays in view.
		if fence := "```"; strings.HasPrefix(w.source[at:], fence) {
			return piece{stretch: stretch{at, at + len(fence)}}
		}
		return w.codeOrTextAt(at, line)
	})
	return w.out.String()
}

type markdownWriter struct {
	writer
	keepsSigns bool // its lists may be a diff, or pros and cons, so - and + aren't just bullets
}

var addedLine = regexp.MustCompile(`(?m)^[ \t>]*\+`)

// goldmark finds only the blocks. CommonMark's rules for what is inside them drop backslashes, entities, table
// cells and the asterisks of 2*3*4, so inline.go and table.go have stricter ones.
var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(onlyAt(`(-{3,}|- - -|\* \* \*)\s*$`, parser.NewThematicBreakParser()), 200),
		util.Prioritized(onlyAt(listStart, parser.NewListParser()), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(onlyAt(headingStart, parser.NewATXHeadingParser()), 600),
		util.Prioritized(onlyAt("```", parser.NewFencedCodeBlockParser()), 700),
		util.Prioritized(onlyAt(`> +\S`, parser.NewBlockquoteParser()), 800),
		util.Prioritized(formulaParser{}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
})

const (
	listStart    = `([-+\d]|\*\s*$|\* +([^*\s]|\*\S))` // "* * * * *" is a schedule
	headingStart = `(##+ +[^\s#]|# +[^\s#a-z])`        // "# install it" is a script's comment
)

// cautiousParser opens a block only where it is written the usual way: "> so" is a quote, and ">= 5" isn't.
type cautiousParser struct {
	parser.BlockParser
	start *regexp.Regexp
}

func onlyAt(start string, usual parser.BlockParser) parser.BlockParser {
	return cautiousParser{usual, regexp.MustCompile(`^\s*` + start)}
}

func (p cautiousParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	if line, _ := reader.PeekLine(); !p.start.Match(line) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, context)
}

// tooCostly spots what takes the parser quadratic time, and which no answer worth
// formatting has: a model stuck in a loop writes such text.
func tooCostly(source string) bool {
	const maxNesting = 100
	if len(source)-ImageBytes(source) > MaxMarkdownBytes {
		return true
	}
	for line := range strings.Lines(source) {
		markers := line[:len(line)-len(strings.TrimLeft(line, ">-+*.) \t0123456789"))]
		if strings.Count(markers, ">")+strings.Count(markers, " ")+strings.Count(markers, "\t") > maxNesting {
			return true
		}
	}
	return false
}
