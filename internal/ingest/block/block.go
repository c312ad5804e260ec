// Package block is the stored form of content: some spans of a trace, or one log
// record, still in OTLP's protobuf encoding and compressed together. Chat history
// repeats from span to span, which is what makes compressing them together pay.
//
// A block is a zstd frame around protobuf fields. Fields 1 (resource), 2 (scope)
// and 3 (secrets redacted) hold until they are set again, and each field 4 is a record.
// A record that shares pieces with others starts with field 5 (its span's id), goes
// on with fields 6 (some bytes) and 7 (a piece's id), and ends with field 4 (the rest).
package block

import (
	"bytes"
	"errors"

	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/ingest/otlp"
)

// Reading one span costs decompressing its whole block, so a block ends at one of these sizes.
const (
	TargetBytes   = 256 << 10 // before compression
	maxWholeBytes = 4 << 20   // with its pieces too
)

const (
	resourceField protowire.Number = iota + 1
	scopeField
	redactedField
	recordField
	spanField
	bytesField
	pieceField
)

// Record is a cleaned span or log record.
type Record struct {
	Span     otlp.SpanID // its own id, or for a log record that is yet to be stored, its span's
	Origin   *otlp.Origin
	Data     []byte // of a record that was read from a block, only the end: see Reader.Whole
	Redacted int

	parts []part // those before Data
}

// Packer lays records out for compression, a block at a time.
type Packer struct {
	Cutter *Cutter // if set, large spans share pieces
	Plain  []byte

	current    Record
	wholeBytes int
}

// HasRoomFor gives a huge span a block to itself, so that reading its neighbours stays cheap.
func (p *Packer) HasRoomFor(record Record) bool {
	return len(p.Plain) == 0 || (len(p.Plain) < TargetBytes && p.wholeBytes+len(record.Data) <= maxWholeBytes)
}

// Add adds a record to the block.
func (p *Packer) Add(record Record) {
	if len(p.Plain) == 0 {
		p.current = Record{Origin: &otlp.Origin{}}
		p.wholeBytes = 0
	}
	if !bytes.Equal(record.Origin.Resource, p.current.Origin.Resource) {
		p.put(resourceField, record.Origin.Resource)
	}
	if !bytes.Equal(record.Origin.Scope, p.current.Origin.Scope) {
		p.put(scopeField, record.Origin.Scope)
	}
	if record.Redacted != p.current.Redacted {
		p.put(redactedField, protowire.AppendVarint(nil, uint64(record.Redacted)))
	}
	p.current = record
	p.wholeBytes += len(record.Data)

	parts, rest := p.Cutter.cut(record.Data)
	if len(parts) > 0 {
		p.put(spanField, record.Span[:])
	}
	for _, part := range parts {
		if part.bytes != nil {
			p.put(bytesField, part.bytes)
		} else {
			p.put(pieceField, part.piece[:])
		}
	}
	p.put(recordField, rest)
}

func (p *Packer) put(number protowire.Number, value []byte) {
	p.Plain = appendField(p.Plain, number, value)
}

func appendField(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}

// Encode makes a block that stands alone.
func Encode(records []Record) []byte {
	var packer Packer
	for _, record := range records {
		packer.Add(record)
	}
	return Compress(packer.Plain, Base{})
}

// Decode undoes Encode.
func Decode(data []byte) ([]Record, error) {
	plain, err := decompress(data, nil)
	if err != nil {
		return nil, err
	}
	return unpack(plain)
}

// ErrDamaged says that a block, or something that it builds on, isn't as it was written.
var ErrDamaged = errors.New("a stored block is damaged")

func unpack(plain []byte) (records []Record, _ error) {
	current := Record{Origin: &otlp.Origin{}}
	for len(plain) > 0 {
		number, _, tagSize := protowire.ConsumeTag(plain)
		value, size := protowire.ConsumeBytes(plain[max(tagSize, 0):])
		if tagSize < 0 || size < 0 {
			return nil, ErrDamaged
		}
		plain = plain[tagSize+size:]
		switch number {
		case resourceField:
			current.Origin = &otlp.Origin{Resource: value, Scope: current.Origin.Scope}
		case scopeField:
			current.Origin = &otlp.Origin{Resource: current.Origin.Resource, Scope: value}
		case redactedField:
			count, _ := protowire.ConsumeVarint(value)
			current.Redacted = int(count)
		case spanField:
			copy(current.Span[:], value)
		case bytesField:
			current.parts = append(current.parts, part{bytes: value})
		case pieceField:
			var shared part
			copy(shared.piece[:], value)
			current.parts = append(current.parts, shared)
		case recordField:
			current.Data = value
			if current.parts == nil {
				_, current.Span, _, _ = otlp.SpanIDs(value)
			}
			records = append(records, current)
			current.parts = nil
		}
	}
	return records, nil
}
