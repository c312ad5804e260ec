package genai

import (
	"strings"

	"github.com/tidwall/gjson"
)

// eachMember visits the elements of a JSON array, with no key, or the fields of an object, until visit returns false.
// JSON that was cut short gives what it has. It stands in for gjson's ForEach, which looks at every byte of
// a string, and again at each level. Messages are mostly long strings, so leaping from quote to quote halves the work.
func eachMember(json string, visit func(key string, value node) bool) {
	at := skipSpace(json, 0)
	isObject := strings.HasPrefix(json[at:], "{")
	for at++; ; at++ { // past the bracket, and then each comma
		at = skipSpace(json, at)
		var key node
		if isObject && strings.HasPrefix(json[at:], `"`) {
			key = valueAt(json, at)
			colon := skipSpace(json, at+len(key.Raw))
			at = skipSpace(json, colon+1)
		}
		if at == len(json) || json[at] == ']' || json[at] == '}' {
			return
		}
		value := valueAt(json, at)
		at = skipSpace(json, at+len(value.Raw))
		if !visit(key.Str, value) || !strings.HasPrefix(json[at:], ",") {
			return
		}
	}
}

func skipSpace(json string, at int) int {
	for at < len(json) && json[at] <= ' ' {
		at++
	}
	return min(at, len(json))
}

// valueAt reads the value that starts at an offset.
func valueAt(json string, start int) node {
	switch json[start] {
	case '"':
		end := closingQuote(json, start+1)
		return node{Type: gjson.String, Raw: json[start:min(end+1, len(json))], Str: unquoted(json[start+1 : end])}
	case '{', '[':
		return node{Type: gjson.JSON, Raw: json[start:endOfNest(json, start)]}
	default:
		return gjson.Parse(json[start:])
	}
}

// unquoted undoes the escapes in what lies between a string's quotes.
func unquoted(inside string) string {
	if !strings.Contains(inside, `\`) {
		return inside
	}
	return gjson.Parse(`"` + inside + `"`).Str
}

// closingQuote finds the end of a string whose text starts at an offset, or else the end of the JSON.
func closingQuote(json string, start int) int {
	for end := start; ; end++ {
		skipped := strings.IndexByte(json[end:], '"')
		if skipped < 0 {
			return len(json)
		}
		end += skipped
		backslashes := 0
		for end-backslashes > start && json[end-backslashes-1] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return end
		}
	}
}

func endOfNest(json string, start int) int {
	depth := 0
	for at := start; at < len(json); at++ {
		switch json[at] {
		case '"':
			at = closingQuote(json, at+1)
		case '{', '[':
			depth++
		case '}', ']':
			depth--
			if depth == 0 {
				return at + 1
			}
		}
	}
	return len(json)
}
