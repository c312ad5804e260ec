package mcp

import (
	"encoding/json"
	"maps"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"pgregory.net/rapid"
)

func anyJSON(depth int) *rapid.Generator[any] {
	return rapid.Custom(func(t *rapid.T) any {
		switch kind := rapid.IntRange(0, 4).Draw(t, "kind"); {
		case kind == 0:
			return strings.Repeat(rapid.StringN(0, 4, -1).Draw(t, "text"), rapid.IntRange(1, 3000).Draw(t, "times"))
		case kind == 1:
			return make([]any, rapid.IntRange(0, 1500).Draw(t, "nulls"))
		case kind == 2 || depth == 0:
			return float64(rapid.Int32().Draw(t, "number"))
		case kind == 3:
			return rapid.SliceOfN(anyJSON(depth-1), 0, 6).Draw(t, "list")
		default:
			return rapid.MapOfN(rapid.StringMatching(`[a/~.é]{0,3}`), anyJSON(depth-1), 0, 6).Draw(t, "object")
		}
	})
}

// readAll follows every cut below a path, as an agent would, and puts the pieces together.
func readAll(t *rapid.T, whole any, ask bounds) any {
	encoded, err := ask.apply(whole)
	if err != nil || len(encoded) > ask.MaxBytes {
		t.Fatalf("%+v gave %d bytes and %v", ask, len(encoded), err)
	}
	var reply struct {
		Value any
		Cut   []cut
	}
	if err := json.Unmarshal(encoded, &reply); err != nil {
		t.Fatalf("%v in %s", err, encoded)
	}
	rests := map[jsontext.Pointer]any{}
	for _, each := range reply.Cut {
		if string(each.Path) == ask.Path && each.Offset <= ask.Offset {
			t.Fatalf("%+v made no progress", ask)
		}
		rests[each.Path] = readAll(t, whole, bounds{ask.MaxBytes, string(each.Path), each.Offset})
	}
	path := jsontext.Pointer("/value")
	if ask.Path != "" {
		path = jsontext.Pointer(ask.Path)
	}
	return join(reply.Value, path, ask.Offset, rests)
}

func join(start any, path jsontext.Pointer, offset int, rests map[jsontext.Pointer]any) any {
	switch start := start.(type) {
	case string:
		rest, _ := rests[path].(string)
		return start + rest
	case []any:
		for i := range start {
			start[i] = join(start[i], path.AppendToken(jsontext.Int(int64(offset+i)).String()), 0, rests)
		}
		rest, _ := rests[path].([]any)
		return append(start, rest...)
	case map[string]any:
		for name, member := range start {
			start[name] = join(member, path.AppendToken(name), 0, rests)
		}
		rest, _ := rests[path].(map[string]any)
		maps.Copy(start, rest)
	}
	return start
}

func TestEveryReplyFitsAndTheCutsLeadToAllOfIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sent := anyJSON(3).Draw(t, "value")
		got := readAll(t, map[string]any{"value": sent}, bounds{MaxBytes: rapid.IntRange(2000, 9000).Draw(t, "limit")})
		if !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %v", got)
		}
	})
}
