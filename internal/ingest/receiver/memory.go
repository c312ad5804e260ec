package receiver

import (
	"context"
	"net/http"
	"sync"
	"time"
)

const (
	sharedBytes   = 24 << 20        // for all ordinary requests in flight
	ordinaryBytes = 8 << 20         // the most that one may take of that
	patience      = 5 * time.Second // less than an exporter's default timeout
)

var errBusy = &failure{
	http.StatusServiceUnavailable,
	"the server has as much in hand as its memory allows; try again shortly",
}

// memory bounds the request bodies in flight. Ordinary ones share a budget. One
// that finds no room there moves to the single lane for large ones, whose holder
// needs nothing more, so requests never deadlock while growing.
type memory struct {
	mu          sync.Mutex
	free        int64
	isLaneTaken bool
	freed       chan struct{} // closed, and replaced, whenever something is given back
}

func newMemory() *memory {
	return &memory{free: sharedBytes, freed: make(chan struct{})}
}

// reservation is the memory that one request holds.
type reservation struct {
	memory  *memory
	held    int64
	hasLane bool
}

// grow waits until the request may hold size bytes in all.
func (r *reservation) grow(ctx context.Context, size int64) error {
	wait := r.tryGrow(size)
	if wait == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for wait != nil {
		select {
		case <-wait:
			wait = r.tryGrow(size)
		case <-ctx.Done():
			return errBusy
		}
	}
	return nil
}

// tryGrow returns nil if there was room, and otherwise a channel that says when to try again.
func (r *reservation) tryGrow(size int64) <-chan struct{} {
	m := r.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case r.hasLane:
	case size <= ordinaryBytes && size-r.held <= m.free:
		m.free -= size - r.held
		r.held = size
	case r.held > 0 && !m.isLaneTaken: // one that has nothing yet can wait without holding anyone up
		m.isLaneTaken = true
		r.hasLane = true
		r.returnShare()
	default:
		return m.freed
	}
	return nil
}

func (r *reservation) release() {
	r.memory.mu.Lock()
	defer r.memory.mu.Unlock()
	if r.hasLane {
		r.memory.isLaneTaken = false
		r.hasLane = false
	}
	r.returnShare()
}

// returnShare needs the lock held.
func (r *reservation) returnShare() {
	r.memory.free += r.held
	r.held = 0
	close(r.memory.freed)
	r.memory.freed = make(chan struct{})
}
