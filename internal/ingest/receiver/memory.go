package receiver

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/sync/semaphore"

	"divergent/internal/ingest"
)

const (
	sharedBytes   = 24 << 20 // for all ordinary requests in flight
	ordinaryBytes = 8 << 20  // the most that one may take of that
	firstBytes    = 256 << 10
	patience      = 5 * time.Second // less than an exporter's default timeout
)

var (
	errTooLarge = &failure{
		http.StatusRequestEntityTooLarge,
		"a request can be up to 64 MiB after decompression; send smaller batches",
	}
	errBusy = &failure{
		http.StatusServiceUnavailable,
		"the server has as much in hand as its memory allows; try again shortly",
	}
)

// memory bounds the request bodies in flight. Ordinary ones share a budget. One
// that outgrows its share waits for the single lane for large ones, whose holder
// needs nothing more, so requests never deadlock while growing.
type memory struct {
	shared, lane *semaphore.Weighted
}

func newMemory() *memory {
	return &memory{semaphore.NewWeighted(sharedBytes), semaphore.NewWeighted(1)}
}

// reservation is the memory that one request holds.
type reservation struct {
	*memory
	held    int64
	hasLane bool
}

func (r *reservation) release() {
	r.shared.Release(r.held)
	if r.hasLane {
		r.lane.Release(1)
	}
}

func (r *reservation) grow(ctx context.Context, size int64) error {
	if r.hasLane {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch {
	case size <= ordinaryBytes && r.held == 0:
		if r.shared.Acquire(ctx, size) != nil {
			return errBusy
		}
		r.held = size
	case size <= ordinaryBytes && r.shared.TryAcquire(size-r.held):
		r.held = size
	case r.lane.Acquire(ctx, 1) == nil:
		r.hasLane = true
	default:
		return errBusy
	}
	return nil
}

// read decompresses a body into reserved memory. length is -1 if it isn't known.
func (r *reservation) read(ctx context.Context, body io.Reader, encoding string, length int64) ([]byte, error) {
	if length > ingest.MaxRequestBytes {
		return nil, errTooLarge
	}
	encoding = strings.ToLower(strings.TrimSpace(encoding))
	size := length + 1 // so that the end is seen without growing
	if compressed := encoding != "" && encoding != "identity"; compressed || length < 0 {
		size = min(max(firstBytes, 4*length), ordinaryBytes)
	}
	if err := r.grow(ctx, size); err != nil {
		return nil, err
	}
	plain, err := decompress(body, encoding)
	if err != nil {
		return nil, err
	}
	defer plain.Close()
	for data := make([]byte, 0, size); ; {
		n, err := plain.Read(data[len(data):cap(data)])
		data = data[:len(data)+n]
		switch {
		case len(data) > ingest.MaxRequestBytes:
			return nil, errTooLarge
		case errors.Is(err, io.EOF):
			return data, nil
		case err != nil:
			return nil, &failure{http.StatusBadRequest, "the body could not be read: " + err.Error()}
		case len(data) == cap(data):
			size *= 2
			if size > ordinaryBytes {
				size = ingest.MaxRequestBytes + 1 // pages that are never written cost nothing
			}
			if err := r.grow(ctx, size); err != nil {
				return nil, err
			}
			data = append(make([]byte, 0, size), data...)
		}
	}
}

func decompress(body io.Reader, encoding string) (plain io.ReadCloser, err error) {
	switch encoding {
	case "", "identity":
		return io.NopCloser(body), nil
	case "gzip":
		plain, err = gzip.NewReader(body)
	case "zstd":
		var decoder *zstd.Decoder
		decoder, err = zstd.NewReader(body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(ordinaryBytes))
		if err == nil {
			plain = decoder.IOReadCloser()
		}
	default:
		return nil, &failure{http.StatusUnsupportedMediaType, "the body can be plain, gzip or zstd"}
	}
	if err != nil {
		return nil, &failure{http.StatusBadRequest, "the body is not " + encoding + ": " + err.Error()}
	}
	return plain, nil
}
