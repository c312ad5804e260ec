package db

// Citus gives no snapshot across nodes. So a worker may have lost rows that the coordinator's snapshot still
// names, or not yet show those that were committed with it. Neither is damage, and reading again settles it.

import (
	"context"
	"errors"
	"slices"
	"time"

	"divergent/internal/domain"
)

// ErrOutOfStep is a 503, which exporters retry.
var ErrOutOfStep = domain.Errorf(domain.Unavailable,
	"the database's nodes haven't all finished a write; try again shortly")

var pausesBetweenReads = []time.Duration{0, 10 * time.Millisecond, 50 * time.Millisecond, 250 * time.Millisecond}

// attempts is what a Read has learned from the times that it ran.
type attempts struct {
	missed     []string // what each did not find
	isLast     bool
	isBelieved bool // the last one has found that rows are really missing
}

// Read runs work on one snapshot of the database. On a cluster it may run work again, from the start.
func (db *DB) Read(ctx context.Context, work func(*Tx) error) error {
	var tried attempts
	for {
		conn, err := db.engine.beginRead(ctx)
		if err != nil {
			return explain(err)
		}
		failed := len(tried.missed)
		tried.isLast = failed == len(pausesBetweenReads)
		err = db.run(conn, func(tx *Tx) error {
			tx.tried = &tried
			return work(tx)
		})
		if tried.isLast || len(tried.missed) == failed || !errors.Is(err, ErrOutOfStep) {
			return err
		}
		time.Sleep(pausesBetweenReads[failed])
	}
}

// OnCluster reports whether the database has Citus. It asks each time, since that can change while a server runs.
func (tx *Tx) OnCluster() bool {
	return tx.postgres && tx.Exists(`SELECT 1 FROM pg_extension WHERE extname = 'citus'`)
}

// NoteMissing is for a reader that didn't find all of something that other rows name. On a cluster it fails the
// transaction, unless the same thing has stayed missing. If it doesn't, the caller treats the gap as damage.
func (tx *Tx) NoteMissing(what string) {
	tried := tx.tried
	if tried == nil { // a write, which runs only once
		tried = &attempts{missed: []string{what}, isLast: true}
	}
	if tried.isBelieved || !tx.OnCluster() {
		return
	}
	if tried.isLast && slices.Contains(tried.missed, what) && !tx.hasUnfinishedCommit() {
		tried.isBelieved = true
		return
	}
	tried.missed = append(tried.missed, what)
	tx.Fail(ErrOutOfStep)
}

// AwaitRow locks the first row of a query, from the next read on, and fails the transaction if there is none.
// A worker that has crashed shows its last writes late. If each of them locks the row, this waits for them.
func (tx *Tx) AwaitRow(query string, args ...any) {
	if !tx.postgres {
		return
	}
	tx.Ask(`SELECT count(*) FROM (`+query+` LIMIT 1 FOR UPDATE) locked`, args, func(row Row) error {
		var count int64
		if err := row.Scan(&count); err != nil || count > 0 {
			return err
		}
		return ErrOutOfStep
	})
}

// hasUnfinishedCommit reports whether a worker is silent, or holds a transaction that
// is waiting for Citus to finish it, as after a crash.
func (tx *Tx) hasUnfinishedCommit() bool {
	return tx.Exists(`SELECT 1 FROM run_command_on_workers($$SELECT count(*) FROM pg_prepared_xacts
		WHERE database = current_database() AND prepared < now() - interval '250 ms'$$)
		WHERE NOT success OR result <> '0'`)
}
