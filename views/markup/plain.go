package markup

import (
	"strings"
	"unicode/utf8"
)

const chunkBytes = 8 << 10

// Plain shows text as it is. A long one is split into blocks that the browser lays
// out only as they come into view, so that megabytes of it don't freeze the tab.
func Plain(text string) string {
	w := &writer{source: text}
	hasEscapes := looksLikeData(text)
	w.tag(`<div class="plain">`)
	for w.copied < len(text) {
		stop := w.copied + len(firstChunk(text[w.copied:]))
		w.tag(`<div class="chunk">`)
		if hasEscapes {
			w.showUnescaped(stop)
		} else {
			w.show(stop)
		}
		w.tag(`</div>`)
	}
	w.tag(`</div>`)
	return w.out.String()
}

// firstChunk ends at a line's end if it can, or else at a word's.
func firstChunk(text string) string {
	chunk := Head(text, chunkBytes)
	if len(chunk) == len(text) {
		return chunk
	}
	for _, separator := range []string{"\n", " "} {
		if end := strings.LastIndex(chunk, separator); end > chunkBytes/2 {
			return chunk[:end+1]
		}
	}
	return chunk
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
