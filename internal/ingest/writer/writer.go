// Package writer stores the spans and log records that package ingest has prepared.
package writer

import (
	"context"
	"errors"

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

// Written is what a write found.
type Written struct {
	KnownSpans       int  // that were stored already
	ScoresAreWaiting bool // whether the project has evaluations that wait for their spans, as these may be
}

// AddSpans stores a batch, and adds the spans it refused to refused. When it
// returns nil the rest are on disk and readable. Sending a span again changes nothing.
//
// Batches that queue up behind a write share the next one, and its sync.
func (s *Service) AddSpans(
	ctx context.Context,
	project int64,
	sent []ingest.Sent,
	refused ingest.Refusals,
) (Written, error) {
	mine := &spanBatch{
		Batch: Batch{Traces: s.memory.PrepareAll(project, sent), Refused: ingest.Refusals{}},
		wake:  make(chan struct{}),
	}
	if !s.pending.join(project, mine, s.Store.DB.BulkWriters()) {
		<-mine.wake
	}
	if !mine.written {
		// Others depend on the write, so the caller can't cancel it.
		s.writeGroup(context.WithoutCancel(ctx), project, s.pending.groupWith(project, mine))
	}
	for reason, count := range mine.Refused {
		refused[reason] += count
	}
	s.index().KeepUp(ctx)
	written := Written{ScoresAreWaiting: mine.scoresAreWaiting}
	for _, trace := range mine.Traces {
		written.KnownSpans += trace.Known
	}
	return written, mine.err
}

func (s *Service) index() wordindex.Keeper { return wordindex.Keeper{Store: s.Store} }

func (s *Service) writeGroup(ctx context.Context, project int64, group []*spanBatch) {
	batches := make([]Batch, len(group))
	for i, batch := range group {
		batches[i] = batch.Batch
	}
	ended := outcome{err: errors.New("the write was cut short")}
	defer func() { s.pending.finish(project, group, ended) }()
	write := func(tx *store.Tx) (struct{}, error) {
		AddSpans(tx, &s.memory, batches...)
		tx.AskExistsAtCommit(&ended.scoresAreWaiting, `SELECT 1 FROM waiting_scores WHERE project = ?`, project)
		return struct{}{}, nil
	}
	_, ended.err = store.Write(ctx, s.Store, store.Server(project), store.NoLocksInBulk, write)
}
