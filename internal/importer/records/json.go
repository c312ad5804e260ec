package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// startsJSON doesn't match a table whose title is in brackets.
var startsJSON = regexp.MustCompile(`^\s*(\[\s*)*(\{\s*["'}]|\[\s*["\]])`)

// preamble is the comments, or the Markdown fence, above JSON.
var preamble = regexp.MustCompile("^(\\s*(//|#|```).*\n)*")

// isJSON also knows JSON Lines whose first line is something else.
func isJSON(head []byte) bool {
	if startsJSON.Match(head[len(preamble.Find(head)):]) {
		return true
	}
	_, rest, _ := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	second, _, _ := bytes.Cut(rest, []byte("\n"))
	return bytes.HasPrefix(second, []byte(`{"`)) && gjson.ValidBytes(second)
}

// jsonRecords is JSON in any layout.
type jsonRecords struct {
	// nextText gives what should be a record, and its place.
	nextText func() (string, format.Place, error)
}

func openJSON(in *bufio.Reader, head string, mapping Mapping) (source, error) {
	above := preamble.FindString(head)
	_, _ = in.Discard(len(above))
	head = head[len(above):]
	if isJSONLines(head) {
		return &jsonRecords{nextText: eachLine(in, strings.Count(above, "\n"))}, nil
	}
	values := &valueReader{in: in}
	top := gjson.Parse(head) // as far as it goes
	wanted := wantedNames(mapping)
	switch {
	case top.IsArray() && !isWholeConversation(top):
		values.enterList()
	case top.IsObject() && isReshaped(top, wanted):
		return openReshaped(values)
	case top.IsObject():
		if list, isWrapped := wrappedList(top, wanted); isWrapped {
			_, _ = in.Discard(strings.IndexByte(head, '{') + list)
			values.enterList()
			values.isWrapped = true
		}
	}
	return &jsonRecords{nextText: values.next}, nil
}

// isJSONLines holds if the first or the second of several lines is a whole record, which a list's wouldn't be.
func isJSONLines(head string) bool {
	var lines []string
	for line := range strings.FieldsFuncSeq(head, func(letter rune) bool { return letter == '\n' || letter == '\r' }) {
		if len(lines) < 2 && !isBlank(line) {
			lines = append(lines, line)
		}
	}
	if len(lines) < 2 {
		return false
	}
	opensList := strings.HasPrefix(strings.TrimSpace(lines[0]), "[") || strings.HasSuffix(lines[0], "[")
	isWhole := func(line string) bool { return gjson.Valid(relax(line)) }
	return isWhole(lines[0]) || !opensList && strings.HasPrefix(lines[1], "{") && isWhole(lines[1])
}

// eachLine reads on from the line with a number.
func eachLine(in *bufio.Reader, number int) func() (string, format.Place, error) {
	lines := lineReader{in: in}
	return func() (string, format.Place, error) {
		for {
			line, err := lines.next()
			number++
			if err != nil || !isBlank(line) {
				return strings.TrimPrefix(line, "\ufeff"), format.Line(number), err
			}
		}
	}
}

// isWholeConversation holds for a list of messages that has nothing to tell conversations apart by.
func isWholeConversation(list value) bool {
	hasSession := false
	list.Get("0").ForEach(func(key, _ value) bool {
		hasSession = slices.Contains(sessionNames, fold(key.Str))
		return !hasSession
	})
	return isMessageList(list) && !hasSession
}

// wrappedList finds where the records start in an object like {"data": [...]}, which is no record itself.
func wrappedList(object value, wanted map[string]bool) (offset int, found bool) {
	longest := 0
	isRecord := false
	object.ForEach(func(key, inside value) bool {
		holdsRecords := inside.IsArray() && inside.Get("0").IsObject() && !isWholeConversation(inside)
		if holdsRecords && len(inside.Raw) > longest {
			longest = len(inside.Raw)
			offset = inside.Index - object.Index
		}
		isRecord = !holdsRecords && (isContentName(key.Str) || isMessageList(inside)) ||
			wanted[fold(key.Str)] && inside.IsArray() && !holdsRecords
		return !isRecord
	})
	return offset, longest > 0 && !isRecord
}

func (j *jsonRecords) next() (record, error) {
	text, place, err := j.nextText()
	if errors.Is(err, errTooLarge) || errors.Is(err, errCutValue) {
		return record{place: place, fault: err}, nil
	}
	if err != nil {
		return record{}, err
	}
	object, fault := asObject(text)
	return record{place: place, json: object, fault: fault}, nil
}

// asObject checks a record. A bare list of messages becomes one.
func asObject(text string) (string, error) {
	if isNotUTF8(text) {
		return "", errNotUTF8
	}
	valid, isValid := validJSON(text)
	if !isValid {
		return "", explainInvalid(text)
	}
	switch parsed := gjson.Parse(valid); {
	case parsed.IsObject():
		return valid, nil
	case isMessageList(parsed):
		return `{"messages":` + valid + `}`, nil
	default:
		return "", fmt.Errorf("a record must be a JSON object, and this is %s", domain.Clip(strings.TrimSpace(text), 40))
	}
}

func explainInvalid(text string) error {
	_, err := jsontext.NewDecoder(strings.NewReader(text), domain.JSONOutput).ReadValue()
	if syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err); isSyntax {
		return fmt.Errorf("not valid JSON: %w", syntax.Err)
	}
	return errors.New("not valid JSON: something follows the record")
}

// fields lists the keys in the order met, each followed by those inside it.
func (*jsonRecords) fields(sample []record) fieldSet {
	const deepest, most = 3, 300
	set := fieldSet{hasPaths: true, mayGrow: true}
	listed := map[string]bool{}
	var add func(object value, parents []string)
	add = func(object value, parents []string) {
		object.ForEach(func(key, inside value) bool {
			keys := append(slices.Clip(parents), key.Str)
			name := strings.Join(keys, ".")
			hasRoom := len(set.all) < most || len(keys) == 1 && len(set.all) < 10*most
			if key.Str != "" && !listed[name] && hasRoom {
				listed[name] = true
				set.all = append(set.all, field{name: name, path: pathOf(keys...)})
			}
			if inside.IsObject() && len(keys) < deepest {
				add(inside, keys)
			}
			return true
		})
	}
	for _, each := range sample {
		add(gjson.Parse(each.json), nil)
	}
	return set
}
