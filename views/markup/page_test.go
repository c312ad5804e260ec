package markup_test

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// failer is a test, or one case of a property test.
type failer interface {
	Helper()
	Fatalf(format string, arguments ...any)
}

var (
	allowedTags = strings.Fields(`html head body div p span a img ul ol li em strong del ins code pre blockquote hr
		table thead tbody tr th td details summary bdi button mark`)
	allowedAttributes = strings.Fields(`class dir href title target rel alt src tabindex align open type
		aria-hidden data-copy data-tex`)
)

// run is one text node of a page.
type run struct {
	text          string
	hidden, added bool
	node          *html.Node
}

type page []run

// parse reads HTML as a browser would, and fails on anything that could run or fetch.
func parse(t failer, markup string) (runs page) {
	t.Helper()
	document, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		t.Fatalf("%v in %s", err, markup)
	}
	for node := range document.Descendants() {
		if node.Type == html.TextNode {
			runs = append(runs, run{node.Data, isIn(node, "syntax"), isIn(node, "added"), node})
		} else if node.Type != html.ElementNode || !slices.Contains(allowedTags, node.Data) {
			t.Fatalf("%q is in %s", node.Data, markup)
		}
		for _, attribute := range node.Attr {
			if !isInert(attribute) {
				t.Fatalf("%s=%q is in %s", attribute.Key, attribute.Val, markup)
			}
		}
	}
	return runs
}

func isInert(attribute html.Attribute) bool {
	value := strings.ToLower(attribute.Val)
	switch attribute.Key {
	case "href":
		return strings.HasPrefix(value, "http") || strings.HasPrefix(value, "mailto:")
	case "src":
		return strings.HasPrefix(value, "data:image/") && !strings.HasPrefix(value, "data:image/svg")
	}
	return slices.Contains(allowedAttributes, attribute.Key)
}

// isIn reports whether a node is inside an element with that tag or class.
func isIn(node *html.Node, name string) bool {
	for ancestor := range node.Ancestors() {
		hasClass := func(a html.Attribute) bool { return a.Key == "class" && slices.Contains(strings.Fields(a.Val), name) }
		if ancestor.Data == name || slices.ContainsFunc(ancestor.Attr, hasClass) {
			return true
		}
	}
	return false
}

func (p page) join(keep func(run) bool) string {
	var text strings.Builder
	for _, each := range p {
		if keep(each) {
			text.WriteString(each.text)
		}
	}
	return text.String()
}

// shown is the text that a reviewer sees at first.
func (p page) shown() string { return p.join(func(r run) bool { return !r.hidden }) }

// asSent is the text that a reviewer sees on asking for it as sent.
func (p page) asSent() string { return p.join(func(r run) bool { return !r.added }) }

// within is the text that is shown inside elements with that tag or class.
func (p page) within(name string) string {
	return p.join(func(r run) bool { return !r.hidden && isIn(r.node, name) })
}
