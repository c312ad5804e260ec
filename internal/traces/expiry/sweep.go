package expiry

import (
	"context"
	"errors"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/wordindex"
)

// chore is upkeep that is done a batch at a time. Looking first, on a reader,
// means that a quiet server never takes the write lock.
type chore struct {
	locks store.Locks
	isDue func(*store.Tx) bool
	step  func(*store.Tx) (more bool)

	// aroundDamage, if set, does what it can of the chore once a step has met a damaged page.
	aroundDamage func(context.Context, *store.Store, domain.Caller) error
}

// Sweep expires what is past its time, in small transactions. Servers that sweep
// at once take turns, and each step looks afresh under its lock, so nothing is done twice.
func (s Service) Sweep(ctx context.Context) error {
	projects, err := s.Store.Projects(ctx)
	if err != nil {
		return err
	}
	// One that fails doesn't keep the rest from their turn.
	var failures []error
	for _, project := range projects {
		failures = append(failures, s.sweepProject(ctx, project))
	}
	// If a long read needs the log, the next sweep empties it.
	if err := s.Store.Scrub(ctx); !errors.Is(err, db.ErrBusy) {
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func (s Service) sweepProject(ctx context.Context, project int64) error {
	var expired tally
	defer expired.log(project)
	server := store.Server(project)
	var damage error
	for _, chore := range s.chores(&expired) {
		err := s.do(ctx, server, chore)
		if errors.Is(err, db.ErrDamaged) {
			damage = err
		} else if err != nil {
			return err
		}
	}
	words := wordindex.Keeper{Store: s.Store}
	return errors.Join(damage, s.purgeAll(ctx, server), words.Sweep(ctx, project, traces.ReadTerms))
}

func (s Service) do(ctx context.Context, server domain.Caller, chore chore) error {
	due, err := store.Read(ctx, s.Store, server, func(tx *store.Tx) (bool, error) { return chore.isDue(tx), nil })
	if err != nil || !due {
		return err
	}
	defer s.Store.NoteDeletion()
	err = s.Store.Repeat(ctx, server, chore.locks, func(tx *store.Tx) (bool, error) {
		tx.UseReserve()
		return chore.step(tx), nil
	})
	if errors.Is(err, db.ErrDamaged) && chore.aroundDamage != nil {
		return chore.aroundDamage(ctx, s.Store, server)
	}
	return err
}

// evaluationsWait is how long an evaluation is kept for a span that hasn't come.
const evaluationsWait = 24 * time.Hour

func (s Service) chores(expired *tally) []chore {
	options := s.Store.Options
	chores := retentionChores(options, expired)
	if keep := options.Retention.Microseconds(); keep > 0 {
		chores = append(chores, oldRows("span_logs", "trace_id, span_id, fingerprint", "NOT joined AND received_at", keep))
	}
	if keep := options.FeedRetention.Microseconds(); keep > 0 {
		chores = append(chores, chore{
			locks: store.LockReviewsInBulk,
			isDue: func(tx *store.Tx) bool { return scores.OldChanges(tx, tx.Now-keep, 1) > 0 },
			step:  func(tx *store.Tx) bool { return scores.PruneFeed(tx, tx.Now-keep) },
		})
	}
	const waitingKey = "trace_id, session_id, span_id, name, author"
	chores = append(chores, oldRows("waiting_scores", waitingKey, "received_at", evaluationsWait.Microseconds()))
	return append(chores, oldRows("deleted_traces", "trace_id", "deleted_at", domain.RefuseDeletedFor.Microseconds()))
}

// oldRows deletes the rows of a table whose time is more than keep microseconds ago.
func oldRows(table, key, time string, keep int64) chore {
	old := ` FROM ` + table + ` WHERE project = ? AND ` + time + ` <= ?`
	deleteBatch := `DELETE FROM ` + table + ` WHERE project = ? AND (` + key + `) IN (SELECT ` + key + old + ` LIMIT ?)`
	return chore{
		locks: store.LockTraces,
		isDue: func(tx *store.Tx) bool { return tx.Exists(`SELECT 1`+old, tx.Project, tx.Now-keep) },
		step: func(tx *store.Tx) bool {
			return tx.Affected(deleteBatch, tx.Project, tx.Project, tx.Now-keep, store.BatchRows) == store.BatchRows
		},
	}
}
