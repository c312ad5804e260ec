package notes

import (
	"cmp"
	"encoding/json"
	"regexp"

	"divergent/internal/domain"
	"divergent/views/markup"
)

var (
	// A backslash alone is no sign of JSON: C:\new has no line break.
	signOfJSON  = regexp.MustCompile(`\\"|\\u[0-9a-fA-F]{4}|":\s*["\d[{]|",\s*"|"[]}]`)
	jsonEscapes = regexp.MustCompile(`(\\u[0-9a-fA-F]{4}|\\["\\/nrt])+`)
)

// readable is a quote's words much as the page showed them: without JSON's escapes, or Markdown's marks.
func readable(quote domain.Quote) string {
	if !signOfJSON.MatchString(quote.Prefix + quote.Exact + quote.Suffix) {
		return cmp.Or(markup.Unmarked(quote.Prefix, quote.Exact, quote.Suffix), quote.Exact)
	}
	return jsonEscapes.ReplaceAllStringFunc(quote.Exact, func(escapes string) (letters string) {
		_ = json.Unmarshal([]byte(`"`+escapes+`"`), &letters) // the pattern matches only what is valid
		return letters
	})
}
