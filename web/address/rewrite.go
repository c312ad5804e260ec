package address

import (
	"bytes"
	"net/http"
	"regexp"

	"golang.org/x/net/html"
)

// localAddress matches an attribute that holds a path on this site. Any other attribute may hold a
// user's text, which must stay as it is. For a new one that holds an address, end its name in -url.
var localAddress = regexp.MustCompile(
	`(\s(?:href|src|action|formaction|hx-(?:get|post|put|patch|delete)|data-(?:href|icons|copy-link)|[\w-]+-url)=")` +
		`(/[^"]*)`)

// Page gives every address in a page's tags its base.
func (b Base) Page(page []byte) []byte {
	if b.Prefix == "" && !b.hasProject() {
		return page
	}
	rewritten := make([]byte, 0, len(page)+len(page)/16)
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for {
		kind := tokens.Next()
		raw := tokens.Raw()
		isTag := kind == html.StartTagToken || kind == html.SelfClosingTagToken
		if isTag && bytes.Contains(raw, []byte(`="/`)) {
			raw = localAddress.ReplaceAllFunc(raw, b.attribute)
		}
		rewritten = append(rewritten, raw...)
		if kind == html.ErrorToken { // the end
			return rewritten
		}
	}
}

func (b Base) attribute(written []byte) []byte {
	name, path, _ := bytes.Cut(written, []byte(`"`))
	return []byte(string(name) + `"` + b.Of(string(path)))
}

// Headers gives the address in a redirect its base.
func (b Base) Headers(header http.Header) {
	for _, name := range []string{"Location", "HX-Redirect", "HX-Push-Url", "HX-Replace-Url"} {
		if path := header.Get(name); path != "" {
			header.Set(name, b.Of(path))
		}
	}
}
