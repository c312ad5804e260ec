package receiver

import (
	"context"
	"errors"
	"io"
	"math/bits"
	"net/http"
	"strings"
	"sync"

	"divergent/internal/ingest"
)

const firstBytes = 16 << 10 // what a request may hold before it has sent anything

var errTooLarge = &failure{
	http.StatusRequestEntityTooLarge,
	"a request can be up to 64 MiB after decompression; send smaller batches",
}

// withBody lends use a request's body, decompressed.
func (r *Receiver) withBody(request *http.Request, use func(body []byte) error) error {
	memory := reservation{memory: r.memory}
	defer memory.release()
	encoding := request.Header.Get("Content-Encoding")
	body, err := memory.read(request.Context(), request.Body, encoding, request.ContentLength)
	if err != nil {
		return err
	}
	return use(body)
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
	_, isCompressed := decompressors[encoding]
	if !isCompressed && encoding != "" && encoding != "identity" {
		return nil, &failure{http.StatusUnsupportedMediaType, "the body can be plain, gzip, deflate, snappy or zstd"}
	}
	if length < 0 {
		length = ingest.MaxRequestBytes
	}
	sent, err := r.readAll(ctx, body, firstBytes, length)
	if err != nil || !isCompressed {
		return sent, err
	}
	return r.decompress(ctx, sent, encoding)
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
			data = moved(data, size)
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

// outgrown keeps buffers that nothing points into any more, by the bit length of their size.
var outgrown [32]sync.Pool

// moved copies data to a buffer of a larger size.
func moved(data []byte, size int64) []byte {
	var spare *[]byte
	if isPowerOfTwo(int(size)) {
		spare, _ = outgrown[bits.Len(uint(size))].Get().(*[]byte)
	}
	if spare == nil {
		spare = new(make([]byte, 0, size))
	}
	larger := (*spare)[:len(data)]
	copy(larger, data)
	if isPowerOfTwo(cap(data)) {
		outgrown[bits.Len(uint(cap(data)))].Put(&data)
	}
	return larger
}

func isPowerOfTwo(size int) bool { return bits.OnesCount(uint(size)) == 1 }
