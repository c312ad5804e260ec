package audit

import (
	"context"
	"runtime/debug"
	"sync"
)

// beginStudy waits its turn, so that only a few studies are in memory at once.
func (s Service) beginStudy(ctx context.Context) (end func(), _ error) {
	endTurn, err := s.Store.DB.AwaitLongTurn(ctx)
	if err != nil {
		return nil, err
	}
	loosenHeap := keepHeapTight()
	return func() {
		loosenHeap()
		endTurn()
	}, nil
}

// studies counts those in memory, with the collector's setting from before the first.
var studies struct {
	sync.Mutex
	running, usualPercent int
}

// keepHeapTight collects garbage sooner until every study has ended. Go would otherwise let the
// heap grow to twice what a large one needs. A study has few pointers, so collecting is quick.
func keepHeapTight() (end func()) {
	const tightPercent = 40
	studies.Lock()
	defer studies.Unlock()
	if studies.running == 0 {
		studies.usualPercent = debug.SetGCPercent(tightPercent)
	}
	studies.running++
	return func() {
		studies.Lock()
		defer studies.Unlock()
		studies.running--
		if studies.running == 0 {
			debug.SetGCPercent(studies.usualPercent)
		}
	}
}
