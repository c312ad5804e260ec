package reading

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/views/layout"
	"divergent/views/markup"
)

// unwrapped is the JSON inside a string, if that is what the string holds.
func unwrapped(value gjson.Result) gjson.Result {
	if text := strings.TrimSpace(
		value.Str,
	); (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && len(text) < markup.MaxJSONBytes &&
		gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return value
}

// soleText finds the one sentence that a value merely wraps, as in {"question": "…"},
// {"args": ["…"], "kwargs": {}} or [{"type": "text", "text": "…"}].
func soleText(value gjson.Result) (label string, text gjson.Result, found bool) {
	const deepest = 3
	leaves := 0
	var visit func(key string, member gjson.Result, depth int)
	visit = func(key string, member gjson.Result, depth int) {
		switch {
		case member.Type == gjson.JSON && depth < deepest:
			member.ForEach(func(key, inner gjson.Result) bool {
				visit(key.Str, inner, depth+1)
				return leaves < 2
			})
		case key != "type" || member.Str != domain.PartText:
			leaves = leaves + 1
			label = layout.Pick(key == domain.PartText, "", key)
			text = member
		}
	}
	visit("", value, 0)
	return label, text, value.Type == gjson.JSON && leaves == 1 &&
		(strings.Contains(text.Str, " ") || value.Get("0.type").Exists())
}

// documents returns a retrieval's results, if that is what a value holds.
func documents(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	all := value.Array()
	for _, document := range all {
		for key := range document.Map() {
			if !slices.Contains([]string{"content", "id", "score", "metadata"}, key) {
				return nil
			}
		}
		if document.Get("content").Type != gjson.String {
			return nil
		}
	}
	return all
}

func documentTitle(document gjson.Result) string {
	for _, path := range []string{"metadata.title", "metadata.source", "metadata.doc_uri", "id"} {
		if title := document.Get(path).String(); title != "" {
			return title
		}
	}
	return ""
}

// gist is one line of a span's content.
func gist(text string) string { return strings.Join(strings.Fields(markup.Head(text, 240)), " ") }

// attribute is one entry of a JSON object.
type attribute struct {
	key   string
	value gjson.Result
}

func attributesOf(object []byte) (all []attribute) {
	gjson.ParseBytes(object).ForEach(func(key, value gjson.Result) bool {
		all = append(all, attribute{key.Str, value})
		return true
	})
	return all
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value, domain.JSONOutput) // it came from JSON
	return string(encoded)
}

func FromJSON(raw []byte, value any) bool { return json.Unmarshal(raw, value) == nil }
