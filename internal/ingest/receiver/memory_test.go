package receiver

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
	"testing"
	"testing/synctest"

	"divergent/internal/testkit"
)

func TestMoreThanMemoryAllowsIsToldToRetry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared := newMemory()
		body := make([]byte, ordinaryBytes+1)
		read := func(size int, declared int64) (*reservation, error) {
			held := &reservation{memory: shared}
			_, err := held.read(t.Context(), bytes.NewReader(body[:size]), "", declared)
			if err != nil {
				held.release()
			}
			return held, err
		}
		expect := func(want error, size int, declared int64) *reservation {
			t.Helper()
			held, err := read(size, declared)
			if !errors.Is(err, want) {
				t.Fatalf("%d bytes, declared as %d: got %v, want %v", size, declared, err, want)
			}
			return held
		}

		large := expect(nil, len(body), int64(len(body)))
		expect(errBusy, len(body), -1) // it outgrows its share, and the lane is taken
		var last *reservation
		for range sharedBytes / ordinaryBytes {
			last = expect(nil, ordinaryBytes-1, ordinaryBytes-1)
		}
		expect(errBusy, 1, 1)
		last.release()
		large.release()
		expect(nil, len(body), -1)
	})
}

func compressed(newWriter func(io.Writer) io.WriteCloser, plain []byte) []byte {
	var body bytes.Buffer
	writer := newWriter(&body)
	_, _ = writer.Write(plain) // a buffer can't fail
	_ = writer.Close()
	return body.Bytes()
}

func TestStalledUploadsHoldOnlyWhatTheySent(t *testing.T) {
	plain := make([]byte, 2*ordinaryBytes)
	bodies := map[string][]byte{
		"":        plain,
		"gzip":    compressed(func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) }, plain),
		"deflate": compressed(func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) }, plain),
	}
	synctest.Test(t, func(t *testing.T) {
		shared := newMemory()
		for encoding, body := range bodies {
			for _, declared := range []int64{-1, 2 << 20, ordinaryBytes - 1, 60 << 20} {
				upload, sender := io.Pipe()
				defer sender.Close()
				go func() {
					held := &reservation{memory: shared}
					defer held.release()
					_, _ = held.read(t.Context(), upload, encoding, declared)
				}()
				testkit.Must(sender.Write(body[:10_000]))(t) // compressed, this is many megabytes
			}
		}
		synctest.Wait()
		if held := sharedBytes - shared.free; held > 1<<20 {
			t.Errorf("the stalled uploads hold %d bytes", held)
		}
		for encoding, body := range bodies {
			held := &reservation{memory: shared}
			got := testkit.Must(held.read(t.Context(), bytes.NewReader(body), encoding, int64(len(body))))(t)
			held.release()
			if !bytes.Equal(got, plain) {
				t.Errorf("%q gave %d bytes, want %d", encoding, len(got), len(plain))
			}
		}
	})
}
