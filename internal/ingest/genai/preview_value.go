package genai

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
)

// textFinder picks the obvious text out of an app's own data.
type textFinder struct {
	role      string
	keys      []string // where it is usually kept, the likeliest first
	fromTurns func([]domain.Message) string
}

var (
	questionFinder = textFinder{domain.RoleUser, []string{
		"question", "query", "user_input", "user_message", "user_query", "userMessage", "messages", "input", "inputs",
		"prompt", "message", "text", "content", "task", "request", "args", "kwargs",
	}, lastQuestion}
	answerFinder = textFinder{domain.RoleAssistant, []string{
		"answer", "final_answer", "final_output", "finalOutput", "output", "outputs", "response", "reply", "result",
		"completion", "messages", "message", "text", "content",
	}, lastAnswer}
)

func (f textFinder) text(value node, depth int) string {
	if isString(value) && !isDataURL(value.Str) && (depth == 0 || !isBase64(value.Str)) {
		return value.Str
	}
	if depth > maxWrappers {
		return readable(value)
	}
	if depth > 0 { // the top was tried when the content was read
		if found := f.fromTurns(parser{role: f.role}.messages(value)); found != "" {
			return found
		}
	}
	if value.IsArray() && value.Get("#").Int() == 1 {
		return f.text(value.Get("0"), depth+1)
	}
	fields := fieldsOf(value)
	if !isEmpty(fields.get("args")) && !isEmpty(fields.get("kwargs")) &&
		fieldsOf(fields.get("kwargs")).find(f.keys) != nil {
		return f.text(fields.get("kwargs"), depth+1)
	}
	for _, key := range f.keys {
		if inner := fields.get(key); !isEmpty(inner) {
			if found := f.text(inner, depth+1); found != "" {
				return found
			}
		}
	}
	return readable(value)
}

// readable lists a value's strings, numbers and booleans. The last two mean
// little alone, so they follow their key.
func readable(value node) string {
	var out strings.Builder
	decoder := jsontext.NewDecoder(strings.NewReader(value.Raw), jsontext.AllowDuplicateNames(true))
	for key := ""; ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return out.String()
		}
		var item string
		container, position := decoder.StackIndex(decoder.StackDepth())
		switch token.Kind() {
		case '"':
			item = token.String()
			if container == '{' && position%2 == 1 {
				key = item
				continue
			}
			if isDataURL(item) || isBase64(item) {
				continue
			}
		case '0', 't', 'f':
			item = token.String()
			if container == '{' {
				item = key + ": " + item
			}
		}
		if item != "" && out.Len() > 0 {
			out.WriteString(", ")
		}
		out.WriteString(item)
	}
}

func isDataURL(source string) bool {
	return strings.HasPrefix(source, "data:") && strings.Contains(source[:min(len(source), 128)], ";base64,")
}

// isBase64 judges by the start: no word, path or hash runs so long in mixed case.
func isBase64(source string) bool {
	const sample = 88
	if len(source) < sample {
		return false
	}
	upper, lower := 0, 0
	for _, c := range []byte(source[:sample]) {
		switch {
		case 'A' <= c && c <= 'Z':
			upper++
		case 'a' <= c && c <= 'z':
			lower++
		case (c < '0' || c > '9') && !strings.ContainsRune("+/=-_", rune(c)):
			return false
		}
	}
	return upper >= sample/6 && lower > 0
}
