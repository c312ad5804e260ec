package receiver

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"

	"divergent/internal/ingest"
)

const (
	firstBytes       = 16 << 10 // what a request may hold before it has sent anything
	usualCompression = 4
)

var errTooLarge = &failure{
	http.StatusRequestEntityTooLarge,
	"a request can be up to 64 MiB after decompression; send smaller batches",
}

var decompressors = map[string]func(io.Reader) (io.ReadCloser, error){
	"gzip":    func(in io.Reader) (io.ReadCloser, error) { return gzip.NewReader(in) },
	"deflate": zlib.NewReader,
	"zstd": func(in io.Reader) (io.ReadCloser, error) {
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(ordinaryBytes))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	},
}

// read gives a body, decompressed, in reserved memory. length is -1 if it isn't known.
//
// Memory is reserved as bytes arrive, and nothing is decompressed until they all
// have. So a sender that stalls holds no more than twice what it has sent.
func (r *reservation) read(ctx context.Context, body io.Reader, encoding string, length int64) ([]byte, error) {
	if length > ingest.MaxRequestBytes {
		return nil, errTooLarge
	}
	encoding = strings.ToLower(strings.TrimSpace(encoding))
	decompress, isCompressed := decompressors[encoding]
	if !isCompressed && encoding != "" && encoding != "identity" {
		return nil, &failure{http.StatusUnsupportedMediaType, "the body can be plain, gzip, deflate or zstd"}
	}
	if length < 0 {
		length = ingest.MaxRequestBytes
	}
	sent, err := r.readAll(ctx, body, firstBytes, length)
	if err != nil || !isCompressed {
		return sent, err
	}
	plain, err := decompress(bytes.NewReader(sent))
	if err != nil {
		return nil, &failure{http.StatusBadRequest, "the body is not " + encoding + ": " + err.Error()}
	}
	defer plain.Close()
	likely := min(max(firstBytes, usualCompression*int64(len(sent))), ordinaryBytes/2)
	return r.readAll(ctx, plain, likely, ingest.MaxRequestBytes)
}

// readAll reads up to most bytes, into a buffer that starts at size and doubles.
func (r *reservation) readAll(ctx context.Context, in io.Reader, size, most int64) ([]byte, error) {
	heldBefore := r.held
	var data []byte
	for {
		if len(data) == cap(data) {
			if size >= most || size > ordinaryBytes {
				size = most + 1 // one more, to see the end without growing; pages that are never written cost nothing
			}
			if err := r.grow(ctx, heldBefore+size); err != nil {
				return nil, err
			}
			data = append(make([]byte, 0, size), data...)
			size *= 2
		}
		n, err := in.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case int64(len(data)) > most:
			return nil, errTooLarge
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return nil, &failure{http.StatusBadRequest, "the body could not be read: " + err.Error()}
		}
	}
}
