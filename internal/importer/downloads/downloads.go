// Package downloads reads the JSON that other tracing tools give out, and Divergent's own export.
//
// Each tool is described in a file of its own. Its spans are written again as OTLP, with the
// attributes that the tool's own SDK would have sent, so that they are read as live traces are.
package downloads

import (
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"divergent/internal/importer/format"
)

// Formats are tried in this order.
var Formats = []format.Format{
	archive.format(),
	jaeger.format(),
	tempo.format(),
	langfuse.format(),
	langSmith.format(),
	phoenix.format(),
}

// tool describes one tool's files. They are made of items, such as a trace or a score, which
// may be one to a line, in an array, or in a list inside an envelope like {"data": [...]}.
type tool struct {
	name string
	// lists names the fields of an envelope that hold items, or another envelope.
	lists []string
	// isItem knows an item, though it may be cut short.
	isItem func(object) bool
	// isFile, if set, must also hold of the file's first object, where items alone don't tell whose they are.
	isFile func(object) bool
	// newReader starts on a file. Its function reads one item, and says why if that has to be left out.
	newReader func(out *output) func(item) error
}

// item is one thing in a file.
type item struct {
	object
	raw      string // its JSON
	envelope envelope
}

// envelope is what an item is in, if anything.
type envelope struct {
	list   string // the field that holds the item
	before []byte // the fields before that, as JSON that lacks its end
}

func (t tool) format() format.Format {
	return format.Format{
		Name:       t.name,
		Recognises: t.recognises,
		Read:       func(file io.Reader, out format.Sink) error { return walk(t, file, out) },
	}
}

func (t tool) recognises(head []byte) bool {
	first := gjson.ParseBytes(head)
	if first.IsArray() {
		first = first.Get("0")
	}
	return (t.isFile == nil || t.isFile(objectOf(first))) && t.startsWithItem(first, 0)
}

// maxEnvelopes bounds the arrays and envelopes around an item.
const maxEnvelopes = 6

func (t tool) startsWithItem(value gjson.Result, depth int) bool {
	if depth > maxEnvelopes {
		return false
	}
	if value.IsArray() {
		return t.startsWithItem(value.Get("0"), depth+1)
	}
	if !value.IsObject() {
		return false
	}
	return t.isItem(objectOf(value)) || slices.ContainsFunc(t.lists, func(list string) bool {
		return t.startsWithItem(value.Get(list), depth+1)
	})
}
