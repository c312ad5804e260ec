package records

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// validJSON gives text as JSON, if it is that or nearly.
func validJSON(text string) (_ string, isValid bool) {
	if jsontext.Value(text).IsValid(domain.JSONOutput) {
		return text, true
	}
	relaxed := relax(text)
	return relaxed, jsontext.Value(relaxed).IsValid(domain.JSONOutput)
}

// structured reads a string that holds a list or an object, as a table's cell must. Any other value stays as it is.
func structured(found value) value {
	text := strings.TrimSpace(found.Str)
	if !strings.HasPrefix(text, "[") && !strings.HasPrefix(text, "{") {
		return found
	}
	if valid, isValid := validJSON(text); isValid {
		return gjson.Parse(valid)
	}
	return found
}

var pythonWords = map[string]string{
	"True": "true", "False": "false", "None": "null",
	"NaN": "null", "nan": "null", "Infinity": `"Infinity"`, "-Infinity": `"-Infinity"`,
}

// relax rewrites as JSON what Python writes in its place: NaN, and a list's repr. It also drops a comma at an end.
func relax(text string) string {
	var out strings.Builder
	for text != "" {
		size := 1
		switch letter := text[0]; letter {
		case '"', '\'':
			size = relaxString(text, &out)
		case ',':
			next := strings.TrimLeft(text[1:], " \t\r\n")
			if next != "" && next[0] != '}' && next[0] != ']' {
				out.WriteByte(letter)
			}
		default:
			size = strings.IndexFunc(text, func(letter rune) bool { return letter != '-' && !unicode.IsLetter(letter) })
			size = max(size, 1)
			if word, isPython := pythonWords[text[:size]]; isPython {
				out.WriteString(word)
			} else {
				out.WriteString(text[:size])
			}
		}
		text = text[size:]
	}
	return out.String()
}

// relaxString writes the string that text starts with, and says how long it was.
func relaxString(text string, out *strings.Builder) (size int) {
	quote := text[0]
	out.WriteByte('"')
	rest := text[1:]
	for rest != "" && rest[0] != quote {
		var written string
		written, rest = relaxLetter(rest)
		out.WriteString(written)
	}
	if rest == "" {
		return len(text)
	}
	out.WriteByte('"')
	return len(text) - len(rest) + 1
}

// relaxLetter gives the first byte, or escape, of a string's inside as JSON has it.
func relaxLetter(text string) (written, rest string) {
	switch {
	case strings.HasPrefix(text, `\'`):
		return "'", text[2:]
	case strings.HasPrefix(text, `\x`) && len(text) >= 4:
		return `\u00` + text[2:4], text[4:]
	case strings.HasPrefix(text, `\U`):
		if letter, _, rest, err := strconv.UnquoteChar(text, 0); err == nil && letter > unicode.MaxASCII {
			return string(letter), rest
		}
	case text[0] == '\\' && len(text) > 1:
		return text[:2], text[2:]
	case text[0] == '"':
		return `\"`, text[1:]
	case text[0] == '\t':
		return `\t`, text[1:]
	}
	return text[:1], text[1:]
}
