// Package block is the stored form of content: a trace's spans, or one log
// record, still in OTLP's protobuf encoding and compressed together. Chat history
// repeats from span to span, which is what makes compressing them together pay.
//
// A block is a zstd frame around protobuf fields. Fields 1 (resource), 2 (scope)
// and 3 (secrets redacted) hold until they are set again; each field 4 is a record.
package block

import (
	"bytes"
	"errors"
	"fmt"
	"sync"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/encoding/protowire"

	"divergent/internal/ingest/otlp"
)

// TargetBytes is the size before compression at which to start another block.
// Reading one span costs decompressing its whole block.
const TargetBytes = 256 << 10

const (
	resourceField protowire.Number = iota + 1
	scopeField
	redactedField
	recordField
)

// Record is a cleaned span or log record.
type Record struct {
	Origin   *otlp.Origin
	Data     []byte
	Redacted int
}

var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(2*TargetBytes),
			zstd.WithLowerEncoderMem(true)))
	})
	decoder = sync.OnceValue(func() *zstd.Decoder { return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))) })
	buffers = sync.Pool{New: func() any { return new([]byte) }}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // the options are constants
	}
	return value
}

// Encode packs records into a block.
func Encode(records []Record) []byte {
	buffer := buffers.Get().(*[]byte)
	plain := (*buffer)[:0]
	current := Record{Origin: &otlp.Origin{}}
	for _, record := range records {
		if !bytes.Equal(record.Origin.Resource, current.Origin.Resource) {
			plain = appendBytes(plain, resourceField, record.Origin.Resource)
		}
		if !bytes.Equal(record.Origin.Scope, current.Origin.Scope) {
			plain = appendBytes(plain, scopeField, record.Origin.Scope)
		}
		if record.Redacted != current.Redacted {
			plain = appendBytes(plain, redactedField, protowire.AppendVarint(nil, uint64(record.Redacted)))
		}
		plain = appendBytes(plain, recordField, record.Data)
		current = record
	}
	all := encoder().EncodeAll(plain, plain) // into the same buffer, so that the result can be allocated at its size
	compressed := bytes.Clone(all[len(plain):])
	if cap(all) <= 4*TargetBytes {
		*buffer = all
		buffers.Put(buffer)
	}
	return compressed
}

func appendBytes(dst []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(dst, number, protowire.BytesType), value)
}

// Decode unpacks a block.
func Decode(data []byte) (records []Record, err error) {
	plain, err := decoder().DecodeAll(data, nil)
	if err != nil {
		return nil, fmt.Errorf("a stored block is damaged: %w", err)
	}
	current := Record{Origin: &otlp.Origin{}}
	for len(plain) > 0 {
		number, _, tagSize := protowire.ConsumeTag(plain)
		value, size := protowire.ConsumeBytes(plain[max(tagSize, 0):])
		if tagSize < 0 || size < 0 {
			return nil, errors.New("a stored block is damaged")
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
		case recordField:
			current.Data = value
			records = append(records, current)
		}
	}
	return records, nil
}
