package receiver

import (
	"bytes"
	"context"
	"io"
	"net/http"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"divergent/internal/ingest"
)

const encodings = "gzip,deflate,snappy,zstd"

var decompressors = map[string]func(sent []byte) (io.ReadCloser, error){
	"gzip":            func(sent []byte) (io.ReadCloser, error) { return gzip.NewReader(bytes.NewReader(sent)) },
	"deflate":         inflate,
	"zlib":            inflate,
	"snappy":          snappyFrames,
	"x-snappy-framed": snappyFrames,
	"zstd": func(sent []byte) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(bytes.NewReader(sent),
			zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(ordinaryBytes))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
}

// inflate also takes deflate without zlib's header, as some clients send it.
func inflate(sent []byte) (io.ReadCloser, error) {
	if plain, err := zlib.NewReader(bytes.NewReader(sent)); err == nil {
		return plain, nil
	}
	return flate.NewReader(bytes.NewReader(sent)), nil
}

func snappyFrames(sent []byte) (io.ReadCloser, error) {
	return io.NopCloser(snappy.NewReader(bytes.NewReader(sent))), nil
}

// Under the one name snappy, gRPC and older Collectors send frames, which start so, and newer Collectors one block.
var snappyFramesStart = []byte("\xff\x06\x00\x00sNaPpY")

const usualCompression = 4

// decompress gives a body's plain form, in reserved memory.
func (r *reservation) decompress(ctx context.Context, sent []byte, encoding string) ([]byte, error) {
	if encoding == "snappy" && !bytes.HasPrefix(sent, snappyFramesStart) {
		return r.snappyBlock(ctx, sent)
	}
	plain, err := decompressors[encoding](sent)
	if err != nil {
		return nil, errNotEncoded(encoding, err)
	}
	defer plain.Close()
	likely := min(max(firstBytes, usualCompression*int64(len(sent))), ordinaryBytes/2)
	return r.readAll(ctx, plain, likely, ingest.MaxRequestBytes)
}

func (r *reservation) snappyBlock(ctx context.Context, sent []byte) ([]byte, error) {
	size, err := snappy.DecodedLen(sent)
	if err != nil {
		return nil, errNotEncoded("snappy", err)
	}
	if size > ingest.MaxRequestBytes {
		return nil, errTooLarge
	}
	if err := r.grow(ctx, r.held+int64(size)); err != nil {
		return nil, err
	}
	plain, err := snappy.Decode(nil, sent)
	if err != nil {
		return nil, errNotEncoded("snappy", err)
	}
	return plain, nil
}

func errNotEncoded(encoding string, cause error) error {
	return &failure{http.StatusBadRequest, "the body is not " + encoding + ": " + cause.Error()}
}
