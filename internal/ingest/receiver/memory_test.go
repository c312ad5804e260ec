package receiver

import (
	"bytes"
	"errors"
	"testing"
	"testing/synctest"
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
