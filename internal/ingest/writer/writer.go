// Package writer stores the spans and log records that package ingest has prepared.
package writer

import (
	"context"
	"errors"
	"sync"

	"divergent/internal/ingest"
	"divergent/internal/store"
	"divergent/internal/traces/wordindex"
)

// Service is the feature's API. Each method owns its transaction.
type Service struct {
	Store   *store.Store
	memory  ingest.Memory
	pending pendingSpans
}

// AddSpans stores a batch, and adds the spans it refused to refused. When it
// returns nil the rest are on disk and readable. Sending a span again changes nothing.
//
// Batches that queue up behind a write share the next one, and its sync.
func (s *Service) AddSpans(ctx context.Context, project int64, sent []ingest.Sent, refused ingest.Refusals) error {
	mine := &spanBatch{
		Batch: Batch{Traces: s.memory.PrepareAll(project, sent), Refused: ingest.Refusals{}},
		wake:  make(chan struct{}),
	}
	if !s.pending.join(project, mine) {
		<-mine.wake
	}
	if !mine.written {
		s.writeGroup(context.WithoutCancel(ctx), project) // others depend on it, so the caller can't cancel it
	}
	for reason, count := range mine.Refused {
		refused[reason] += count
	}
	s.index().KeepUp(ctx)
	return mine.err
}

func (s *Service) index() wordindex.Keeper { return wordindex.Keeper{Store: s.Store} }

func (s *Service) writeGroup(ctx context.Context, project int64) {
	group := s.pending.next(project)
	batches := make([]Batch, len(group))
	for i, batch := range group {
		batches[i] = batch.Batch
	}
	err := errors.New("the write was cut short")
	defer func() { s.pending.finish(project, group, err) }()
	_, err = store.Write(ctx, s.Store, store.Server(project), store.LockTraces, func(tx *store.Tx) (struct{}, error) {
		AddSpans(tx, &s.memory, batches...)
		return struct{}{}, nil
	})
}

type spanBatch struct {
	Batch
	wake    chan struct{} // closed once it is written, or is first in line
	written bool
	err     error
}

// pendingSpans holds each project's line of batches. Whoever is first writes for those behind.
type pendingSpans struct {
	mu    sync.Mutex
	lines map[int64][]*spanBatch
}

func (p *pendingSpans) join(project int64, batch *spanBatch) (first bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.lines == nil {
		p.lines = map[int64][]*spanBatch{}
	}
	p.lines[project] = append(p.lines[project], batch)
	return len(p.lines[project]) == 1
}

func (p *pendingSpans) next(project int64) []*spanBatch {
	p.mu.Lock()
	defer p.mu.Unlock()
	line, spans := p.lines[project], 0
	for i, batch := range line {
		for _, trace := range batch.Traces {
			spans += len(trace.Rows)
		}
		if spans > ingest.BatchSpans && i > 0 {
			return line[:i]
		}
	}
	return line
}

func (p *pendingSpans) finish(project int64, group []*spanBatch, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, batch := range group {
		batch.written, batch.err = true, err
		if i > 0 {
			close(batch.wake)
		}
	}
	rest := p.lines[project][len(group):]
	clear(p.lines[project][:len(group)]) // or the array would keep their requests in memory
	p.lines[project] = rest
	if len(rest) > 0 {
		close(rest[0].wake)
	}
}
