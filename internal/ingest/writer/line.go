package writer

import (
	"slices"
	"sync"

	"divergent/internal/ingest"
)

// spanBatch is a batch that waits to be written.
type spanBatch struct {
	Batch
	wake    chan struct{} // closed once it is written, or is to do the writing
	written bool
	outcome
}

// outcome is how a group's transaction ended.
type outcome struct {
	scoresAreWaiting bool
	err              error
}

func (b *spanBatch) spans() (count int) {
	for _, trace := range b.Traces {
		count += len(trace.Rows)
	}
	return count
}

// pendingSpans holds each project's line of batches. Whoever gets a turn also writes for those who wait.
type pendingSpans struct {
	mu      sync.Mutex
	lines   map[int64][]*spanBatch
	writers map[int64]int
}

// join gives a batch a turn, or puts it in line if the project has all the writers that it may.
func (p *pendingSpans) join(project int64, batch *spanBatch, maxWriters int) (hasTurn bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines == nil {
		p.lines, p.writers = map[int64][]*spanBatch{}, map[int64]int{}
	}
	if p.writers[project] < maxWriters {
		p.writers[project]++
		return true
	}
	p.lines[project] = append(p.lines[project], batch)
	return false
}

// groupWith takes from the line as many batches as fit in one transaction with the first.
func (p *pendingSpans) groupWith(project int64, first *spanBatch) []*spanBatch {
	p.mu.Lock()
	defer p.mu.Unlock()
	group := []*spanBatch{first}
	spans := first.spans()
	for _, batch := range p.lines[project] {
		spans += batch.spans()
		if spans > ingest.BatchSpans {
			break
		}
		group = append(group, batch)
	}
	p.lines[project] = slices.Delete(p.lines[project], 0, len(group)-1)
	return group
}

// finish answers a group, and passes its turn on.
func (p *pendingSpans) finish(project int64, group []*spanBatch, ended outcome) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, batch := range group {
		batch.written, batch.outcome = true, ended
		if i > 0 {
			close(batch.wake)
		}
	}
	line := p.lines[project]
	if len(line) == 0 {
		p.writers[project]--
		return
	}
	close(line[0].wake)
	p.lines[project] = slices.Delete(line, 0, 1)
}
