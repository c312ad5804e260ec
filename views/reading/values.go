package reading

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/views/markup"
)

// unwrapped is the JSON inside a string, if that is what the string holds.
func unwrapped(value gjson.Result) gjson.Result {
	text := strings.TrimSpace(value.Str)
	isContainer := strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")
	if isContainer && len(text) < markup.MaxJSONBytes && gjson.Valid(text) {
		return gjson.Parse(text)
	}
	return value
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
		score := document.Get("score").Type
		if document.Get("content").Type != gjson.String || (score != gjson.Number && score != gjson.Null) {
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

// text is a string without its quotes, or any other value as JSON.
func (a attribute) text() string {
	if a.value.Type == gjson.String {
		return a.value.Str
	}
	return a.value.Raw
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
