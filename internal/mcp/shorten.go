package mcp

import (
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
)

// cut says where a value was shortened. A text is counted in characters, and a list or an object in members.
type cut struct {
	Path   jsontext.Pointer `json:"path"`
	Offset int              `json:"offset"`
	Size   int              `json:"size"`
}

type shortener struct {
	level, limit int
	isWholeReply bool
	out          []byte
	cuts         []cut
}

// value writes a value from an offset on.
func (w *shortener) value(v *value, path jsontext.Pointer, offset, depth int) {
	switch v.json.Type {
	case gjson.String:
		w.text(v, path, offset)
	case gjson.JSON:
		w.members(v, path, offset, depth)
	default:
		w.out = append(w.out, v.json.Raw...)
	}
}

// leastSaving is what an entry of cut costs, so cutting off less would gain nothing.
const leastSaving = 100

func (w *shortener) text(v *value, path jsontext.Pointer, offset int) {
	end := offset + w.level
	if w.isWholeReply {
		end = min(end, v.readableSize())
	}
	if end+leastSaving < v.size() {
		w.cuts = append(w.cuts, cut{path, end, v.size()})
	} else {
		end = v.size()
	}
	rest := v.json.Str[byteIndex(v.json.Str, offset):]
	w.out, _ = jsontext.AppendQuote(w.out, rest[:byteIndex(rest, end-offset)]) // bad UTF-8 is replaced
}

// byteIndex is where a text's first characters end.
func byteIndex(text string, characters int) int {
	for index := range text {
		if characters == 0 {
			return index
		}
		characters--
	}
	return len(text)
}

func (w *shortener) members(v *value, path jsontext.Pointer, offset, depth int) {
	end := min(offset+w.level, v.size())
	if depth < 0 {
		end = offset
	}
	if end < v.size() {
		w.cuts = append(w.cuts, cut{path, end, v.size()})
	}
	w.out = append(w.out, v.json.Raw[0])
	for i, member := range v.members()[offset:end] {
		if len(w.out) > w.limit {
			break // this try has failed already
		}
		if i > 0 {
			w.out = append(w.out, ',')
		}
		if v.json.IsObject() {
			w.out, _ = jsontext.AppendQuote(w.out, member.name)
			w.out = append(w.out, ':')
		}
		w.value(member, path.AppendToken(member.name), 0, depth-1)
	}
	w.out = append(w.out, v.json.Raw[len(v.json.Raw)-1])
}

// value is a piece of a reply. It remembers what has been found out about it, since fit makes many tries.
type value struct {
	name string // its key, or its place in a list
	json gjson.Result

	knownMembers  []*value
	knownSize     int
	knownReadable int
}

func (v *value) members() []*value {
	if v.knownMembers != nil || v.json.Type != gjson.JSON {
		return v.knownMembers
	}
	v.json.ForEach(func(key, member gjson.Result) bool {
		name := key.Str
		if v.json.IsArray() {
			name = strconv.Itoa(len(v.knownMembers))
		}
		v.knownMembers = append(v.knownMembers, &value{name: name, json: member})
		return true
	})
	return v.knownMembers
}

func (v *value) size() int {
	if v.knownSize == 0 {
		v.knownSize = utf8.RuneCountInString(v.json.Str) + len(v.members())
	}
	return v.knownSize
}

var longBase64 = regexp.MustCompile(`[A-Za-z0-9+/]{1000}`)

// readableSize is how much of a text comes before a file's base64, which tells a model nothing.
func (v *value) readableSize() int {
	if v.knownReadable > 0 {
		return v.knownReadable
	}
	v.knownReadable = v.size()
	if place := longBase64.FindStringIndex(v.json.Str); place != nil {
		v.knownReadable = utf8.RuneCountInString(v.json.Str[:place[0]]) + leastLevel
	}
	return v.knownReadable
}

func (v *value) at(path jsontext.Pointer) (*value, bool) {
	if !path.IsValid() {
		return nil, false
	}
	for name := range path.Tokens() {
		place := slices.IndexFunc(v.members(), func(member *value) bool { return member.name == name })
		if place < 0 {
			return nil, false
		}
		v = v.members()[place]
	}
	return v, true
}
