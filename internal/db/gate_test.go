package db

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
)

func TestReviewersGoFirstAndBulkWorkStillGetsATurn(t *testing.T) {
	var g gate
	var order []Priority
	var writers sync.WaitGroup
	waiting := func() int {
		g.mu.Lock()
		defer g.mu.Unlock()
		return len(g.waiting[Interactive]) + len(g.waiting[Bulk])
	}
	_ = g.enter(t.Context(), Bulk)
	gaveUp, cancel := context.WithCancel(t.Context())
	cancel()
	if err := g.enter(gaveUp, Interactive); !errors.Is(err, context.Canceled) {
		t.Fatalf("a caller who gave up got %v", err)
	}
	for i, priority := range append([]Priority{Bulk}, make([]Priority, 2*maxPassed)...) {
		writers.Go(func() {
			_ = g.enter(t.Context(), priority)
			order = append(order, priority)
			g.leave()
		})
		for waiting() <= i {
			runtime.Gosched()
		}
	}
	g.leave()
	writers.Wait()
	if turn := slices.Index(order, Bulk); turn != maxPassed || g.held {
		t.Fatalf("bulk work went in turn %d, want %d; held: %v", turn, maxPassed, g.held)
	}
}
