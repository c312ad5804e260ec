package otlpfile

import (
	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/client"
	"divergent/internal/ingest/otlp"
)

// A batch is large enough that a request's fixed cost hardly counts. A piece
// is small enough to pass a proxy that allows a body of only 1 MiB.
const (
	batchBytes = 2 << 20
	pieceBytes = 512 << 10
)

// The tags of a message's first two fields. At each level of a request, they hold its header and its children.
const (
	firstField  = 1<<3 | byte(protowire.BytesType)
	secondField = 2<<3 | byte(protowire.BytesType)
)

// Signals lists what a batch may hold.
var Signals = [...]client.Signal{client.Traces, client.Logs}

// Batch is the next part of a file.
type Batch struct {
	Pieces  map[client.Signal][]Piece
	Faults  []Fault
	Skipped int // records that the server has no use for, such as metrics
}

// Piece is an export request, as protobuf, of records from one place.
type Piece struct {
	Place   string // to follow the file's name, like ":12"
	Request []byte
	Records int
}

// Fault is something at one place that couldn't be read.
type Fault struct {
	Place string
	Err   error
}

// batcher gathers what the readers find.
type batcher struct {
	yield   func(Batch) bool
	stopped bool
	batch   Batch
	size    int
	faults  int // in the whole file
}

func (b *batcher) flush() {
	if !b.stopped {
		b.stopped = !b.yield(b.batch)
	}
	b.batch = Batch{}
	b.size = 0
}

func (b *batcher) grow(size int) {
	b.size += size
	if b.size >= batchBytes {
		b.flush()
	}
}

func (b *batcher) fault(place string, err error) {
	b.batch.Faults = append(b.batch.Faults, Fault{place, err})
	b.faults++
	b.grow(batchBytes / 1000) // so that a file of nothing but faults is also reported in batches
}

// add cuts a request into pieces. signalOf gives each record's signal, or none to skip it.
func (b *batcher) add(place string, request []byte, signalOf func(record []byte) client.Signal) error {
	var origin *otlp.Origin
	var signal client.Signal
	var records []byte
	count := 0
	cut := func() {
		if count == 0 {
			return
		}
		scopeGroup := append(appendField(nil, firstField, origin.Scope), records...)
		resourceGroup := appendField(appendField(nil, firstField, origin.Resource), secondField, scopeGroup)
		if b.batch.Pieces == nil {
			b.batch.Pieces = map[client.Signal][]Piece{}
		}
		piece := Piece{Place: place, Request: appendField(nil, firstField, resourceGroup), Records: count}
		b.batch.Pieces[signal] = append(b.batch.Pieces[signal], piece)
		b.grow(len(resourceGroup))
		records = records[:0]
		count = 0
	}
	defer cut()
	return otlp.Each(request, func(from *otlp.Origin, record []byte) {
		carries := signalOf(record)
		if carries == "" {
			b.batch.Skipped++
			return
		}
		if from != origin || carries != signal || len(records)+len(record) > pieceBytes {
			cut()
		}
		origin = from
		signal = carries
		records = appendField(records, secondField, record)
		count++
	})
}

func appendField(message []byte, tag byte, value []byte) []byte {
	return protowire.AppendBytes(append(message, tag), value)
}
