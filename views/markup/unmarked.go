package markup

import "strings"

// Unmarked is an excerpt of Markdown as plain text, less its marks of emphasis and code.
// The other half of a mark may be in the text before or after it.
func Unmarked(before, excerpt, after string) string {
	w := &markdownWriter{writer: writer{source: before + excerpt + after}}
	rest := stretch{len(before), len(before) + len(excerpt)}
	var words strings.Builder
	w.onHide = func(mark stretch) {
		if mark.stop > rest.start && mark.start < rest.stop {
			words.WriteString(w.source[rest.start:max(mark.start, rest.start)])
			rest.start = min(mark.stop, rest.stop)
		}
	}
	start := 0
	for line := range strings.Lines(w.source) {
		w.inlineWith(stretch{start, start + len(line)}, w.codeOrTextAt)
		start += len(line)
	}
	return words.String() + w.text(rest)
}
