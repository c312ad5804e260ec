package markup

import (
	"regexp"
	"strings"

	"divergent/internal/ingest/redact"
)

// A label may hold one level of brackets, and an address one of parentheses.
const (
	labelPattern   = `\[((?:[^\[\]]|\[[^\[\]]*\])*)\]`
	addressPattern = `(?i:https?://|mailto:)(?:[^\s()]|\([^\s()]*\))+`
	imagePattern   = `(?i:data:image/(?:png|jpe?g|gif|webp|avif);base64,)`
)

var (
	webAddress   = regexp.MustCompile(`^(?i:https?://|mailto:)`)
	link         = regexp.MustCompile(`^!?` + labelPattern + `\((` + addressPattern + `)\)`)
	bareAddress  = regexp.MustCompile(`^https?://(?:[^\s()\[\]<>"` + "`" + `|\p{Han}\p{P}]|[-./:?#@!&%_,;'*]|\(\w*\))+`)
	imageAddress = regexp.MustCompile(`^` + imagePattern)
	imageStart   = regexp.MustCompile(`^!` + labelPattern + `\((` + imagePattern + `)`)
)

// linkOrLiteralAt reads a link or an image if one starts here. One that can't be followed or shown is text.
func (w *markdownWriter) linkOrLiteralAt(at int, line stretch) piece {
	rest := w.source[at:line.stop]
	switch {
	case strings.HasPrefix(rest, redact.Mark):
		return piece{stretch: stretch{at, at + len(redact.Mark)}}
	case strings.HasPrefix(rest, "http"):
		if address := strings.TrimRight(bareAddress.FindString(rest), `.,;:!?'*_~`); address != "" {
			whole := stretch{at, at + len(address)}
			return piece{whole, func() { w.address(whole) }}
		}
	case rest[0] == '[' || rest[0] == '!':
		if image, found := w.inlineImageAt(at, line); found {
			return image
		}
		if link, found := w.linkAt(at, line); found {
			return link
		}
	}
	return w.literalAt(at, line)
}

// labelAndAddress matches one of the patterns that have those two groups.
func (w *writer) labelAndAddress(pattern *regexp.Regexp, at int, line stretch) (label, address stretch, found bool) {
	const longest = 4 << 10
	match := pattern.FindStringSubmatchIndex(Head(w.source[at:line.stop], longest))
	if match == nil {
		return label, address, false
	}
	return stretch{at + match[2], at + match[3]}, stretch{at + match[4], at + match[5]}, true
}

func (w *markdownWriter) linkAt(at int, line stretch) (piece, bool) {
	label, address, found := w.labelAndAddress(link, at, line)
	if !found || strings.Contains(w.text(address), redact.Mark) {
		return piece{}, false
	}
	whole := stretch{at, address.stop + len(")")}
	if w.source[at] == '!' {
		return piece{whole, func() { w.remoteImage(label, address) }}, true
	}
	if strings.TrimSpace(w.text(label)) == "" {
		return piece{}, false // there would be nothing to see
	}
	return piece{whole, func() {
		w.hide(label.start)
		w.tag(openLink(w.text(address)))
		w.inlineWith(label, w.literalAt)
		w.tag(`</a>`)
		w.hide(whole.stop)
	}}, true
}

func (w *writer) address(address stretch) {
	w.tag(openLink(w.text(address)))
	w.show(address.stop)
	w.tag(`</a>`)
}

func openLink(address string) string {
	address = escape(address)
	return `<a href="` + address + `" title="` + address + `" target="_blank" rel="noopener noreferrer nofollow">`
}

const notLoaded = "Remote image, not loaded: "

// remoteImage is only a link, since fetching a URL that a model wrote can carry data away.
func (w *writer) remoteImage(description, address stretch) {
	w.tag(`<span class="remote-image"><span class="added">` + notLoaded + `</span>`)
	w.hide(description.start)
	w.show(description.stop)
	w.hide(address.start)
	w.tag(`<span class="added"> </span>`)
	w.address(address)
	w.hide(address.stop + len(")"))
	w.tag(`</span>`)
}

func (w *writer) inlineImageAt(at int, line stretch) (piece, bool) {
	description, address, found := w.labelAndAddress(imageStart, at, line)
	if !found {
		return piece{}, false
	}
	address.stop += base64Length(w.source[address.stop:line.stop])
	if !strings.HasPrefix(w.source[address.stop:line.stop], ")") {
		return piece{}, false
	}
	whole := stretch{at, address.stop + len(")")}
	return piece{whole, func() {
		w.tag(`<span class="added">` + Image(w.text(address)) + ` </span><span class="muted">`)
		w.hide(description.start)
		w.show(description.stop)
		w.hide(whole.stop)
		w.tag(`</span>`)
	}}, true
}

// ImageBytes counts the bytes of Markdown that are the data of inline images, and so aren't there to be read.
func ImageBytes(source string) (count int) {
	for {
		_, rest, found := strings.Cut(source, "](")
		if !found {
			return count
		}
		if prefix := imageAddress.FindString(Head(rest, 40)); prefix != "" {
			count += base64Length(rest[len(prefix):])
		}
		source = rest
	}
}

// Image shows an inline image, or links to a remote one.
func Image(address string) string {
	switch {
	case imageAddress.MatchString(address):
		return `<img class="inline-image" alt="An image in the message" src="` + escape(address) + `">`
	case webAddress.MatchString(address):
		return `<span class="remote-image">` + notLoaded + openLink(address) + visible(address) + `</a></span>`
	default:
		return `<span class="remote-image">Image, not loaded: ` + visible(address) + `</span>`
	}
}
