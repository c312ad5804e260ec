// Package otlpfile reads files of OTLP exports, in whichever encoding.
// It holds only one resource's records in memory at a time.
package otlpfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/importer/format"
)

// Format is OTLP as protobuf, as JSON, or as the Collector's file exporter writes it.
var Format = format.Format{Name: "OTLP", Recognises: recognises, Read: read}

// maxResourceBytes bounds the part of a file that has to be read whole.
const maxResourceBytes = 250 << 20

var errTooLarge = errors.New("one resource's records take more than 250 MiB; export smaller batches")

// The tags of a message's first two fields. At each level of a request, they hold its header and its children.
const (
	firstField  = 1<<3 | byte(protowire.BytesType)
	secondField = 2<<3 | byte(protowire.BytesType)
)

// peekBytes is enough to tell the encodings apart.
const peekBytes = 4096

// namesResources matches a field of an export. Inside a JSON string its quotes would be escaped, and in CSV doubled.
var namesResources = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[{,]\s*"resource_?(?i:spans|logs|metrics)"\s*:`)
})

func recognises(head []byte) bool {
	start := head[:min(len(head), peekBytes)]
	return isProtobuf(start) || isLengthPrefixed(start) || namesResources().Match(head)
}

// reader passes on what it finds, and counts the faults.
type reader struct {
	out    format.Sink
	faults int
}

func read(file io.Reader, out format.Sink) error {
	r := &reader{out: out}
	r.read(bufio.NewReader(file), format.Place{})
	return nil
}

func (r *reader) fault(at format.Place, err error) {
	r.faults++
	r.out.Problem(at, err)
}

// readRecord reads one record of a length-prefixed file, which may be compressed by itself.
func (r *reader) readRecord(record io.Reader, at format.Place) {
	in, err := format.Open(record, peekBytes)
	if err != nil {
		r.fault(at, err)
		return
	}
	r.read(in, at)
}

// read reads a file, or the record of a length-prefixed file that is at a place.
func (r *reader) read(in *bufio.Reader, record format.Place) {
	head, _ := in.Peek(peekBytes)
	switch {
	case isProtobuf(head):
		r.readProtobuf(in, record)
	case isLengthPrefixed(head) && record == format.Place{}:
		r.readLengthPrefixed(in)
	default:
		r.readJSON(in, record)
	}
}

// A request's first tag is the same byte as a newline. The tag of a second field is one that no JSON holds.
func isProtobuf(head []byte) bool {
	return len(head) > 0 && head[0] == firstField && bytes.IndexByte(head, secondField) > 0
}

// No request is so long that the first of its length's four bytes is a tab or more.
func isLengthPrefixed(head []byte) bool { return len(head) > 0 && head[0] < '\t' }
