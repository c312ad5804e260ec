// Package otlp reads OTLP requests as they come off the wire.
//
// The generated decoders fail a whole batch over one string that isn't UTF-8,
// one id of the wrong length or a null double, all of which real exporters send.
// So this package walks the protobuf encoding itself, guided by the official
// descriptors. That encoding is also what gets stored: JSON is transcoded to it,
// and decoded values point into it rather than copying it.
package otlp

import (
	"errors"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"
)

// ErrMalformed reports bytes that are not an OTLP protobuf message.
var ErrMalformed = errors.New("not a valid OTLP protobuf message")

// fieldReader steps through the fields of one encoded message.
type fieldReader struct {
	rest []byte
	err  error

	number   protowire.Number
	wireType protowire.Type
	bytes    []byte // set for length-delimited fields
	scalar   uint64 // set for the others
}

func readFields(message []byte) fieldReader { return fieldReader{rest: message} }

func (r *fieldReader) next() bool {
	// Nearly every field is a string or a message with a small number, whose length takes a byte or two.
	const moreBit, typeBits = 0x80, 7
	rest := r.rest
	if len(rest) < 3 || rest[0]&(moreBit|typeBits) != byte(protowire.BytesType) || rest[0] <= typeBits {
		return r.nextOfAnyKind()
	}
	start, size := 2, int(rest[1])
	if size >= moreBit {
		start, size = 3, size&^moreBit|int(rest[2])<<7
	}
	if size >= moreBit<<7 || start+size > len(rest) {
		return r.nextOfAnyKind()
	}
	r.number, r.wireType, r.scalar = protowire.Number(rest[0]>>3), protowire.BytesType, 0
	r.bytes, r.rest = rest[start:start+size], rest[start+size:]
	return true
}

func (r *fieldReader) nextOfAnyKind() bool {
	if len(r.rest) == 0 {
		return false
	}
	number, wireType, size := protowire.ConsumeTag(r.rest)
	if size < 0 {
		r.err = ErrMalformed
		return false
	}
	value := r.rest[size:]
	r.number = number
	r.wireType = wireType
	r.bytes = nil
	r.scalar = 0
	switch wireType {
	case protowire.BytesType:
		r.bytes, size = protowire.ConsumeBytes(value)
	case protowire.VarintType:
		r.scalar, size = protowire.ConsumeVarint(value)
	case protowire.Fixed64Type:
		r.scalar, size = protowire.ConsumeFixed64(value)
	case protowire.Fixed32Type:
		var bits uint32
		bits, size = protowire.ConsumeFixed32(value)
		r.scalar = uint64(bits)
	default:
		size = -1
	}
	if size < 0 {
		r.err = ErrMalformed
		return false
	}
	r.rest = value[size:]
	return true
}

func (r *fieldReader) text() string { return asString(r.bytes) }

// asString and asBytes share memory, which is safe since encoded messages are never changed in place.
// With copies, BenchmarkPrepare in ingest allocates six times as often and takes a sixth longer.
func asString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
func asBytes(s string) []byte  { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func appendBytesField(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}
