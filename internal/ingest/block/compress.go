package block

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"runtime"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
)

// A frame's dictionary id says what it builds on: 0 for nothing, 1 for
// the primer, and 1+n for the primer followed by the trace's first n blocks.
const primerID = 1

// maxBaseBytes bounds what reading a block has to decompress first.
const maxBaseBytes = 128 << 10

// Base is a trace's first blocks, uncompressed. The next block can point into them
// for the history that it repeats, so a trace costs little more for coming in parts.
type Base struct {
	blocks [][]byte
	Sums   []uint32 // one for each block, which tell whether the stored ones are the same
}

// Sum identifies a block's content.
func Sum(plain []byte) uint32 { return crc32.Checksum(plain, castagnoli) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// With is the base with one more block, which it keeps, unless that would make it too large.
func (b Base) With(plain []byte) (_ Base, fits bool) {
	if b.Bytes()+len(plain) > maxBaseBytes {
		return b, false
	}
	return Base{blocks: append(slices.Clip(b.blocks), plain), Sums: append(slices.Clip(b.Sums), Sum(plain))}, true
}

// Bytes is the memory that the base holds.
func (b Base) Bytes() (total int) {
	for _, plain := range b.blocks {
		total += len(plain)
	}
	return total
}

// compressor is kept for the tables that it allocates.
type compressor struct {
	primed, based *zstd.Encoder
	dictionary    []byte
	out           bytes.Buffer
}

// compressors has one for each core, made when first needed.
var compressors = func() chan *compressor {
	idle := make(chan *compressor, runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- &compressor{}
	}
	return idle
}()

func newEncoder() *zstd.Encoder {
	return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(2*TargetBytes),
		zstd.WithAllLitEntropyCompression(true), // which takes a quarter off base64
		zstd.WithLowerEncoderMem(true), zstd.WithEncoderConcurrency(1), zstd.WithEncoderDictRaw(primerID, primer())))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err) // the options are constants, and the output is memory
	}
	return value
}

// Compress makes a block of what a Packer laid out.
func Compress(plain []byte, base Base) []byte {
	c := <-compressors
	defer func() { compressors <- c }()
	if c.primed == nil {
		c.primed, c.based = newEncoder(), newEncoder()
	}
	c.out.Reset()
	if len(base.Sums) == 0 {
		c.out.Grow(min(len(plain), TargetBytes))
		return bytes.Clone(c.primed.EncodeAll(plain, c.out.AvailableBuffer()))
	}
	c.dictionary = append(c.dictionary[:0], primer()...)
	for _, earlier := range base.blocks {
		c.dictionary = append(c.dictionary, earlier...)
	}
	id := uint32(primerID + len(base.Sums))
	must(0, c.based.ResetWithOptions(&c.out, zstd.WithEncoderDictRaw(id, c.dictionary)))
	must(c.based.Write(plain))
	must(0, c.based.Close())
	compressed := bytes.Clone(c.out.Bytes())
	if c.out.Cap() > 4*TargetBytes {
		c.out = bytes.Buffer{}
	}
	return compressed
}

var (
	primedDecoder = sync.OnceValue(func() *zstd.Decoder {
		return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderDictRaw(primerID, primer())))
	})
	basedDecoders = sync.Pool{New: func() any { return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))) }}
)

// baseCount is how many of its trace's first blocks a block builds on.
func baseCount(data []byte) int {
	var header zstd.Header
	if header.Decode(data) != nil {
		return 0 // decompress reports it
	}
	return max(int(header.DictionaryID)-primerID, 0)
}

// decompress takes the blocks that this one builds on, uncompressed.
func decompress(data []byte, base [][]byte) ([]byte, error) {
	decoder := primedDecoder()
	if len(base) > 0 {
		decoder = basedDecoders.Get().(*zstd.Decoder)
		defer basedDecoders.Put(decoder)
		dictionary := slices.Concat(append([][]byte{primer()}, base...)...)
		id := uint32(primerID + len(base))
		must(0, decoder.ResetWithOptions(nil, zstd.WithDecoderDictDelete(), zstd.WithDecoderDictRaw(id, dictionary)))
	}
	plain, err := decoder.DecodeAll(data, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return plain, nil
}
