package markup

import (
	"html"
	"strings"
	"unicode/utf8"
)

const (
	chunkBytes   = 8 << 10
	base64Length = 300
)

// Plain shows text as it is. A long one is split into blocks that the browser lays
// out only as they come into view, so that megabytes of it don't freeze the tab.
func Plain(text string) string {
	var out strings.Builder
	for text != "" {
		chunk := Head(text, chunkBytes)
		if end := strings.LastIndexAny(chunk, "\n "); len(chunk) < len(text) && end > chunkBytes/2 {
			chunk = chunk[:end+1]
		}
		out.WriteString(`<div class="chunk" dir="auto">` + escape(chunk) + `</div>`)
		text = text[len(chunk):]
	}
	return out.String()
}

// Head returns at most the first limit bytes of text, without splitting a character.
func Head(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for back := 0; back < utf8.UTFMax-1 && limit > 0 && !utf8.RuneStart(text[limit]); back++ {
		limit--
	}
	return text[:limit]
}

// escape also keeps NUL, which browsers drop, in sight.
func escape(text string) string { return html.EscapeString(strings.ReplaceAll(text, "\x00", "\ufffd")) }

// foldBase64 puts each long run of base64 in the text of some HTML on one line, until it is clicked.
func foldBase64(markup string) string {
	var out strings.Builder
	written, start, inTag := 0, 0, false
	for i := range len(markup) + 1 {
		var c byte
		if i < len(markup) {
			c = markup[i]
		}
		if !inTag &&
			('a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '+' || c == '/' || c == '=') {
			continue
		}
		if i-start >= base64Length {
			out.WriteString(markup[written:start] + `<span class="base64" tabindex="0">` + markup[start:i] + `</span>`)
			written = i
		}
		start, inTag = i+1, c == '<' || (inTag && c != '>')
	}
	return out.String() + markup[written:]
}
