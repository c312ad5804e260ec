// Package markup turns untrusted text into HTML. Nothing that it writes can run a script or make a request.
//
// The HTML of Plain and Markdown holds every character of the source once, in order. Characters that served as
// markup are in elements of the class "syntax", which the styles hide. Whatever isn't from the source, such as a
// copy button, is in an element of the class "added". So showing a text as sent takes only other styles, and a
// place on the page maps to a place in the source by counting the characters before it that weren't added.
package markup

import (
	"html"
	"strings"

	"divergent/internal/ingest/redact"
)

// A run of base64 this long is folded onto one line until it is clicked.
const foldedBase64Bytes = 300

// stretch is a range of bytes in the source.
type stretch struct{ start, stop int }

// writer copies a source into HTML from start to end. It can't skip or repeat any of it.
type writer struct {
	source string
	copied int // how many bytes of the source are in out
	out    strings.Builder
	onHide func(markup stretch) // if set, is told of all that is hidden
}

func (w *writer) text(s stretch) string { return w.source[s.start:s.stop] }

// tag writes HTML that holds none of the source's text.
func (w *writer) tag(markup string) { w.out.WriteString(markup) }

// hide copies the source up to stop as markup.
func (w *writer) hide(stop int) {
	if stop > w.copied {
		if w.onHide != nil {
			w.onHide(stretch{w.copied, stop})
		}
		w.out.WriteString(`<span class="syntax">` + escape(w.source[w.copied:stop]) + `</span>`)
		w.copied = stop
	}
}

// show copies the source up to stop as text.
func (w *writer) show(stop int) {
	if stop > w.copied {
		stop = w.pastRedaction(stop)
		w.out.WriteString(visible(w.source[w.copied:stop]))
		w.copied = stop
	}
}

// pastRedaction moves a position that is inside a redaction's marker to its end, so that the marker stays whole.
func (w *writer) pastRedaction(position int) int {
	for start := max(w.copied, position-len(redact.Mark)+1); start < position; start++ {
		if strings.HasPrefix(w.source[start:], redact.Mark) {
			return start + len(redact.Mark)
		}
	}
	return position
}

const redaction = `<mark class="redacted" title="Redacted before this was stored">` + redact.Mark + `</mark>`

// visible is the HTML for a piece of text, with its redactions marked and its base64 folded.
func visible(text string) string {
	pieces := strings.Split(text, redact.Mark)
	for i, piece := range pieces {
		pieces[i] = foldBase64(piece)
	}
	return strings.Join(pieces, redaction)
}

func foldBase64(text string) string {
	var out strings.Builder
	copied := 0
	for start := 0; start < len(text); {
		stop := start + base64Length(text[start:])
		if stop-start >= foldedBase64Bytes {
			out.WriteString(escape(text[copied:start]))
			out.WriteString(`<span class="base64" tabindex="0">` + text[start:stop] + `</span>`)
			copied = stop
		}
		start = stop + 1
	}
	return out.String() + escape(text[copied:])
}

// base64Length counts the characters of base64 that text starts with.
func base64Length(text string) int {
	for i := range len(text) {
		if c := text[i]; !isAlphanumeric(rune(c)) && c != '+' && c != '/' && c != '=' {
			return i
		}
	}
	return len(text)
}

func isAlphanumeric(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}

// Browsers drop NUL, and turn a bare carriage return into a line feed.
var controls = strings.NewReplacer("\x00", "\ufffd", "\r", "&#13;")

func escape(text string) string { return controls.Replace(html.EscapeString(text)) }
