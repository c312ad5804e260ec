package expiry

import (
	"context"
	"errors"

	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// chore is upkeep that is done a batch at a time. Looking first, on a reader,
// means that a quiet server never takes the write lock.
type chore struct {
	locks store.Locks
	isDue func(*store.Tx) bool
	step  func(*store.Tx) (more bool)
}

// Sweep expires what is past its time, in small transactions. Servers that sweep
// at once take turns, and each step looks afresh under its lock, so nothing is done twice.
func (s Service) Sweep(ctx context.Context) error {
	orgs, err := s.Store.Orgs(ctx)
	for _, org := range orgs {
		for _, chore := range s.chores() {
			due, choreErr := store.Read(
				ctx,
				s.Store,
				store.Server(org),
				func(tx *store.Tx) (bool, error) { return chore.isDue(tx), nil },
			)
			if due && choreErr == nil {
				choreErr = s.Store.Repeat(
					ctx,
					store.Server(org),
					chore.locks,
					func(tx *store.Tx) (bool, error) { return chore.step(tx), nil },
				)
				s.Store.NoteDeletion()
			}
			if choreErr != nil {
				return choreErr
			}
		}
	}
	err = errors.Join(err, s.Store.ZeroGaps(ctx))
	if scrubErr := s.Store.Scrub(ctx); !errors.Is(scrubErr, db.ErrBusy) {
		err = errors.Join(err, scrubErr)
	}
	return err
}

func (s Service) chores() (chores []chore) {
	if keep := s.Store.Options.Retention.Microseconds(); keep > 0 {
		chores = append(chores, chore{
			store.LockTracesAndReviewsInBulk,
			func(tx *store.Tx) bool {
				return tx.Exists(`SELECT 1 FROM traces `+tx.UsingIndex("traces_by_retention")+` WHERE org = ?
					AND retained_from <= ?`, tx.Org, tx.Now-keep)
			},
			func(tx *store.Tx) bool { return expireTraces(tx, tx.Now-keep) },
		}, oldRows("span_logs", "trace_id, span_id, fingerprint", "NOT joined AND received_at", keep))
	}
	if keep := s.Store.Options.FeedRetention.Microseconds(); keep > 0 {
		chores = append(chores, chore{
			store.LockReviewsInBulk,
			func(tx *store.Tx) bool { return scores.OldChanges(tx, tx.Now-keep, 1) > 0 },
			func(tx *store.Tx) bool { return scores.PruneFeed(tx, tx.Now-keep) },
		})
	}
	return append(chores,
		chore{store.NoLocksInBulk, func(tx *store.Tx) bool {
			return tx.Exists(`SELECT 1 FROM purges WHERE org = ?`,
				tx.Org)
		}, purge},
		oldRows("deleted_traces", "trace_id", "deleted_at", domain.RefuseDeletedFor.Microseconds()),
	)
}

// oldRows deletes the rows of a table whose time is more than keep microseconds ago.
func oldRows(table, key, time string, keep int64) chore {
	old := ` FROM ` + table + ` WHERE org = ? AND ` + time + ` <= ?`
	return chore{
		store.LockTraces,
		func(tx *store.Tx) bool { return tx.Exists(`SELECT 1`+old, tx.Org, tx.Now-keep) },
		func(tx *store.Tx) bool {
			return tx.Affected(`DELETE FROM `+table+` WHERE org = ? AND (`+key+`) IN (SELECT `+key+old+` LIMIT ?)`,
				tx.Org, tx.Org, tx.Now-keep, store.BatchRows) == store.BatchRows
		},
	}
}

func expireTraces(tx *store.Tx, cutoff int64) (more bool) {
	const tracesAtOnce = 256
	due := db.All(tx, traces.Scan, traces.SelectRows+tx.UsingIndex("traces_by_retention")+` WHERE org = ?
		AND retained_from <= ? ORDER BY retained_from LIMIT ?`,
		tx.Org, cutoff, tracesAtOnce)
	// As many spans as a batch of ingest writes, or a little more, so that taking turns keeps up with it.
	count := 0
	for spans := 0; count < len(due) && spans < 2*store.BatchRows; count++ {
		spans += min(due[count].Spans, store.BatchRows)
	}
	if count > 0 {
		PublishForScored(tx, domain.TraceExpired, due[:count])
		Remove(tx, due[:count])
	}
	return count > 0
}
