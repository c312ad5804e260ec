package store

import (
	"context"
	"errors"

	"divergent/internal/db"
	"divergent/internal/domain"
)

// chore is upkeep that is done a batch at a time. Looking first, on a reader,
// means that a quiet server never takes the write lock.
type chore struct {
	access access
	isDue  func(*tx) bool
	step   func(*tx) (more bool)
}

// Sweep expires what is past its time, in small transactions. Servers that sweep
// at once take turns, and each step looks afresh under its lock, so nothing is done twice.
func (s *Store) Sweep(ctx context.Context) error {
	orgs, err := s.orgs(ctx)
	for _, org := range orgs {
		for _, chore := range s.chores() {
			due, choreErr := read(ctx, s, inOrg(org), func(tx *tx) (bool, error) { return chore.isDue(tx), nil })
			if due && choreErr == nil {
				choreErr = s.repeat(ctx, inOrg(org), chore.access, func(tx *tx) (bool, error) { return chore.step(tx), nil })
				s.noteDeletion()
			}
			if choreErr != nil {
				return choreErr
			}
		}
	}
	zeroed, gapsErr := s.db.ZeroGaps(ctx)
	if err = errors.Join(err, gapsErr); zeroed {
		s.unscrubbed.Store(true)
	}
	if scrubErr := s.scrub(ctx); !errors.Is(scrubErr, db.ErrBusy) {
		err = errors.Join(err, scrubErr)
	}
	return err
}

func (s *Store) chores() (chores []chore) {
	if keep := s.options.Retention.Microseconds(); keep > 0 {
		chores = append(chores, chore{
			toReshapeAll,
			func(tx *tx) bool {
				return tx.Exists(`SELECT 1 FROM traces `+tx.UsingIndex("traces_by_retention")+` WHERE org = ? AND retained_from <= ?`, tx.org, tx.now-keep)
			},
			func(tx *tx) bool { return tx.expireTraces(tx.now - keep) },
		}, oldRows("span_logs", "trace_id, span_id, fingerprint", "NOT joined AND received_at", keep))
	}
	if keep := s.options.FeedRetention.Microseconds(); keep > 0 {
		chores = append(chores, chore{
			access{reviews: true, priority: db.Bulk},
			func(tx *tx) bool { return tx.oldChanges(tx.now-keep, 1) > 0 },
			func(tx *tx) bool { return tx.pruneFeed(tx.now - keep) },
		})
	}
	return append(chores,
		chore{toTidy, func(tx *tx) bool { return tx.Exists(`SELECT 1 FROM purges WHERE org = ?`, tx.org) }, (*tx).purge},
		oldRows("deleted_traces", "trace_id", "deleted_at", domain.RefuseDeletedFor.Microseconds()),
	)
}

// oldRows deletes the rows of a table whose time is more than keep microseconds ago.
func oldRows(table, key, time string, keep int64) chore {
	old := ` FROM ` + table + ` WHERE org = ? AND ` + time + ` <= ?`
	return chore{
		toIngest,
		func(tx *tx) bool { return tx.Exists(`SELECT 1`+old, tx.org, tx.now-keep) },
		func(tx *tx) bool {
			return tx.Affected(`DELETE FROM `+table+` WHERE org = ? AND (`+key+`) IN (SELECT `+key+old+` LIMIT ?)`, tx.org, tx.org, tx.now-keep, sweepRows) == sweepRows
		},
	}
}

func (tx *tx) expireTraces(cutoff int64) (more bool) {
	const tracesAtOnce = 256
	due := db.All(tx.Tx, scanTrace, selectTraces+tx.UsingIndex("traces_by_retention")+` WHERE org = ? AND retained_from <= ? ORDER BY retained_from LIMIT ?`,
		tx.org, cutoff, tracesAtOnce)
	// As many spans as a batch of ingest writes, or a little more, so that taking turns keeps up with it.
	count := 0
	for spans := 0; count < len(due) && spans < 2*sweepRows; count++ {
		spans += min(due[count].Spans, sweepRows)
	}
	if count > 0 {
		tx.publishForScored(domain.TraceExpired, due[:count])
		tx.removeTraces(due[:count])
	}
	return count > 0
}
