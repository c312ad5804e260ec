// Package markup turns untrusted text into HTML. Nothing that it writes can run
// a script or make a request, and nothing in the text disappears.
package markup

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"
)

// MaxMarkdownBytes is the longest text that is read as Markdown.
const MaxMarkdownBytes = 48 << 10

// With no parser for HTML, or for link definitions, both are just text.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewThematicBreakParser(), 200), util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400), util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600), util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800), util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100), util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
		)),
		goldmark.WithExtensions(extension.Strikethrough, extension.Linkify,
			extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute))),
		goldmark.WithRendererOptions(
			goldhtml.WithHardWraps(),
			renderer.WithNodeRenderers(util.Prioritized(safeNodes{}, 1)),
		),
	)
})

// Markdown renders text. Text that would take too long is shown as it is.
func Markdown(text string) string {
	var out bytes.Buffer
	source := []byte(strings.ReplaceAll(text, "\r\n", "\n"))
	if tooCostly(text) || markdown().Convert(source, &out) != nil {
		return Plain(text)
	}
	return foldBase64(blocks.Replace(out.String()))
}

// tooCostly spots what takes the parser quadratic time, and which no answer worth
// formatting has: a model stuck in a loop writes such text.
func tooCostly(text string) bool {
	const maxNesting, maxBrackets, maxCells = 100, 2000, 50_000
	if len(text) > MaxMarkdownBytes || strings.Count(text, "[") > maxBrackets {
		return true
	}
	lines := strings.Count(text, "\n")
	for line := range strings.Lines(text) {
		markers := line[:len(line)-len(strings.TrimLeft(line, ">-+*.) \t0123456789"))]
		// Every row of a table is padded to the header's width.
		if strings.Count(markers, ">")+strings.Count(markers, " ") > maxNesting ||
			strings.Count(line, "|")*lines > maxCells {
			return true
		}
	}
	return false
}

// Each block finds its own direction, and a table that scrolls can be reached by keyboard.
var blocks = strings.NewReplacer(
	"<p>",
	`<p dir="auto">`,
	"<ul>",
	`<ul dir="auto">`,
	"<ol>",
	`<ol dir="auto">`,
	"<table>",
	`<table tabindex="0">`,
)

// safeNodes replaces goldmark's rendering of everything that holds a URL, and of code and headings.
type safeNodes struct{}

func (safeNodes) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindLink, renderLink)
	r.Register(ast.KindAutoLink, renderAutoLink)
	r.Register(ast.KindImage, renderImage)
	r.Register(ast.KindHeading, renderHeading)
	r.Register(ast.KindFencedCodeBlock, renderCode)
	r.Register(ast.KindCodeBlock, renderCode)
}

var (
	webAddress  = regexp.MustCompile(`(?i)^(https?://|mailto:)`)
	inlineImage = regexp.MustCompile(`(?i)^data:image/(png|jpe?g|gif|webp|avif);base64,`)
)

func write(w util.BufWriter, pieces ...string) (ast.WalkStatus, error) {
	for _, piece := range pieces {
		_, _ = w.WriteString(piece) // to memory
	}
	return ast.WalkContinue, nil
}

func openLink(address string) string {
	address = html.EscapeString(address)
	return `<a href="` + address + `" title="` + address + `" target="_blank" rel="noopener noreferrer nofollow">`
}

func renderLink(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	link := node.(*ast.Link)
	address := string(link.Destination)
	title := ""
	if len(link.Title) > 0 {
		title = " “" + html.EscapeString(string(link.Title)) + "”"
	}
	switch followable := webAddress.MatchString(address); {
	case followable && entering && !link.HasChildren():
		return write(w, openLink(address), html.EscapeString(address))
	case followable && entering:
		return write(w, openLink(address))
	case followable:
		return write(w, "</a>", title)
	case entering:
		return write(w, "[")
	default:
		return write(w, "](", html.EscapeString(address), title, ")")
	}
}

func renderAutoLink(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	link := node.(*ast.AutoLink)
	switch address, label := string(link.URL(source)), html.EscapeString(string(link.Label(source))); {
	case !entering:
		return ast.WalkContinue, nil
	case webAddress.MatchString(address):
		return write(w, openLink(address), label, "</a>")
	default:
		return write(w, label)
	}
}

// The description follows the image, as the node's children.
func renderImage(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if entering {
		return write(w, Image(string(node.(*ast.Image).Destination)), ` <span class="muted">`)
	}
	return write(w, "</span>")
}

// Image shows an inline image. A remote one is only a link, since fetching a URL that a model wrote can carry data away.
func Image(address string) string {
	switch {
	case inlineImage.MatchString(address):
		return `<img class="inline-image" alt="An image in the message" src="` + html.EscapeString(address) + `">`
	case webAddress.MatchString(address):
		return `<span class="remote-image">Remote image, not loaded: ` + openLink(
			address,
		) + html.EscapeString(
			address,
		) + `</a></span>`
	default:
		return `<span class="remote-image">Image, not loaded: ` + foldBase64(html.EscapeString(address)) + `</span>`
	}
}

// A model's headings aren't the page's, so they stay out of its outline.
func renderHeading(w util.BufWriter, _ []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return write(w, "</p>")
	}
	return write(w, `<p dir="auto" class="heading h`, string(rune('0'+node.(*ast.Heading).Level)), `">`)
}

func renderCode(w util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
	if !entering {
		return ast.WalkContinue, nil
	}
	var info string
	if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = string(fenced.Info.Value(source))
	}
	return write(w, Code(string(node.Lines().Value(source)), info))
}
