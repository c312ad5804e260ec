package mcp

import (
	"cmp"
	"slices"
	"sort"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"divergent/internal/domain"
)

// defaultMaxBytes is about 12,000 tokens, which the usual agents take from one call.
const defaultMaxBytes = 50_000

// bounds are the arguments of a tool whose reply could be any size.
type bounds struct {
	MaxBytes int    `json:"max_bytes" minimum:"2000" maximum:"50000000" default:"50000" doc:"The most JSON to give."`
	Path     string `json:"path" doc:"A path from the cut of an earlier reply, to get only that value."`
	Offset   int    `json:"offset" doc:"With path: the offset from the same entry of cut, to go on from there."`
}

// aboutCuts ends the description of a tool that takes bounds.
const aboutCuts = " In a reply of more than `max_bytes` the longest values are shortened, and `cut` lists them. " +
	"To read on, call again with an entry's `path` and `offset`."

func (b bounds) limit() int { return cmp.Or(b.MaxBytes, defaultMaxBytes) }

// apply gives a reply, or the value in it that was asked for, within the limit.
func (b bounds) apply(reply any) (jsontext.Value, error) {
	encoded, err := json.Marshal(reply, domain.JSONOutput)
	if err != nil {
		return nil, err
	}
	if b.Path == "" && b.Offset > 0 {
		return nil, domain.Invalid("offset", "needs a path, from the same entry of cut")
	}
	if b.Path == "" && len(encoded) <= b.limit() {
		return encoded, nil
	}
	whole := &value{json: gjson.ParseBytes(encoded)}
	wanted, found := whole.at(jsontext.Pointer(b.Path))
	if !found {
		return nil, domain.Invalid("path", "is not in this reply; it takes a JSON Pointer, like /input/messages/0")
	}
	if b.Offset > wanted.size() {
		return nil, domain.Invalid("offset", "is past the end of this value, whose size is %d", wanted.size())
	}
	return b.fit(wanted), nil
}

const (
	leastLevel = 64 // keeps ids, times and every field of a span
	mostDepth  = 64
)

// fit finds the most of a value that is within the limit. Text and lists give way first, and nesting after them.
func (b bounds) fit(wanted *value) jsontext.Value {
	fits := func(level, depth int) bool { return len(b.write(wanted, level, depth)) <= b.limit() }
	depth := largest(mostDepth, func(depth int) bool { return fits(leastLevel, depth) })
	level := largest(b.limit(), func(level int) bool { return fits(level, depth) })
	return b.write(wanted, level, depth)
}

// largest finds the highest number up to most that passes a test, or 0.
func largest(most int, passes func(int) bool) int {
	return sort.Search(most, func(below int) bool { return !passes(below + 1) })
}

// write gives a value with each text and list no longer than level, and nothing in it nested below depth.
func (b bounds) write(wanted *value, level, depth int) jsontext.Value {
	w := shortener{level: level, limit: b.limit(), isWholeReply: b.Path == ""}
	if w.isWholeReply {
		w.value(wanted, "", 0, depth)
		w.out = w.out[:len(w.out)-len("}")]
	} else {
		w.out = append(w.out, `{"value":`...)
		w.value(wanted, jsontext.Pointer(b.Path), b.Offset, depth)
	}
	if len(w.out) > len("{") {
		w.out = append(w.out, ',')
	}
	cuts, _ := json.Marshal(w.cuts, domain.JSONOutput) // only text and whole numbers
	return slices.Concat(w.out, []byte(`"cut":`), cuts, []byte("}"))
}
