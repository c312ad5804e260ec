// Package format says what the importer needs of a kind of file. Each kind is a Format, listed in package importer.
package format

import (
	"io"
	"strconv"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"

	"divergent/internal/client"
	"divergent/internal/domain"
)

// HeadBytes is how much of a file it is recognised by.
const HeadBytes = 256 << 10

// StandInRoot is the id of the root of a trace that is made of stand-ins.
const StandInRoot = "ffffffffffffffff"

// Format is one kind of file. Both functions get it decompressed, and without a byte-order mark.
type Format struct {
	Name string // as people know it, like "Jaeger"

	// Recognises looks at the file's first HeadBytes, which may end anywhere.
	Recognises func(head []byte) bool

	// Read gives the sink what the file holds, a little at a time. What is wrong at one place goes to
	// Sink.Problem, and reading goes on. An error says why the rest of the file can't be read.
	// Once the import has stopped, reading from the file fails.
	Read func(file io.Reader, out Sink) error
}

// Sink takes what a file holds. Ids must come from the file's content, so that importing it again adds nothing.
type Sink interface {
	// Spans takes spans of any traces. A trace's spans may come in several calls.
	Spans(at Place, spans ...*tracepb.ResourceSpans)

	// Request takes an OTLP request that is already encoded as protobuf.
	Request(at Place, signal client.Signal, request []byte)

	// Score takes a score of spans that were given before it, or that the server has.
	Score(at Place, score Score)

	// Criterion makes a criterion ahead of later scores, unless the project has one of that name.
	Criterion(at Place, criterion domain.Criterion)

	// Label takes anything else that was said of spans given before it, or a score that must be stored just as it is.
	Label(at Place, label domain.ArchivedLabel)

	// StandIn takes a span that was made up from what a file says of a trace, under the root StandInRoot.
	// It is dropped if the project has that trace as it was sent.
	StandIn(at Place, traceID string, span *tracepb.ResourceSpans)

	// Skip counts what is of no use here and no loss, such as metrics.
	Skip(count int)

	// Problem reports what had to be left out.
	Problem(at Place, err error)
}

// Score is a score as a file has it. Its name may be any text: "Answer Relevance" becomes a valid name with that title.
type Score struct {
	domain.NewScore

	// Record, in place of a trace and a session, is the id of a record that was imported earlier.
	Record string
}

// Place is where in a file something is. The zero Place is the whole file.
type Place struct {
	Unit   string
	Number int // from 1
}

// Line is a line of text.
func Line(number int) Place { return Place{"line", number} }

// Row is a row of a table, as a spreadsheet numbers it.
func Row(number int) Place { return Place{"row", number} }

// Record is an item of a list.
func Record(number int) Place { return Place{"record", number} }

// String is like "row 12", or nothing for the whole file.
func (p Place) String() string {
	if p.Unit == "" {
		return ""
	}
	return p.Unit + " " + strconv.Itoa(p.Number)
}

// In names the place with its file: "traces.jsonl:12" for a line, as editors take it, or "labels.csv: row 12".
func (p Place) In(file string) string {
	switch p.Unit {
	case "":
		return file
	case "line":
		return file + ":" + strconv.Itoa(p.Number)
	default:
		return file + ": " + p.String()
	}
}
