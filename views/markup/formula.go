package markup

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"divergent/internal/ingest/redact"
)

const maxFormulaBytes = 2 << 10

// delimiters are what stands around a formula in TeX.
type delimiters struct {
	open, close string
	display     bool // on a line of its own
}

var formulaDelimiters = []delimiters{{`$$`, `$$`, true}, {`\[`, `\]`, true}, {`\(`, `\)`, false}, {`$`, `$`, false}}

// leadingFormula reads the TeX between the delimiters that source starts with.
func leadingFormula(source string) (tex string, around delimiters, found bool) {
	for _, around := range formulaDelimiters {
		if rest, opens := strings.CutPrefix(source, around.open); opens {
			tex, _, found = strings.Cut(Head(rest, maxFormulaBytes), around.close)
			opensAgain := strings.Contains(strings.ReplaceAll(tex, `\\`, ""), around.open) // \\[2pt] is a line break
			return tex, around, found && !opensAgain
		}
	}
	return "", delimiters{}, false
}

var (
	// A comment and these commands would keep some of a formula from being seen.
	hidingTeX = regexp.MustCompile(`(^|[^\\])(\\\\)*%|\\([hv]?phantom|(text|page)?color(box)?|[gex]?def|let|` +
		`(re)?newcommand|providecommand|label|(math)?[lrc]lap|mathchoice|TextOrMath)\b`)
	texCommand  = regexp.MustCompile(`\\[a-zA-Z]{2}`)
	regexpClass = regexp.MustCompile(`\\[dwsb]([^a-zA-Z]|$)|\.[*+]`)
	plainWord   = regexp.MustCompile(`\pL{3}|\pL{2} +\pL{2}`)
	letterRange = regexp.MustCompile(`^\^?(\w-\w)+$`)
	onlyNumbers = regexp.MustCompile(`^[\d\s,.-]*$`)
	looseEnd    = regexp.MustCompile(`^\s|^[({].*[)}]$|[\s=+*/,;:_(-]$`)
)

// isFormula tells mathematics from prices, shell variables, patterns and escaped brackets.
func isFormula(tex string, around delimiters) bool {
	switch {
	case strings.TrimSpace(tex) == "", strings.Contains(tex, redact.Mark), hidingTeX.MatchString(tex):
		return false
	case around.open == `$` && looseEnd.MatchString(tex):
		return false
	case around.open == `$$`, texCommand.MatchString(tex):
		return true
	case around.open == `\[` && onlyNumbers.MatchString(tex):
		return false // a citation
	case around.open == `\[` && letterRange.MatchString(tex):
		return false // a pattern's class of characters
	}
	return !plainWord.MatchString(tex) && !regexpClass.MatchString(tex)
}

func (w *markdownWriter) formulaAt(at int, line stretch) (piece, bool) {
	if w.source[at] != '$' && w.source[at] != '\\' {
		return piece{}, false
	}
	tex, around, found := leadingFormula(w.source[at:line.stop])
	if !found {
		return piece{}, false
	}
	whole := stretch{at, at + len(around.open) + len(tex) + len(around.close)}
	before, after := w.around(whole, line)
	if isAlphanumeric(before) || isAlphanumeric(after) || before == '$' || before == '/' || !isFormula(tex, around) {
		return piece{}, false
	}
	return piece{whole, func() { w.formula(tex, around, []stretch{whole}) }}, true
}

// formula shows lines of TeX as they are. The browser typesets them if it can.
func (w *writer) formula(tex string, around delimiters, lines []stretch) {
	class := "formula"
	if around.display {
		class += " display"
	}
	w.tag(`<span class="` + class + `" dir="ltr" data-tex="` + escape(tex) + `"><span class="tex">`)
	w.showLines(lines)
	w.tag(`</span></span>`)
}

func (w *writer) showLines(lines []stretch) {
	for _, line := range lines {
		w.hide(line.start)
		w.show(line.stop)
	}
}

func (w *writer) joined(lines []stretch) string {
	var all strings.Builder
	for _, line := range lines {
		all.WriteString(w.text(line))
	}
	return all.String()
}

func (w *markdownWriter) formulaBlock(lines []stretch) {
	source := strings.TrimFunc(w.joined(lines), unicode.IsSpace)
	tex, around, found := leadingFormula(source)
	w.tag(`<p>`)
	if found && source == around.open+tex+around.close && isFormula(tex, around) {
		w.formula(tex, around, lines)
	} else {
		w.showLines(lines)
	}
	w.tag(`</p>`)
}

// formulaBlock is a formula of several lines, where one that starts with "- " isn't a list's.
type formulaBlock struct {
	ast.BaseBlock
	stop int // where its closing delimiter ends
}

var kindFormula = ast.NewNodeKind("Formula")

func (*formulaBlock) Kind() ast.NodeKind              { return kindFormula }
func (*formulaBlock) IsRaw() bool                     { return true }
func (f *formulaBlock) Dump(source []byte, level int) { ast.DumpHelper(f, source, level, nil, nil) }

type formulaParser struct{}

func (formulaParser) Trigger() []byte                             { return []byte(`$\`) }
func (formulaParser) CanInterruptParagraph() bool                 { return true }
func (formulaParser) CanAcceptIndentedLine() bool                 { return false }
func (formulaParser) Close(ast.Node, text.Reader, parser.Context) {}

func (formulaParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	source := reader.Source()
	start := len(source) - len(bytes.TrimLeft(source[line.Start:], " \t"))
	tex, around, found := leadingFormula(string(source[start:min(start+maxFormulaBytes, len(source))]))
	if !found || !around.display || !strings.Contains(tex, "\n") || strings.Contains(tex, "\n\n") {
		return nil, parser.NoChildren
	}
	block := &formulaBlock{stop: start + len(around.open) + len(tex) + len(around.close)}
	block.Lines().Append(line)
	reader.AdvanceToEOL()
	return block, parser.NoChildren
}

func (formulaParser) Continue(node ast.Node, reader text.Reader, _ parser.Context) parser.State {
	_, line := reader.PeekLine()
	if line.Start >= node.(*formulaBlock).stop {
		return parser.Close
	}
	node.Lines().Append(line)
	reader.AdvanceToEOL()
	return parser.Continue | parser.NoChildren
}
