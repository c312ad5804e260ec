package db

import (
	"context"
	"slices"
	"sync"
)

// gate admits one writer at a time, interactive ones first.
type gate struct {
	mu      sync.Mutex
	held    bool
	waiting [Bulk + 1][]chan struct{}
	passed  int // interactive writers let in since the last bulk one
}

// maxPassed keeps a flood of scores from stopping ingest altogether.
const maxPassed = 32

func (g *gate) enter(ctx context.Context, priority Priority) error {
	g.mu.Lock()
	if !g.held {
		g.held = true
		g.mu.Unlock()
		return nil
	}
	turn := make(chan struct{})
	g.waiting[priority] = append(g.waiting[priority], turn)
	g.mu.Unlock()

	select {
	case <-turn:
		return nil
	case <-ctx.Done():
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if at := slices.Index(g.waiting[priority], turn); at >= 0 {
		g.waiting[priority] = slices.Delete(g.waiting[priority], at, at+1)
		return ctx.Err()
	}
	return nil // the turn came just as the caller gave up
}

// awaited says whether an interactive writer is waiting.
func (g *gate) awaited() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.waiting[Interactive]) > 0
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	next := Interactive
	g.passed++
	if len(g.waiting[Interactive]) == 0 || (g.passed > maxPassed && len(g.waiting[Bulk]) > 0) {
		next, g.passed = Bulk, 0
	}
	if len(g.waiting[next]) == 0 {
		g.held = false
		return
	}
	close(g.waiting[next][0])
	g.waiting[next] = g.waiting[next][1:]
}
