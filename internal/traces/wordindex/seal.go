package wordindex

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"divergent/internal/db"
	"divergent/internal/store"
	"divergent/internal/traces/search/postings"
)

const (
	sealTerms = 500_000 // 2 MB in memory, and some 350 traces
	sealAfter = time.Second
)

// Keeper does the index's upkeep.
type Keeper struct {
	Store *store.Store
}

// KeepUp is for a writer to call after it commits. It seals once enough
// is waiting, and if ingest has run far ahead of that, makes the writer wait.
func (k Keeper) KeepUp(ctx context.Context) {
	recent := &k.Store.RecentWords
	switch waiting := recent.Terms(); {
	case waiting > 2*sealTerms:
		recent.Sealing.Lock()
	case waiting < sealTerms || !recent.Sealing.TryLock():
		return
	}
	defer recent.Sealing.Unlock()
	if recent.Terms() < sealTerms {
		return
	}
	if err := k.seal(context.WithoutCancel(ctx), 0); err != nil {
		slog.Error("the search index is behind", "error", err) // and the spans are searchable nonetheless
	}
}

// SealQuiet seals the terms that have waited a while. It asks nothing of the database if there are none.
func (k Keeper) SealQuiet(ctx context.Context) error { return k.sealInTurn(ctx, sealAfter) }

// SealAll seals every term that is in memory.
func (k Keeper) SealAll(ctx context.Context) error { return k.sealInTurn(ctx, 0) }

func (k Keeper) sealInTurn(ctx context.Context, age time.Duration) error {
	k.Store.RecentWords.Sealing.Lock()
	defer k.Store.RecentWords.Sealing.Unlock()
	return k.seal(ctx, age)
}

func (k Keeper) seal(ctx context.Context, age time.Duration) error {
	k.Store.RecentWords.DropSealed()
	var failures []error
	for project, waiting := range k.Store.RecentWords.Waiting() {
		if slices.ContainsFunc(waiting, func(batch *postings.Batch) bool { return batch.Age() >= age }) {
			failures = append(failures, k.sealProject(ctx, project, waiting), k.mergeSmall(ctx, project))
		}
	}
	return errors.Join(failures...)
}

// sealing is the batches that go in one segment.
type sealing struct {
	debts   []int64
	entries []postings.Entry
	done    []*postings.Batch
}

func (k Keeper) sealProject(ctx context.Context, project int64, waiting []*postings.Batch) error {
	due, err := store.Read(ctx, k.Store, store.Server(project), func(tx *store.Tx) (sealing, error) {
		return stillOwed(tx, waiting), nil
	})
	if err == nil && len(due.debts) > 0 {
		made := postings.Build(due.entries)
		err = k.write(ctx, project, func(tx *store.Tx) error {
			for some := range slices.Chunk(due.debts, db.MaxList) {
				tx.Exec(`DELETE FROM word_debts WHERE project = ? AND debt IN (?)`, project, db.In(some))
			}
			insertSegment(tx, made)
			return nil
		})
	}
	if err == nil {
		k.Store.RecentWords.MarkSealed(due.done)
	}
	return err
}

func stillOwed(tx *store.Tx, waiting []*postings.Batch) (due sealing) {
	owed := db.Column[int64](tx, `SELECT debt FROM word_debts WHERE project = ? ORDER BY debt`, tx.Project)
	for _, batch := range waiting {
		_, isOwed := slices.BinarySearch(owed, batch.ID)
		if isOwed {
			due.debts = append(due.debts, batch.ID)
			due.entries = append(due.entries, batch.Entries...)
		}
		// A young batch without a debt is still being committed. An old one was rolled back, or sealed elsewhere.
		if isOwed || batch.Age() > 2*sealAfter {
			due.done = append(due.done, batch)
		}
	}
	var keys []int64
	for _, entry := range due.entries {
		keys = append(keys, entry.Trace)
	}
	stored := stillStored(tx, keys)
	due.entries = slices.DeleteFunc(due.entries, func(entry postings.Entry) bool {
		_, isStored := slices.BinarySearch(stored, entry.Trace)
		return !isStored
	})
	return due
}

// write doesn't hold up ingest on PostgreSQL. At worst two servers index the same spans, which merging undoes.
func (k Keeper) write(ctx context.Context, project int64, work func(*store.Tx) error) error {
	_, err := store.Write(ctx, k.Store, store.Server(project), store.NoLocksInBulk, func(tx *store.Tx) (struct{}, error) {
		tx.Lock(store.WordIndexLock, project)
		return struct{}{}, work(tx)
	})
	return err
}
